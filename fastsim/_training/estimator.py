"""`SimilarityRegressor`: features, a regressor, and the compiled model that they make."""

import os
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import config_context
from sklearn.base import RegressorMixin
from sklearn.feature_selection import VarianceThreshold
from sklearn.metrics import r2_score
from sklearn.pipeline import Pipeline as Steps
from sklearn.utils.validation import check_is_fitted

from fastsim._engine.pipeline import Pipeline
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import as_aligned_batches, split_pairs
from fastsim._errors import TextError
from fastsim._scoring.catalog import load
from fastsim._scoring.model import Model
from fastsim._scoring.rules import NO_RULES, ScoreRules
from fastsim._storage import PathLike, atomic_write
from fastsim._training import gold
from fastsim._training.adaptation import Adaptation
from fastsim._training.importances import Importance, ImportanceTable, plot, shares
from fastsim._training.learners import LearningTask, fit_learner, make_correctors, make_learner
from fastsim._training.uncompiled import UncompiledModel
from fastsim.features._base import PairEstimator
from fastsim.features._selection import Resources, Selection, adapted_model, by_kind, select
from fastsim.predictor import CompiledPredictor
from fastsim.predictor._export import NotCompilableError, export

_SAMPLE_ROWS = 1000  # kept for permutation importances, which are worked out only on request


class SimilarityRegressor(RegressorMixin, PairEstimator):
    """Learns to score pairs of texts from your labels. Once fitted, it works as any `model=`.

    Parameters
    ----------
    features : a name, a transformer from `fastsim.features`, or a list of them
        "macro", "micro", "hybrid", "saarsheff", or single groups such as "ngram" and "beer".
        "default" or "multilingual" adapts that model: the regressor then learns only its errors.
    regressor : a name, or any scikit-learn regressor
        "random_forest", "linear", "tree", "mars", "gam", "boosted" or "xgboost". "auto" is a
        random forest; or, to adapt "default", extremely randomised trees and a linear model.
    gold_range : (low, high)
        The labels that mean "unrelated" and "the same". Labels that are all 0 or 1, booleans,
        or "yes" and "no" need none.
    min_variance : float
        Columns that vary no more than this in training are dropped.
    resources : resources or their paths, which replace the bundled ones of the same kind
    workers : int, the number of threads
    random_state : int, the seed of the named regressors

    Attributes
    ----------
    model_ : the `fastsim.Model`, whose scores lie in 0..5 whatever the labels' scale
    regressor_ : the fitted scikit-learn regressor
    gold_range_ : the range that was used
    feature_names_, support_ : the name of every column, and whether the filter kept it
    feature_importances_ : each column's share; they add up to 1
    """

    _importances: NDArray[np.float64] | None

    def __init__(
        self,
        *,
        features: Any = "hybrid",
        regressor: Any = "auto",
        gold_range: tuple[float, float] = (0, 5),
        min_variance: float = 1e-4,
        resources: Resources = None,
        workers: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.features = features
        self.regressor = regressor
        self.gold_range = gold_range
        self.min_variance = min_variance
        self.resources = resources
        self.workers = workers
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> "SimilarityRegressor":
        """Fit on pairs `X` and their labels `y`.

        `groups` names each pair's source, where sources were labelled on different scales: each
        is shifted and stretched so that like pairs get like labels.
        """
        pipeline = self._selection().pipeline()
        self._make_learner(pipeline)  # refuses a bad setting before the long part
        left, right = as_aligned_batches(*split_pairs(X))
        rows = pipeline.features(left, right, workers=self.workers)
        for position in np.flatnonzero(np.isnan(rows[:, 0]))[:1].tolist():
            side = "right" if (left[position] or "").strip() else "left"
            raise TextError("is missing or blank, so the pair can't be learnt from", position, side)
        self._fit_rows(pipeline, rows, y, sample_weight, groups)
        self._remember_columns(X)
        return self

    def predict(self, X: Any) -> NDArray[np.float32]:
        """A prediction for each pair, on the scale of the labels; NaN where a text is blank."""
        scores = self._as_model().score(*self._split(X), workers=self.workers)
        if self.gold_range_ == gold.STS_RANGE:
            return scores
        low, high = self.gold_range_
        return (low + scores.astype(float) / 5 * (high - low)).astype(np.float32)

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R² of the predictions, as in scikit-learn; `y` may be anything that `fit` takes."""
        predicted = self.predict(X)
        labels = gold.as_numbers(y, "gold", len(predicted))
        return float(r2_score(labels, predicted, sample_weight=sample_weight))

    def save(self, path: PathLike) -> None:
        """Write the model, with all its resources, as one file that `fastsim.load` opens."""
        self._as_model().save(path)

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        check_is_fitted(self)
        if self._importances is None:
            rows, target = self._sample
            self._importances = np.zeros(len(self.support_))
            self._importances[self.support_] = shares(self.regressor_, rows, target)
        return self._importances

    def importances(self, *, top: int | None = None) -> ImportanceTable:
        """A list of (feature, importance), largest first, which prints as a table."""
        if top is not None and top < 1:
            raise ValueError(f"top must be 1 or more, got {top}")
        values = self.feature_importances_
        order = [i for i in np.argsort(-values, kind="stable") if self.support_[i]][:top]
        rows = [Importance(self.feature_names_[i], float(values[i])) for i in order]
        return ImportanceTable(rows)

    def plot_importances(self, path: PathLike | None = None, *, top: int | None = 20) -> Any:
        """A Matplotlib bar chart, also written to `path` in the format of its extension."""
        figure = plot(self.importances(top=top))
        if path is not None:
            with atomic_write(path) as file:
                figure.savefig(file, format=os.path.splitext(path)[1][1:] or "png", dpi=150)
        return figure

    def _as_model(self) -> Model:
        check_is_fitted(self)
        return self.model_

    def _selection(self) -> Selection:
        return select(self.features) | Selection(resources=by_kind(self.resources))

    def _make_learner(self, pipeline: Pipeline, pairs: int = 0) -> Any:
        least: Any = self.min_variance
        if not (isinstance(least, Real) and 0 <= float(least) < np.inf):
            raise ValueError(f"min_variance must be a number of 0 or more, got {least!r}")
        task = LearningTask(pairs, self.random_state, resolve_workers(self.workers))
        if not (adapted := adapted_model(pipeline.groups)):
            return make_learner(self.regressor, task)
        base = CompiledPredictor(adapted._regressor, len(adapted._pipeline.columns))
        return Adaptation(base, make_correctors(self.regressor, task), self.random_state)

    def _fit_rows(
        self,
        pipeline: Pipeline,
        rows: NDArray[np.float32],
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> "SimilarityRegressor":
        if len(rows) < 2:
            raise ValueError(f"training needs at least 2 labelled pairs, got {len(rows)}")
        labels = gold.as_numbers(y, "gold", len(rows))
        weights = gold.as_weights(sample_weight, len(rows))
        gold_range = gold.resolve_range(self.gold_range, labels)
        target = gold.to_target(labels, gold_range, rows, groups)

        learner, matrix = self._make_learner(pipeline, len(rows)), rows.astype(float)
        if isinstance(learner, Adaptation):  # its base model reads every column
            support, whole = np.ones(rows.shape[1], bool), learner
        else:
            selector = _variance_filter(matrix, self.min_variance)
            support = selector.get_support()
            whole = Steps([("filter", selector), ("regressor", learner)])
        matrix = np.ascontiguousarray(matrix[:, support])
        fit_learner(learner, matrix, target, weights)

        # With routing, scikit-learn 1.4 can't predict through a pipeline that ends in RidgeCV.
        with config_context(enable_metadata_routing=False):
            self.model_ = _to_model(pipeline, whole, gold_range)
        self.regressor_, self.gold_range_, self.support_ = learner, gold_range, support
        self.feature_names_ = np.array(pipeline.columns, object)
        sample = np.random.default_rng(0).permutation(len(rows))[:_SAMPLE_ROWS]
        self._sample = matrix[sample], target[sample]
        self._importances = None
        return self


def _variance_filter(matrix: NDArray[np.float64], least: float) -> VarianceThreshold:
    if (matrix == matrix[0]).all():
        raise ValueError("all the pairs have the same features, so there is nothing to learn from")
    if least >= (most := matrix.var(axis=0).max()):
        raise ValueError(f"min_variance={least:g} drops every column; the highest is {most:.3g}")
    # The regressor is fitted on an array, whatever scikit-learn's `transform_output` is.
    return VarianceThreshold(least).set_output(transform="default").fit(matrix)


def _to_model(pipeline: Pipeline, learner: Any, gold_range: gold.Range) -> Model:
    try:
        compiled = learner.to_resource() if isinstance(learner, Adaptation) else export(learner)
    except NotCompilableError as refusal:
        return UncompiledModel(pipeline, learner, str(refusal))
    # The labels may lift a pair of a low cosine, and were learnt on whole texts, not on passages.
    rules = ScoreRules(top=load()._rules.top) if isinstance(learner, Adaptation) else NO_RULES
    return Model(pipeline, compiled, {"gold_range": list(gold_range)}, rules)
