"""`SimilarityRegressor`: features, a regressor, and the compiled model that they make."""

import os
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_is_fitted

from fastsim._engine.pipeline import Pipeline
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import Texts, as_aligned_batches, as_batch, split_pairs
from fastsim._errors import TextError
from fastsim._native._core import TextBatch
from fastsim._scoring.model import Model
from fastsim._storage import PathLike, atomic_write
from fastsim._training import gold
from fastsim._training.examples import from_classes, from_pairs
from fastsim._training.importances import Importance, ImportanceTable, plot, shares
from fastsim._training.learners import LearningTask, make_learner
from fastsim._training.trainer import Trained, Trainer
from fastsim._training.validation import Report
from fastsim.features._base import PairEstimator, switch
from fastsim.features._selection import Resources, Selection, by_kind, select

_SAMPLE_ROWS = 1000  # kept for permutation importances, which are worked out only on request


class SimilarityRegressor(RegressorMixin, PairEstimator):
    """Learns to score pairs of texts from your labels. Once fitted, it works as any `model=`.

    Parameters
    ----------
    features : a name, a transformer from `fastsim.features`, or a list of them
        "default" adapts that model. "macro", "micro", "hybrid", "saarsheff", or single groups such
        as "ngram", start from nothing. "auto" is "default", or "hybrid" if `resources` are given.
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
    random_state : int, the seed of the folds and of the named regressors
    validate : bool
        Whether to measure training against the starting model on held-out labels. If it does
        worse, a `TrainingWarning` says so, and an adapted model keeps the starting model's order.

    Attributes
    ----------
    model_ : the `fastsim.Model`, whose scores lie in 0..5 whatever the labels' scale
    report_ : the held-out figures of both models; None if there are none
    regressor_ : the fitted scikit-learn regressor
    gold_range_ : the range that was used
    feature_names_, support_ : the name of every column, and whether the filter kept it
    feature_importances_ : each column's share; they add up to 1
    """

    _importances: NDArray[np.float64] | None

    def __init__(
        self,
        *,
        features: Any = "auto",
        regressor: Any = "auto",
        gold_range: tuple[float, float] = (0, 5),
        min_variance: float = 1e-4,
        resources: Resources = None,
        workers: int | None = None,
        random_state: int | None = 0,
        validate: bool = True,
    ) -> None:
        self.features = features
        self.regressor = regressor
        self.gold_range = gold_range
        self.min_variance = min_variance
        self.resources = resources
        self.workers = workers
        self.random_state = random_state
        self.validate = validate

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
        self._trainer(pipeline)  # refuses a bad setting before the long part
        left, right = as_aligned_batches(*split_pairs(X))
        rows = pipeline.features(left, right, workers=self.workers)
        for position in np.flatnonzero(np.isnan(rows[:, 0]))[:1].tolist():
            side = "right" if (left[position] or "").strip() else "left"
            raise TextError("is missing or blank, so the pair can't be learnt from", position, side)
        self._fit_rows(pipeline, left, right, rows, y, sample_weight, groups)
        self._remember_columns(X)
        return self

    def fit_classes(self, texts: Texts, classes: ArrayLike) -> "SimilarityRegressor":
        """Fit on texts and their classes, such as intents, so that a class's texts score higher.

        It moves the word vectors, which `embed` and search use too. Scores stay on 0..5.
        """
        trainer = self._class_trainer()
        batch = as_batch(texts)
        labels = gold.as_classes(classes, len(batch))
        rows = trainer.pipeline.features(batch, batch, workers=self.workers)
        for position in np.flatnonzero(np.isnan(rows[:, 0]))[:1].tolist():
            raise TextError("is missing or blank, so it can't be learnt from", position)
        self._fit_texts(trainer, batch, labels)
        self._remember_columns(None)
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
        features, resources = self.features, by_kind(self.resources)
        if isinstance(features, str) and features == "auto":
            features = "hybrid" if resources else "default"
        return select(features) | Selection(resources=resources)

    def _trainer(self, pipeline: Pipeline, gold_range: gold.Range = gold.STS_RANGE) -> Trainer:
        least: Any = self.min_variance
        if not (isinstance(least, Real) and 0 <= float(least) < np.inf):
            raise ValueError(f"min_variance must be a number of 0 or more, got {least!r}")
        make_learner(self.regressor, LearningTask(0))
        return Trainer(
            pipeline=pipeline,
            regressor=self.regressor,
            min_variance=float(least),
            gold_range=gold_range,
            seed=self.random_state,
            workers=resolve_workers(self.workers),
            validate=switch("validate", self.validate),
        )

    def _class_trainer(self) -> Trainer:
        trainer = self._trainer(self._selection().pipeline())
        if not trainer.can_move_words:
            raise ValueError(
                "classes train the word vectors of 'default', "
                "and take no other features and no regressor"
            )
        return trainer

    def _fit_rows(
        self,
        pipeline: Pipeline,
        left: TextBatch,
        right: TextBatch,
        rows: NDArray[np.float32],
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> None:
        if len(rows) < 2:
            raise ValueError(f"training needs at least 2 labelled pairs, got {len(rows)}")
        labels = gold.as_numbers(y, "gold", len(rows))
        weights = gold.as_weights(sample_weight, len(rows))
        gold_range = gold.resolve_range(self.gold_range, labels)
        target = gold.to_target(labels, gold_range, rows, groups)
        trainer = self._trainer(pipeline, gold_range)
        examples = from_pairs(_listed(left), _listed(right), target, weights, trainer.start_scores)
        self._keep(trainer, *trainer.on_pairs(examples, rows))

    def _fit_texts(self, trainer: Trainer, texts: TextBatch, classes: list[Any]) -> None:
        examples = from_classes(_listed(texts), classes, self.random_state)
        self._keep(trainer, *trainer.on_classes(examples))

    def _keep(self, trainer: Trainer, trained: Trained, report: Report | None) -> None:
        self.model_, self.regressor_, self.support_, rows, target = trained
        self.report_, self.gold_range_ = report, trainer.gold_range
        self.feature_names_ = np.array(self.model_._pipeline.columns, object)
        sample = np.random.default_rng(0).permutation(len(rows))[:_SAMPLE_ROWS]
        self._sample = rows[sample], target[sample]
        self._importances = None


def _listed(texts: TextBatch) -> list[str]:
    return [texts[position] or "" for position in range(len(texts))]
