"""Pairs that people labelled, as far as their labels answer our questions."""

import itertools
import random
from collections.abc import Iterable, Iterator

from recipes.matcher.cache import checkpointed
from recipes.matcher.checks import TEST_YEAR, is_allowed
from recipes.matcher.labels import UNKNOWN, Pair, related
from recipes.matcher.texts import rows
from recipes.sts_data import NOISY, RESEARCH_ONLY, training_subsets

INFERENCES = (
    "english/snli-train.tsv.gz",
    "training/pairs/multinli-part.tsv.gz",
    "training/pairs/entailment-base.tsv.gz",
    "training/pairs/entailment-contrast.tsv.gz",
    "training/pairs/entailment-edit-premise.tsv.gz",
    "training/pairs/entailment-edit-other.tsv.gz",
    "training/pairs/fool-me-twice.tsv.gz",
)
CLUSTERS = ("spider", "sgd-x", "advising", "thingpedia", "nl2bash", "tldr")
PAIRS_A_CLUSTER = 4


@checkpointed
def published_pairs() -> dict[str, list[Pair]]:
    sources: dict[str, Iterable[Pair]] = {
        "inferences": _inferences(),
        "changes": _changes(),
        "rewordings": _rewordings(),
        "paws": (
            related(a, b, "=" if label == "1" else "x")
            for label, a, b in rows("english/paws-train.tsv")
        ),
    }
    for subset in training_subsets(TEST_YEAR, without=RESEARCH_ONLY + NOISY):
        sources[f"sts/{subset.folder}/{subset.name}"] = [
            Pair(a, b, gold, UNKNOWN if gold > 3 else 0)
            for (a, b), gold in zip(subset.pairs, subset.gold.tolist(), strict=True)
        ]
    return {name: [p for p in pairs if is_allowed(*p[:2])] for name, pairs in sources.items()}


def _inferences() -> Iterator[Pair]:
    for label, premise, hypothesis in itertools.chain(*map(rows, INFERENCES)):
        holds = label in ("entailment", "supports")
        yield Pair(premise, hypothesis, same=UNKNOWN if holds else 0, right_covered=holds)


def _changes() -> Iterator[Pair]:
    for name in ("comve-edits", "wikifactcheck-refuted", "breaking-nli", "condaqa-edits"):
        for label, a, b in rows(f"training/pairs/{name}.tsv.gz"):
            if label in ("0", "contradiction", "affirmative"):
                yield related(a, b, "x")
            elif label in ("entailment", "paraphrase"):
                yield related(a, b, "=")


def _rewordings() -> Iterator[Pair]:
    rng = random.Random(0)
    for _, a, b in rows("training/pairs/spider-syn.tsv.gz"):
        yield related(a, b, "=")
    for name in CLUSTERS:
        listed = rows(f"training/clusters/{name}.tsv.gz")
        for _, cluster in itertools.groupby(listed, lambda row: row[0]):
            pairs = list(itertools.combinations([text for _, text in cluster][:12], 2))
            for a, b in rng.sample(pairs, min(PAIRS_A_CLUSTER, len(pairs))):
                yield related(a, b, "=")
