"""The aligner's record of each word, as a vector and a weight. csrc/aligner/records.hpp has the
layout, and nothing else in training depends on it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from fastsim._engine.pipeline import Pipeline
from fastsim._native import _core
from fastsim._storage import Resource

_PROFILE_BYTES = 64  # they follow the vector
_WEIGHT_BYTES = slice(-8, -6)  # a uint16: the word's weight in the vector of a text
_WEIGHT_STEPS = 8192
_LARGEST_VALUE = 63
_GENERIC_RECORDS = 5  # each stands for a whole kind of word, such as any number


class WordRecords:
    """Reads the words of a pipeline's aligner, and makes pipelines in which some have moved."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._aligner = pipeline, pipeline.resources["aligner"]
        self._records = self._aligner.arrays["records"]
        self._length = float(self._aligner.arrays["vector_length"][0])
        self._weights = self._records[:, _WEIGHT_BYTES].copy().view("<u2")[:, 0]

    def shares(self, texts: Sequence[str]) -> sparse.csr_matrix:
        """Texts x words. A text's vector is close to its row times the words' `vectors`."""
        inspector = _core.AlignerInspector(self._pipeline.plan)
        found = [inspector.units(text) for text in texts]
        units = np.frombuffer(b"".join(part.data for part in found), _core.TRACED_UNIT)
        words, shares = units["parts"].copy(), units["shares"].copy()
        is_plain = units["has_blend"] == 0
        words[is_plain, 0], shares[is_plain, 0] = units["record"][is_plain], 1
        lengths = np.sqrt((shares**2).sum(axis=1) + units["noise"] ** 2 + 1e-9)
        shares *= (self._weights[units["record"]] / _WEIGHT_STEPS / lengths)[:, None]
        text_of_unit = np.repeat(np.arange(len(texts)), [len(part) for part in found])
        unit, part = np.nonzero(shares)
        places = text_of_unit[unit], words[unit, part]
        return sparse.csr_matrix((shares[unit, part], places), (len(texts), len(self._records)))

    def vectors(self, words: NDArray[np.integer]) -> NDArray[np.float32]:
        """Each has length 1."""
        return self._records[words, :-_PROFILE_BYTES].astype(np.float32) / np.float32(self._length)

    def can_move(self, words: NDArray[np.integer]) -> NDArray[np.bool_]:
        return words >= _GENERIC_RECORDS

    def moved(self, words: NDArray[np.integer], vectors: NDArray[np.float32]) -> Pipeline:
        """The pipeline with these vectors. The length of each multiplies its word's weight."""
        lengths = np.maximum(np.linalg.norm(vectors, axis=1), 1e-6)
        values = np.rint(vectors * (self._length / lengths)[:, None])
        weights = np.rint(self._weights[words] * lengths).clip(0, 0xFFFF).astype("<u2")
        records = self._records.copy()
        records[words, :-_PROFILE_BYTES] = values.clip(-_LARGEST_VALUE, _LARGEST_VALUE)
        records[words, _WEIGHT_BYTES] = weights[:, None].view(np.int8)
        aligner = Resource(
            "aligner", {**self._aligner.arrays, "records": records}, self._aligner.meta
        )
        old = self._pipeline
        resources = {**old.resources, "aligner": aligner}
        return Pipeline(old.groups, old.options, resources, old.functions)
