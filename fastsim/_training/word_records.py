"""The matcher's record of each word, as a vector and a weight. Nothing else in training depends on
their layout."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from fastsim._engine.pipeline import Pipeline
from fastsim._native import _core
from fastsim._storage import Resource, bundled_resource

# As in csrc/matcher/lexicon.hpp and lexicon.cpp.
_VECTOR_LENGTH, _LARGEST_VALUE = 128, 63
_WEIGHTS = 1e-3, 16
_GENERIC_RECORDS = 266  # each stands for a whole kind of word, such as any number


class WordRecords:
    """Reads the words of a pipeline's matcher, and makes pipelines in which some have moved.

    A word is the id of its usual spelling, so all its spellings move together.
    """

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._matcher = pipeline, pipeline.resources["matcher"]
        self._records = _fields_of(self._matcher.arrays["records"])

    def shares(self, texts: Sequence[str]) -> sparse.csr_matrix:
        """Texts x words. A text's vector is close to its row times the words' `vectors`."""
        inspector = _core.MatcherInspector(self._pipeline.plan, bundled_resource("guards"))
        found = [inspector.record_ids(text) for text in texts]
        words = self._records["identity"][np.concatenate(found)]
        places = np.repeat(np.arange(len(texts)), [len(ids) for ids in found]), words
        shape = len(texts), len(self._records)
        return sparse.csr_matrix((self._records["weight"][words], places), shape)

    def vectors(self, words: NDArray[np.integer]) -> NDArray[np.float32]:
        """Each has length 1."""
        return self._records["vector"][words] / np.float32(_VECTOR_LENGTH)

    def can_move(self, words: NDArray[np.integer]) -> NDArray[np.bool_]:
        return words >= _GENERIC_RECORDS

    def moved(self, words: NDArray[np.integer], vectors: NDArray[np.float32]) -> Pipeline:
        """The pipeline with these vectors. The length of each multiplies its word's weight."""
        lengths = np.maximum(np.linalg.norm(vectors, axis=1), 1e-6)
        values = np.rint(vectors * (_VECTOR_LENGTH / lengths)[:, None])
        packed = self._matcher.arrays["records"].copy()
        records = _fields_of(packed)
        records["vector"][words] = values.clip(-_LARGEST_VALUE, _LARGEST_VALUE)
        records["weight"][words] = (records["weight"][words] * lengths).clip(*_WEIGHTS)
        spellings = np.flatnonzero(np.isin(records["identity"], words))
        for field in ("vector", "weight"):
            records[field][spellings] = records[field][records["identity"][spellings]]
        arrays, old = {**self._matcher.arrays, "records": packed}, self._pipeline
        resources = {**old.resources, "matcher": Resource("matcher", arrays, self._matcher.meta)}
        return Pipeline(old.groups, old.options, resources, old.functions)


def _fields_of(packed: NDArray[np.uint64]) -> NDArray[np.void]:
    return packed.view(_core.MATCHER_RECORD)[:, 0]
