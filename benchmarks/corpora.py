"""Collections of texts to search and de-duplicate, made from the public data sets."""

import functools
import gzip
import json
import random
import re
from datetime import datetime, timedelta

import numpy as np
import pytest

from recipes.paths import data_dir

LOG_TEMPLATES = [
    "{time} INFO request {id} from {address} took {n} ms",
    "{time} INFO user {user} logged in from {address}",
    "{time} WARN disk /dev/sd{letter} is {share}% full on node-{n}",
    "{time} ERROR job {id} failed after {n} ms with code {share}: the connection was reset by peer",
    "{time} INFO received block blk_{id} of size {n} from {address} and wrote it to the store",
    "{time} WARN could not reach {address}, and will try again in {share} seconds",
    "{time} ERROR user {user} was denied access to /srv/files/{id}.pdf",
    "{time} DEBUG the cache holds {n} entries, with a hit rate of {share}%",
]


def lines_of(name):
    path = data_dir() / name
    if not path.exists():
        pytest.skip("needs the public data sets in ../shared/data (or FASTSIM_DATA)")
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode().splitlines()


@functools.cache
def _tatoeba():
    lines_of("parallel/tatoeba/de.tsv.gz")
    files = sorted((data_dir() / "parallel/tatoeba").glob("*.tsv.gz"))
    english = sorted({line.split("\t")[0] for file in files for line in lines_of(file)})
    return random.Random(0).sample(english, len(english))


def sentences(count):
    """Distinct English sentences of Tatoeba, which has 216,000. Any more are made by following one
    sentence up to some word, and another from that word on."""
    real, rng = _tatoeba(), np.random.default_rng(1)
    if count <= len(real):
        return real[:count]
    split = [sentence.split() for sentence in real]
    starts = [" ".join([*words[:at], ""]) for words in split for at in range(len(words))]
    endings = [" ".join(words[at:]) for words in split for at in range(len(words))]
    ids = {}
    words = np.array([ids.setdefault(word, len(ids)) for words in split for word in words])
    by_word, counts = np.argsort(words, kind="stable"), np.bincount(words)
    lengths, texts = np.array(list(map(len, split))), dict.fromkeys(real)
    while missing := min(count - len(texts), 1 << 20):
        chosen = rng.integers(len(real), size=missing)
        cuts = lengths.cumsum()[chosen] - 1 - rng.integers(lengths[chosen])
        others = by_word[counts.cumsum()[words[cuts]] - 1 - rng.integers(counts[words[cuts]])]
        pairs = zip(cuts.tolist(), others.tolist(), strict=True)
        texts |= dict.fromkeys(starts[cut] + endings[other] for cut, other in pairs)
    return np.array(list(texts), object)[rng.permutation(count)].tolist()


def mixed_lines(count):
    """Distinct questions, requests, turns of dialogue and the like, of which there are 216,000.
    Many are rewordings of each other."""
    names = "questions dialogues tldr wikipedia wiktionary-examples nl2bash gsm8k".split()
    files = [*(f"{name}.txt.gz" for name in names), "banking77.tsv", "clinc150.tsv"]
    lines = sorted({line.split("\t")[-1] for file in files for line in lines_of(f"text/{file}")})
    random.Random(0).shuffle(lines)
    return lines[:count]


def log_lines(count, templates=LOG_TEMPLATES):
    """Lines of a few templates. Each has its own time, so none repeats another."""
    rng = random.Random(2)
    return [
        rng.choice(templates).format(
            time=datetime(2024, 3, 1) + timedelta(seconds=at),
            id=rng.randrange(10**8),
            address=f"10.0.{rng.randrange(4)}.{rng.randrange(256)}",
            n=rng.randrange(5000),
            share=rng.randrange(100),
            letter=rng.choice("abcd"),
            user=rng.choice(["ada", "bo", "chen", "dara", "eli", "femi"]),
        )
        for at in range(count)
    ]


def news(count):
    """Documents of about 700 words, and for each the earlier one that it is an edited copy of, or
    its own position.

    Each mixes sentences of two of OneStopEnglish's articles, with every fourth word exchanged for
    another of theirs. So many share a subject, as in real news, and few share a sentence.
    """
    rng = random.Random(3)
    texts = (json.loads(line)["advanced"] for line in lines_of("documents/onestop.jsonl.gz"))
    articles = [[part.split() for part in re.split(r"(?<=\.)\s+", text)] for text in texts]
    documents, originals = [], []
    for at in range(count):
        if at and rng.random() < 0.1:
            originals.append(originals[rng.randrange(at)])
            parts = list(documents[originals[-1]])
            parts[rng.randrange(len(parts))] = " ".join(rng.choice(rng.choice(articles)))
        else:
            originals.append(at)
            parts = _mixed(rng.choice(articles) + rng.choice(articles), rng)
        documents.append(parts)
    return [" ".join(parts) for parts in documents], originals


def _mixed(sources, rng):
    vocabulary, parts, length = [word for words in sources for word in words[:-1]], [], 0
    while length < 700:
        words = list(rng.choice(sources))
        places = slice(rng.randrange(4), -1, 4)
        words[places] = rng.choices(vocabulary, k=len(words[places]))
        parts.append(" ".join(words))
        length += len(words)
    return parts
