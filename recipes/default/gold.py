"""Adjusts the distilled judge and head to people's scores. The word records stay as they are."""

import copy
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from recipes.default.batches import Arrays, Corpus
from recipes.default.distil import taught_examples
from recipes.default.encode import encode_texts
from recipes.default.export import words_of
from recipes.default.network import CONFLICTS
from recipes.default.student import Student
from recipes.default.train import Examples, Settings, train
from recipes.default.unknown_words import unknown_script_pairs
from recipes.default.word_list import vocabulary
from recipes.sts_data import Subset

SETTINGS = Settings(steps=400, batch_units=4096, network_rate=7e-4)
# Gold has few conflicts, long texts or unknown words, so the teacher's pairs stay in the mix.
TAUGHT_PAIRS, FOREIGN_PAIRS, GOLD_SHARE = 100_000, 6000, 0.55
CPU = torch.device("cpu")


def fit_to_gold(
    student: Student, subsets: Sequence[Subset], texts: list[str], columns: Arrays, year: int
) -> Student:
    torch.manual_seed(0)
    rows = np.random.default_rng(0).choice(np.flatnonzero(~columns["dev"]), TAUGHT_PAIRS)
    taught = taught_examples(columns, year, rows, CPU)
    chosen = [texts[number] for number in taught.pairs.flatten().tolist()]
    foreign = list(unknown_script_pairs(FOREIGN_PAIRS))
    chosen += [text for left, right, _ in foreign for text in (left, right)]
    chosen += [text for subset in subsets for pair in subset.pairs for text in pair]
    pairs = torch.arange(len(chosen)).view(-1, 2)
    of_taught, of_foreign, of_gold = pairs.tensor_split(
        [TAUGHT_PAIRS, TAUGHT_PAIRS + FOREIGN_PAIRS]
    )
    copies = round(TAUGHT_PAIRS * GOLD_SHARE / (1 - GOLD_SHARE) / len(of_gold))
    parts = [
        taught._replace(pairs=of_taught),
        _examples(of_foreign, [score for *_, score in foreign]),
        *[_examples(of_gold, _centred_gold(student, subsets))] * copies,
    ]
    examples = Examples(*map(torch.cat, zip(*parts, strict=True)))

    words, aligner = words_of(student.records), copy.deepcopy(student.aligner)
    corpus = Corpus(encode_texts(vocabulary(), chosen), words.vector.shape[1], CPU)
    train(words, aligner, corpus, examples, SETTINGS)
    return Student(student.records, aligner)


def _centred_gold(student: Student, subsets: Sequence[Subset]) -> ArrayLike:
    """Each subset is labelled on its own scale, so its offset from the others is taken out."""
    model = student.compiled()
    offsets = np.array([(s.gold - model.score(s.left, s.right)).mean() for s in subsets])
    centred = [s.gold - o for s, o in zip(subsets, offsets - offsets.mean(), strict=True)]
    return np.concatenate(centred).clip(0, 5)


def _examples(pairs: Tensor, scores: ArrayLike) -> Examples:
    """Pairs of which nothing but the score is known."""
    score = torch.tensor(scores, dtype=torch.float32)
    no_conflicts = torch.zeros(len(score), len(CONFLICTS))
    return Examples(pairs, score, torch.ones_like(score), no_conflicts, torch.zeros_like(score))
