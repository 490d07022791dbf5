"""De-duplication beside MinHash with LSH, on one thread: the time, and the wrong and missed merges.

FASTSIM_DEDUPE_TEXTS (default 100,000) sets the size.
"""

import os
import random
import time
from collections import defaultdict

import numpy as np
import pytest

import fastsim
from benchmarks import corpora

TEXTS = int(os.environ.get("FASTSIM_DEDUPE_TEXTS", 100_000))
HASHES, BANDS, JACCARD = 128, 16, 0.8
pytestmark = pytest.mark.benchmark(timer=time.process_time)


def by_minhash(texts):
    """As `duplicate_groups`: a row joins the earliest kept row that it matches."""
    os.environ["RAYON_NUM_THREADS"] = "1"
    from rensa import RMinHash, RMinHashLSH

    hashes = RMinHash.from_token_sets((text.lower().split() for text in texts), HASHES, 42)
    kept, groups = RMinHashLSH(JACCARD, HASHES, BANDS), []
    for row, own in enumerate(hashes):
        matches = (
            other for other in sorted(kept.query(own)) if own.jaccard(hashes[other]) >= JACCARD
        )
        groups.append(next(matches, row))
        if groups[-1] == row:
            kept.insert(row, own)
    return np.array(groups)


GROUPERS = {
    "fastsim": lambda texts: fastsim.duplicate_groups(texts, workers=1),
    "rensa": by_minhash,
}


def mixed(count):
    names = "questions", "dialogues", "tldr"
    lines = [line for name in names for line in corpora.lines_of(f"text/{name}.txt.gz")]
    return random.Random(0).sample(lines, min(count, len(lines)))


@pytest.mark.parametrize("who", GROUPERS)
@pytest.mark.parametrize("corpus", [corpora.sentences, mixed], ids=["Tatoeba", "mixed"])
def test_time(benchmark, corpus, who):
    texts = corpus(TEXTS)
    GROUPERS[who](texts[:10])
    benchmark.group = f"duplicates among {len(texts):,} lines: {corpus.__name__}"
    groups = benchmark.pedantic(GROUPERS[who], (texts,), rounds=1)
    drops = int((groups != np.arange(len(texts))).sum())
    benchmark.extra_info.update(is_peer=who == "rensa", drops=drops)


def translations_of_one_sentence():
    """Pairs of English sentences that people gave for one German one."""
    english = defaultdict(dict)
    for line in corpora.lines_of("parallel/tatoeba/de.tsv.gz"):
        ours, theirs = line.split("\t")[:2]
        english[theirs][ours] = None
    return [list(texts)[:2] for texts in english.values() if len(texts) > 1]


@pytest.mark.parametrize("who", GROUPERS)
def test_wrong_and_missed_merges(benchmark, who):
    rows = [line.split("\t") for line in corpora.lines_of("text/banking77.tsv")]
    intents, requests = map(np.array, zip(*rows, strict=True))
    benchmark.group = (
        "merges: wrong among BANKING77's requests, missed among Tatoeba's translations"
    )
    groups = benchmark.pedantic(GROUPERS[who], (requests.tolist(),), rounds=1)
    dropped, pairs = groups != np.arange(len(groups)), translations_of_one_sentence()
    benchmark.extra_info.update(
        is_peer=who == "rensa",
        requests_dropped=int(dropped.sum()),
        for_another_intent=int((intents != intents[groups]).sum()),
        translations=len(pairs),
        of_those_missed=f"{np.mean([GROUPERS[who](pair)[1] for pair in pairs]):.1%}",
    )
