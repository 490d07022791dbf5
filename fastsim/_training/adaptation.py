"""Adapts a trained model to a few labelled pairs, starting from its own score."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.model_selection import KFold

from fastsim._storage import Resource
from fastsim._training.guard import MERGE_SCORE, Guard
from fastsim._training.learners import fit_learner
from fastsim.predictor import CompiledPredictor
from fastsim.predictor._export import export, stack
from fastsim.predictor._export.additive import Additive

Floats = NDArray[np.float64]

_FOLDS = 5
_PRIOR_PAIRS = 5.0  # weight, in pairs, of the prior that the scores need no rescaling
_NOISE_PAIRS = 3.0  # a fall in squared error smaller than this many pairs' worth counts as noise


class Adaptation(RegressorMixin, BaseEstimator):
    """A straight line through the base model's score, plus corrections learnt from its errors.

    Each correction is weighted by how well it predicted out-of-fold errors, so one that
    finds nothing gets no weight, and the base model's order of the pairs stays as it was.
    A `Guard` has the last word. Without `rescale`, the line leaves the score as it is.
    """

    def __init__(
        self,
        base: CompiledPredictor,
        learners: Sequence[Any] = (),
        *,
        rescale: bool = True,
        merges_from: float = MERGE_SCORE,
        seed: Any = None,
    ) -> None:
        self.base = base
        self.learners = learners
        self.rescale = rescale
        self.merges_from = merges_from
        self.seed = seed

    def fit(self, X: Floats, y: Floats, sample_weight: Floats | None = None) -> "Adaptation":
        rows, self.n_features_in_ = self._with_score(X), X.shape[1]
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        self.intercept_, self.slope_ = (
            _fit_line(rows[:, -1], y, weights) if self.rescale else (0.0, 1.0)
        )
        errors = y - self.intercept_ - self.slope_ * rows[:, -1]

        def fitted(learner: Any, chosen: Any) -> Any:
            own_weights = None if sample_weight is None else weights[chosen]
            return fit_learner(
                clone(learner, safe=False), rows[chosen], errors[chosen], own_weights
            )

        self.corrections_: list[tuple[float, Any]] = []
        if len(y) < 2 * _FOLDS or not self.learners:
            return self
        out_of_fold = np.empty((len(y), len(self.learners)))
        for train, test in KFold(_FOLDS, shuffle=True, random_state=self.seed).split(rows):
            for index, learner in enumerate(self.learners):
                out_of_fold[test, index] = np.ravel(fitted(learner, train).predict(rows[test]))
        shares = _correction_weights(
            out_of_fold * np.sqrt(weights)[:, None], errors * np.sqrt(weights)
        )
        for share, learner in zip(shares, self.learners, strict=True):
            if share > 0:
                self.corrections_.append((float(share), fitted(learner, slice(None))))
        return self

    def predict(self, X: Floats) -> Floats:
        rows = self._with_score(X)
        result = self.intercept_ + self.slope_ * rows[:, -1]
        for share, learner in self.corrections_:
            result += share * np.ravel(learner.predict(rows))
        return Guard(self.merges_from)(result, rows[:, -1])

    def rescaled_limit(self, scores: Floats) -> Floats:
        """What a limit on the base score becomes. Corrections keep the room that it had."""
        limits = Guard(self.merges_from)(self.intercept_ + self.slope_ * scores, scores)
        return np.maximum(limits, scores) if self.corrections_ else limits

    def to_resource(self) -> Resource:
        stages = [self.base._regressor]
        stages += [export(fitted, unread=i) for i, (_, fitted) in enumerate(self.corrections_)]
        shares = [self.slope_, *(share for share, _ in self.corrections_)]
        total = Additive(self.intercept_, np.append(np.zeros(self.n_features_in_), shares))
        guard = Guard(self.merges_from).stages(self.n_features_in_, len(total.weights))
        return stack([*stages, total.to_resource(), *guard], self.base._width)

    def _with_score(self, rows: Floats) -> Floats:
        return np.column_stack([rows, self.base.predict(rows[:, : self.base._width], workers=1)])


def _fit_line(scores: Floats, target: Floats, weights: Floats) -> tuple[float, float]:
    """Weighted least squares with a positive slope, regularised towards y = x."""
    anchors = np.array([1.0, 4.0])
    x, y = np.append(scores, anchors), np.append(target, anchors)
    weights = np.append(weights, [_PRIOR_PAIRS / 2] * 2)
    slope = max(np.polyfit(x, y, 1, w=np.sqrt(weights))[0], 0.05)
    return float(np.average(y - slope * x, weights=weights)), float(slope)


def _correction_weights(predictions: Floats, errors: Floats) -> Floats:
    """Non-negative least squares on `errors`, shrunk to zero if the gain is within noise."""
    weights, left_over = nnls(predictions, errors)
    gain, noise = errors @ errors - left_over**2, _NOISE_PAIRS * left_over**2 / len(errors)
    if gain <= noise:
        return np.zeros_like(weights)
    # Averaged trees shrink their predictions, so the weights may add up to a little over 1.
    return weights * (1 - noise / gain) / max(1, weights.sum() / 1.25)
