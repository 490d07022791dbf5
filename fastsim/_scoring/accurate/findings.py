"""What the core finds in a pair, as the cascade needs it."""

import re
import unicodedata
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import SCORED
from fastsim._native._core import TextBatch
from fastsim._scoring.accurate.revising import Floats, strings
from fastsim._scoring.model import Model
from fastsim._scoring.same import compile_sameness
from fastsim._storage import array_words

COLUMNS = ["matcher_score", "matcher_same", "matcher_left_covered", "matcher_right_covered"]


class Finder:
    """Precondition: the model's columns are `COLUMNS`."""

    def __init__(self, model: Model) -> None:
        self.engine = model._compile(model._regressor)
        self.sameness = compile_sameness(model._pipeline, model._regressor, model._rules)
        terms = model._pipeline.network.arrays.get("synonym_terms")
        self._terms = [] if terms is None else [_spaced(_words(t)) for t in array_words(terms)]

    def answers(self, left: TextBatch, right: TextBatch, workers: int) -> dict[str, NDArray[Any]]:
        """The `score`, and the logit of `same`, which is NaN for equal texts and documents."""
        scores, rows, states = self.engine.paired(left, right, workers, True, with_rows=True)
        return {"score": scores, "same": np.where(states == SCORED, rows[:, 1], np.float32("nan"))}

    def wording(self, left: TextBatch, right: TextBatch) -> dict[str, NDArray[Any]]:
        """The `shared` share of words, and whether a pair is `stopped` by a guard of `same`.

        It is `settled` if the core knows better than the transformers: it has one wording in two
        spellings, another language, or one of the user's own terms.
        """
        found = list(map(self._wording, strings(left), strings(right)))
        shared, stopped, settled = np.array(found, np.float32).reshape(-1, 3).T
        return {"shared": shared, "stopped": stopped, "settled": settled > 0}

    def cosines(self, left: TextBatch, right: TextBatch) -> Floats:
        """Of the core's vectors, as search computes them."""
        a, b = (self.engine.text_vectors(side, 1, True) for side in (left, right))
        return np.einsum("ij,ij->i", a[0], b[0], dtype=np.int32).astype(np.float32) * (a[1] * b[1])

    def _wording(self, left: str, right: str) -> tuple[float, bool, bool]:
        is_stopped, is_one_wording, is_foreign = self.sameness.guards(left, right)
        a, b = _words(left), _words(right)
        shared = 2 * (Counter(a) & Counter(b)).total() / max(len(a) + len(b), 1)
        has_own_term = any(
            term in text for text in (_spaced(a), _spaced(b)) for term in self._terms
        )
        return shared, is_stopped, is_one_wording or is_foreign or has_own_term


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFC", text).casefold())


def _spaced(words: list[str]) -> str:
    return f" {' '.join(words)} "
