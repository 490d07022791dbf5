"""Routing requests by their nearest labelled example, for the tests and the benchmark."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import fastsim
from recipes.paths import data_lines

SETS = {
    "banking77": "text/banking77.tsv",
    "clinc150": "text/clinc150.tsv",
    "hwu64": "training/clusters/hwu64.tsv.gz",
}
EXAMPLES_A_CLASS = 10

#: Texts and their classes.
Labelled = tuple[NDArray[Any], NDArray[Any]]


def draw(name: str, seed: int, requests: int) -> tuple[Labelled, Labelled]:
    """Ten examples of each class, and requests from among the other texts."""
    class_of = dict(line.split("\t")[1::-1] for line in data_lines(SETS[name]))
    rows = np.random.default_rng(seed).permutation(np.array(list(class_of.items()), object))
    is_example = np.zeros(len(rows), bool)
    for own in set(class_of.values()):
        is_example[np.flatnonzero(rows[:, 1] == own)[:EXAMPLES_A_CLASS]] = True
    examples, others = rows[is_example], rows[~is_example][:requests]
    return (examples[:, 0], examples[:, 1]), (others[:, 0], others[:, 1])


def pairs_of(texts: Sequence[str], classes: Sequence[Any]) -> tuple[list[Any], list[bool]]:
    """Each text with a random one of its own class and of another, and whether they match."""
    random, names = np.random.default_rng(0), np.array(classes)
    pairs = []
    for at, text in enumerate(texts):
        alike = np.setdiff1d(np.flatnonzero(names == names[at]), at)
        for others in (alike, np.flatnonzero(names != names[at])):
            pairs.append((text, texts[random.choice(others)]))
    return pairs, [True, False] * len(texts)


def routed_rightly(model: Any, examples: Labelled, requests: Labelled) -> float:
    nearest, _ = fastsim.top_k(requests[0], examples[0], k=1, model=model, method="exact")
    return float(np.mean(examples[1][nearest[:, 0]] == requests[1]))
