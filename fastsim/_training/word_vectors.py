"""Moves word vectors so that each text lies near the centre of its class.

The loss is that of prototypical networks (Snell et al. 2017), minimised by Adagrad. The settings
were chosen on CLINC150 and HWU64, with ten examples a class.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax
from sklearn.preprocessing import normalize

from fastsim._engine.pipeline import Pipeline
from fastsim._training.examples import Examples, Ids, members_of
from fastsim._training.word_records import WordRecords

Vectors = NDArray[np.float32]

_PASSES = 40
_TEMPERATURE = 0.15
_STEP = 0.1
_DAMPING = 0.5  # keeps a word with little evidence close to where it was
_DROPOUT = 0.2  # of the words of a text, so that no class rests on one word
# These two bound the memory of a step.
_CLASSES_AT_ONCE = 512
_MOST_IN_A_CLASS = 200


def fit_word_vectors(pipeline: Pipeline, examples: Examples, seed: int | None) -> Pipeline:
    """The pipeline with its words moved. Precondition: the examples have a class."""
    random, records = np.random.default_rng(seed), WordRecords(pipeline)
    classes = [
        random.permutation(texts)[:_MOST_IN_A_CLASS] for texts in members_of(examples.classes)
    ]
    classes = [classes[k] for k in random.permutation(len(classes))]
    shares = records.shares([examples.texts[text] for text in np.concatenate(classes)])
    words = np.unique(shares.indices)
    batches = _batches(shares[:, words], np.array([len(texts) for texts in classes]))

    vectors, can_move = records.vectors(words), records.can_move(words)
    squares = np.zeros(len(words), np.float32)
    for _ in range(_PASSES):
        for own, own_shares, labels in batches:
            gradient = _gradient(vectors[own], own_shares, labels, random)
            squares[own] += (gradient**2).sum(axis=1)
            steps = can_move[own] * _STEP / (np.sqrt(squares[own]) + _DAMPING)
            vectors[own] -= steps[:, None] * gradient
    return records.moved(words[can_move], vectors[can_move])


def _batches(shares: sparse.csr_matrix, sizes: Ids) -> list[tuple[Ids, sparse.csr_matrix, Ids]]:
    """Some whole classes each: their words, their texts' shares of those, and the texts' labels."""
    batches, start = [], 0
    for own_sizes in np.array_split(sizes, -(-len(sizes) // _CLASSES_AT_ONCE)):
        labels = np.repeat(np.arange(len(own_sizes)), own_sizes)
        rows = shares[start : start + len(labels)]
        words = np.unique(rows.indices)
        batches.append((words, rows[:, words], labels))
        start += len(labels)
    return batches


def _gradient(
    vectors: Vectors, shares: sparse.csr_matrix, labels: Ids, random: np.random.Generator
) -> Vectors:
    """Of the cross-entropy of each text's class, with the centres held still."""
    firsts = np.flatnonzero(np.diff(labels, prepend=-1))
    centres = normalize(np.add.reduceat(normalize(shares @ vectors), firsts))
    kept = shares.copy()
    kept.data *= random.random(len(kept.data)) > _DROPOUT
    sums = kept @ vectors
    lengths = np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 0.1)
    directions = sums / lengths
    errors = softmax(directions @ centres.T / _TEMPERATURE, axis=1)
    errors[np.arange(len(labels)), labels] -= 1
    pull = errors @ centres
    pull -= directions * (pull * directions).sum(axis=1, keepdims=True)
    return kept.T @ (pull / lengths)
