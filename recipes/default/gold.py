"""Adjusts the distilled judge and head to people's scores. The word records stay as they are."""

import copy
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from recipes.default.batches import Arrays, Corpus
from recipes.default.distil import taught_examples
from recipes.default.encode import encode_texts
from recipes.default.export import words_of
from recipes.default.network import CONFLICTS
from recipes.default.student import Student
from recipes.default.train import Examples, Settings, train
from recipes.default.word_list import vocabulary
from recipes.sts_data import Subset

SETTINGS = Settings(steps=400, batch_units=4096, network_rate=7e-4)
# Gold has few conflicts, long texts or unknown words, so the teacher's pairs stay in the mix.
TAUGHT_PAIRS, GOLD_SHARE = 100_000, 0.55
CPU = torch.device("cpu")


def fit_to_gold(
    student: Student, subsets: Sequence[Subset], texts: list[str], columns: Arrays, year: int
) -> Student:
    torch.manual_seed(0)
    rows = np.random.default_rng(0).choice(np.flatnonzero(~columns["dev"]), TAUGHT_PAIRS)
    taught = taught_examples(columns, year, rows, CPU)
    chosen = [texts[number] for number in taught.pairs.flatten().tolist()]
    chosen += [text for subset in subsets for pair in subset.pairs for text in pair]
    pairs = torch.arange(len(chosen)).view(-1, 2)
    gold = _gold_examples(student, subsets, pairs[TAUGHT_PAIRS:])
    copies = round(TAUGHT_PAIRS * GOLD_SHARE / (1 - GOLD_SHARE) / len(gold.pairs))
    parts = [taught._replace(pairs=pairs[:TAUGHT_PAIRS]), *[gold] * copies]
    examples = Examples(*map(torch.cat, zip(*parts, strict=True)))

    words, aligner = words_of(student.records), copy.deepcopy(student.aligner)
    corpus = Corpus(encode_texts(vocabulary(), chosen), words.vector.shape[1], CPU)
    train(words, aligner, corpus, examples, SETTINGS)
    return Student(student.records, aligner)


def _gold_examples(student: Student, subsets: Sequence[Subset], pairs: Tensor) -> Examples:
    """Each subset is labelled on its own scale, so its offset from the others is taken out."""
    model = student.compiled()
    offsets = np.array([(s.gold - model.score(s.left, s.right)).mean() for s in subsets])
    centred = [s.gold - o for s, o in zip(subsets, offsets - offsets.mean(), strict=True)]
    score = torch.from_numpy(np.concatenate(centred).clip(0, 5)).float()
    no_conflicts = torch.zeros(len(score), len(CONFLICTS))
    return Examples(pairs, score, torch.ones_like(score), no_conflicts, torch.zeros_like(score))
