"""Plants leaks among clean rows, and gathers the measures of the pairs that the index proposes."""

import random
import sys
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.texts import as_batch
from fastsim._leaks.judge import REWORDED, USUAL_ITEMS
from fastsim._leaks.leaks import LeakFinder
from fastsim._leaks.streaming import Found, first_of_each
from recipes.leaks.edits import about_another_thing, among, garbled, renamed, renumbered
from recipes.leaks.sources import Family

# How many items a test set has, and how many such sets are drawn.
TEST_SETS = ((USUAL_ITEMS, 2), (200, 2), (20, 6), (2, 20))
PROMPTS = (
    "Answer the following question, and give only the final answer.\n",
    "You are a careful assistant. Solve this task step by step: ",
)
# Of a rewording. Those of the Python tasks often ask for more than their original.
WEIGHTS = {"written tasks": 3, "written questions": 3, "Python tasks": 0.4}
MOST_CLEAN_ROWS = 2500
LONGEST_SHORT_ITEM = 16  # words


class Planted(NamedTuple):
    item: int
    text: str
    weight: float
    among_words: int = 0


class Examples(NamedTuple):
    measures: NDArray[np.float32]
    is_leak: NDArray[np.bool_]
    weights: NDArray[np.float64]

    def take(self, rows: NDArray[np.bool_]) -> "Examples":
        return Examples(*(column[rows] for column in self))


def _leaks_of(source: str, item: int, family: Family, rng: random.Random) -> Iterator[Planted]:
    is_story = source == "word problems"
    for text in family[1:3]:
        # The few written rewordings of stories are the only free ones of long items.
        yield Planted(item, text, WEIGHTS.get(source, 0.8))
        if is_story:
            yield Planted(item, garbled(text, 0.2, rng), 0.7)
            yield Planted(item, text, 0.4, among_words=100)
        if (other := renumbered(text, rng)) != text:
            yield Planted(item, other, 0.08 if is_story else 0.4)
    if is_story and len(family[0].split()) < 1.5 * LONGEST_SHORT_ITEM:
        yield Planted(item, renamed(family[0], rng), 1)
    if is_story or source == "paragraphs":
        text = renamed(family[0], rng) if is_story and rng.random() < 0.7 else family[0]
        strength = rng.uniform(0.01, 1)
        if rng.random() < 0.4:
            text, strength = renumbered(text, rng), 0.8 * strength
        yield Planted(item, garbled(text, strength, rng), 0.02 if is_story else 0.1)


def measured(test: list[str], texts: list[str]) -> Found:
    """The pairs that a network must judge."""
    pairs, measures = LeakFinder(as_batch(test)).candidates(as_batch(texts), sys.maxsize)
    pairs = pairs[pairs["form"] == REWORDED]
    return pairs["item"].astype(np.int64), pairs["text"].astype(np.int64), measures


def _trial(source: str, test: list[Family], others: list[Family], rng: random.Random) -> Examples:
    clean = [text for family in others for text in family[:2]][:MOST_CLEAN_ROWS]
    planted = [p for at, family in enumerate(test) for p in _leaks_of(source, at, family, rng)]
    short = [family[0] for family in test if len(family[0].split()) < LONGEST_SHORT_ITEM]
    changed = [about_another_thing(text, clean, rng) for text in short]
    rows = planted + [Planted(-1, text, 1) for text in clean]
    rows += [Planted(-1, text, 0.6) for text in changed if source != "word problems"]
    prompt = rng.choice(PROMPTS) if len(test) < 100 and rng.random() < 0.3 else ""
    texts = [prompt * rng.randint(0, 1) + row.text for row in rows]
    for at, row in enumerate(rows):
        if row.among_words or rng.random() < 0.2:
            texts[at] = among(texts[at], clean, row.among_words or 40, rng)
    i, j, measures = measured([prompt + family[0] for family in test], texts)
    best = first_of_each(-measures[:, -1], j, i)
    i, j = i[best], j[best]
    is_leak = np.array([row.item for row in rows])[j] == i
    weights = np.array([row.weight for row in rows])[j]
    weights[~is_leak & (j < len(planted))] = 0.3
    return Examples(measures[best], is_leak, weights)


def examples(source: str, families: list[Family]) -> Examples:
    rng, trials = random.Random(0), []
    reworded = [family for family in families if len(family) > 1]
    for size, count in TEST_SETS:
        size = min(size, len(families) // 2)
        for _ in range(count):
            first = rng.sample(reworded, min(len(reworded), size // 2))
            rest = rng.sample(families, len(families))
            chosen = {id(family) for family in first}
            rest = [family for family in rest if id(family) not in chosen]
            cut = size - len(first)
            trials.append(_trial(source, first + rest[:cut], rest[cut:], rng))
    return Examples(*map(np.concatenate, zip(*trials, strict=True)))
