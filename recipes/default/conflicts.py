"""Finds conflicts by rule in pairs that differ in other ways too.

The edits by rule differ in one place only. Detectors that see nothing else stay silent on a
rewording with a changed number.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch

from fastsim._native import _core
from fastsim._storage import word_array
from fastsim._texts import as_batch
from recipes.default.encode import NUMBER
from recipes.default.network import CONFLICTS
from recipes.default.train import Examples
from recipes.default.word_list import vocabulary
from recipes.teacher.lexicon import cached_lexicon
from recipes.teacher.tagged import NEGATION

# Below this the texts are about other things; above it the difference doesn't matter.
LEAST_SCORE, MOST_SCORE = 1.6, 3.7
# A text may well say the same with and without a negation, unless the rest is much alike.
LEAST_SHARED_WORDS = 0.45


def with_found_conflicts(examples: Examples, left: Sequence[str], right: Sequence[str]) -> Examples:
    unsure = examples.conflict_weight < 0.1
    rows = (unsure & (examples.score > LEAST_SCORE) & (examples.score < MOST_SCORE)).nonzero()[:, 0]
    sides = [[side[row] for row in rows.tolist()] for side in (left, right)]
    antonyms: dict[str, set[str]] = defaultdict(set)
    for item, others in cached_lexicon()["antonym"].items():
        antonyms[item.partition("|")[0]].update(others)

    found = torch.zeros(len(rows), len(CONFLICTS))
    for row, a, b, numbers_a, numbers_b in zip(found, *sides, *map(_numbers, sides), strict=True):
        words_a, words_b = (set(re.findall(r"[a-z]+", text.lower())) for text in (a, b))
        opposed = any(antonyms[word] & (words_b - words_a) for word in words_a - words_b)
        negated = bool(NEGATION.search(a)) != bool(NEGATION.search(b))
        alike = 2 * len(words_a & words_b) > LEAST_SHARED_WORDS * (len(words_a) + len(words_b))
        row[CONFLICTS.index("negation")] = negated and alike and not opposed
        row[CONFLICTS.index("number")] = bool(numbers_a - numbers_b and numbers_b - numbers_a)
        row[CONFLICTS.index("antonym")] = opposed and not negated
    conflicts, weight = examples.conflicts.clone(), examples.conflict_weight.clone()
    conflicts[rows] = torch.maximum(conflicts[rows], found)
    weight[rows] = torch.where(found.any(1), 0.5, 0.1)
    return examples._replace(conflicts=conflicts, conflict_weight=weight)


def _numbers(texts: list[str]) -> list[set[int]]:
    units = _core.aligner_units(word_array(vocabulary()), as_batch(texts))
    numbers: list[set[int]] = [set() for _ in texts]
    for text, identity in units[["text", "identity"]][np.nonzero(units["flags"] & NUMBER)].tolist():
        numbers[text].add(identity)
    return numbers
