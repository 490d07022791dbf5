"""Moves the words' vectors, so that a sentence's sum points where its translation's does."""

import dataclasses

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from fastsim._storage import Resource
from recipes.multilingual import alignment, english
from recipes.multilingual.meanings import Meanings
from recipes.multilingual.words import Word

ROUNDS, STIFFNESS = 8, 0.5


def _bags(sentences: alignment.Sentences, weights: NDArray[np.float32]) -> sparse.csr_array:
    places = sentences.owners(), sentences.items
    return sparse.csr_array(
        (weights[sentences.items], places), (len(sentences.sizes), len(weights))
    )


def _fitted(
    start: NDArray[np.float32], bags: sparse.csr_array, targets: NDArray[np.float32]
) -> NDArray[np.float32]:
    """Raises the cosines by gradient steps, with a spring from each vector to its start."""
    lengths = np.linalg.norm(bags @ start, axis=1) + np.float32(1e-6)
    bags = sparse.csr_array(sparse.diags_array(1 / lengths) @ bags)
    steps = 1 / (bags.T @ bags.sum(1) + STIFFNESS)  # short enough for any overlap of sentences
    vectors = start
    for _ in range(ROUNDS):
        sums = english.unit(bags @ vectors)
        missing = targets - np.einsum("ij,ij->i", targets, sums)[:, None] * sums
        pull = bags.T @ missing + STIFFNESS * (start - vectors)
        vectors = english.unit(vectors + steps[:, None] * pull)
    return vectors


def refine(words: list[Word], meanings: Meanings, identifier: Resource) -> Meanings:
    vectors = meanings.vectors.copy()
    weights = english.weights()[meanings.records] * meanings.weights
    languages = np.array([word.language for word in words])
    for language in dict.fromkeys(languages):
        rows = np.flatnonzero(languages == language)
        own, translated = alignment.read_parallel([words[k] for k in rows], identifier)
        targets = english.unit(_bags(translated, english.weights()) @ english.vectors())
        seen = np.unique(own.items)
        bags = _bags(own, weights[rows])[:, seen]
        vectors[rows[seen]] = _fitted(vectors[rows[seen]].astype(np.float32), bags, targets)
    return dataclasses.replace(meanings, vectors=vectors)
