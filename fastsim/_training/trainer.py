"""Turns examples into a model, by a way of training that held-out labels bear out."""

import functools
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.feature_selection import VarianceThreshold
from sklearn.pipeline import Pipeline as Steps

from fastsim._engine.pipeline import DETAILS_GROUP, Pipeline
from fastsim._engine.texts import as_batch
from fastsim._errors import TrainingWarning
from fastsim._scoring.catalog import load
from fastsim._scoring.model import Model
from fastsim._scoring.rules import NO_RULES, ScoreRules
from fastsim._training.adaptation import Adaptation
from fastsim._training.examples import Examples, Fold
from fastsim._training.gold import Range
from fastsim._training.guard import rescaled_ceiling
from fastsim._training.learners import (
    LearningTask,
    fit_learner,
    is_auto,
    make_correctors,
    make_learner,
)
from fastsim._training.uncompiled import UncompiledModel
from fastsim._training.validation import Report, Validation, pair_scores
from fastsim._training.word_vectors import fit_word_vectors
from fastsim.features._selection import adapted_model
from fastsim.predictor import CompiledPredictor
from fastsim.predictor._export import NotCompilableError, export

Rows = NDArray[np.float32]

# Moved words make the texts of a class look closer than they are, so a merge takes more.
_MERGES_FROM_WITH_MOVED_WORDS = 4.2
_PAIRS_FOR_A_LINE = 5000
_CLEAR_GAIN = 0.02  # in routing; no further method is tried


class Trained(NamedTuple):
    model: Model
    learner: Any
    #: Which columns the learner reads, and those columns of the pairs with their targets.
    support: NDArray[np.bool_]
    rows: NDArray[np.float64]
    target: NDArray[np.float64]


#: A way of training. It takes the pairs' features too, which only learning from classes lacks.
Method = Callable[[Examples, Any], Trained]


@dataclass(frozen=True, kw_only=True)
class Trainer:
    pipeline: Pipeline
    regressor: Any
    min_variance: float
    gold_range: Range
    seed: int | None
    workers: int
    validate: bool

    @functools.cached_property
    def _start(self) -> Model:
        return load()

    @property
    def can_move_words(self) -> bool:
        """Other features and regressors would have to learn from pairs that the words have seen."""
        return self.pipeline.groups == (DETAILS_GROUP,) and is_auto(self.regressor)

    def start_scores(self, examples: Examples) -> NDArray[np.float64]:
        texts = as_batch(examples.texts)
        return pair_scores(self._start, texts, examples.left, examples.right, self.workers)

    def on_pairs(self, examples: Examples, rows: Rows) -> tuple[Trained, Report | None]:
        if not adapted_model(self.pipeline.groups):
            return self._choose(examples, rows, [self._from_nothing], [])
        methods: list[Method] = [self._corrected]
        if self.can_move_words and examples.has_classes():
            methods.insert(0, self._with_moved_words)
        return self._choose(examples, rows, methods, [self._rescaled, self._unchanged])

    def on_classes(self, examples: Examples) -> tuple[Trained, Report | None]:
        method = functools.partial(self._with_moved_words, rescale=False)
        return self._choose(examples, None, [method], [self._unchanged])

    def _choose(
        self, examples: Examples, rows: Rows | None, methods: list[Method], fallbacks: list[Method]
    ) -> tuple[Trained, Report | None]:
        """The best method that does no worse than the starting model, else a fallback."""
        if not self.validate:
            return methods[0](examples, rows), None
        name, unit = self._start.name, np.ptp(self.gold_range) / 5
        try:
            validation = Validation(self._start, examples, unit, self.seed, self.workers)
            reports = self._reports(validation, rows, methods, fallbacks)
        except (
            ValueError
        ) as error:  # a fold may be too small for a regressor that all the pairs suit
            trained = methods[0](examples, rows)
            _warn(f"can't tell whether training beat {name!r} on held-out labels: {error}")
            return trained, None

        def merit(method: Method) -> tuple[bool, float]:
            report = reports[method]
            return not report.is_worse, report.trained.ranking + report.routing_gain

        method = max(reports, key=merit)
        trained, losses = method(examples, rows), ", ".join(reports[methods[0]].losses())
        found = f"training did worse than {name!r} on held-out labels ({losses})"
        if reports[method].is_worse:
            _warn(f"{found}; use {name!r} itself, or train with it as the features")
        elif method == self._unchanged:
            _warn(f"{found}, so the model keeps the scores of {name!r}")
        elif method in fallbacks:
            _warn(f"{found}, so the model only puts the scores of {name!r} on your scale")
        return trained, reports[method]

    def _reports(
        self,
        validation: Validation,
        rows: Rows | None,
        methods: list[Method],
        fallbacks: list[Method],
    ) -> dict[Method, Report]:
        def on_fold(method: Method, fold: Fold) -> Model:
            return method(fold.training, None if rows is None else rows[fold.kept]).model

        reports: dict[Method, Report] = {}
        for method in methods + fallbacks:
            gains = [report.routing_gain for report in reports.values() if not report.is_worse]
            if gains and (method in fallbacks or max(gains) >= _CLEAR_GAIN):
                break
            if method == self._unchanged:
                reports[method] = validation.unchanged()
            else:
                reports[method] = validation.measure(functools.partial(on_fold, method))
        return reports

    def _from_nothing(self, examples: Examples, rows: Rows) -> Trained:
        matrix = rows.astype(float)
        selector = _variance_filter(matrix, self.min_variance)
        matrix = np.ascontiguousarray(matrix[:, selector.get_support()])
        learner = make_learner(self.regressor, self._task(examples))
        fit_learner(learner, matrix, examples.target, examples.weights)
        whole = Steps([("filter", selector), ("regressor", learner)])
        model = self._model(self.pipeline, whole, NO_RULES)
        return Trained(model, learner, selector.get_support(), matrix, examples.target)

    def _corrected(self, examples: Examples, rows: Rows) -> Trained:
        learners = make_correctors(self.regressor, self._task(examples))
        return self._adapted(self.pipeline, examples, rows, learners=learners)

    def _rescaled(self, examples: Examples, rows: Rows) -> Trained:
        pipeline = self._start._pipeline
        return self._adapted(pipeline, examples, self._features(pipeline, examples))

    def _unchanged(self, examples: Examples, rows: Rows | None) -> Trained:
        pipeline, start = self._start._pipeline, self._start
        trained = self._adapted(pipeline, *self._sampled(pipeline, examples), rescale=False)
        meta = {"gold_range": list(self.gold_range)}
        return trained._replace(model=Model(start._pipeline, start._regressor, meta, start._rules))

    def _with_moved_words(self, examples: Examples, _: Any, rescale: bool = True) -> Trained:
        pipeline = fit_word_vectors(self._start._pipeline, examples, self.seed)
        sample, rows = self._sampled(pipeline, examples)
        return self._adapted(
            pipeline, sample, rows, rescale=rescale, merges_from=_MERGES_FROM_WITH_MOVED_WORDS
        )

    def _sampled(self, pipeline: Pipeline, examples: Examples) -> tuple[Examples, Rows]:
        random = np.random.default_rng(self.seed)
        sample = examples.take(random.permutation(len(examples))[:_PAIRS_FOR_A_LINE])
        return sample, self._features(pipeline, sample)

    def _features(self, pipeline: Pipeline, examples: Examples) -> Rows:
        return pipeline.features(*examples.sides(), workers=self.workers)

    def _adapted(
        self, pipeline: Pipeline, examples: Examples, rows: Rows, **settings: Any
    ) -> Trained:
        start, matrix = self._start, rows.astype(float)
        base = CompiledPredictor(start._regressor, len(start._pipeline.columns))
        learner = Adaptation(base, seed=self.seed, **settings)
        learner.fit(matrix, examples.target, examples.weights)
        rules = start._rules._replace(
            ceiling=rescaled_ceiling(start._rules.ceiling, learner.rescaled_limit)
        )
        if learner.corrections_ and self._are_long(examples):
            rules = rules._replace(documents=False)  # they were learnt on whole texts
        model = self._model(pipeline, learner, rules)
        return Trained(model, learner, np.ones(rows.shape[1], bool), matrix, examples.target)

    def _are_long(self, examples: Examples) -> bool:
        """Whether the starting model compares the median pair passage by passage."""
        pairs = sorted(zip(*examples.sides(), strict=True), key=lambda pair: max(map(len, pair)))
        return len(self._start._trace_passages(*pairs[len(pairs) // 2])) > 0

    def _task(self, examples: Examples) -> LearningTask:
        return LearningTask(len(examples), self.seed, self.workers)

    def _model(self, pipeline: Pipeline, learner: Any, rules: ScoreRules) -> Model:
        try:
            # With routing, scikit-learn 1.4 can't predict through a pipeline that ends in RidgeCV.
            with config_context(enable_metadata_routing=False):
                is_adapted = isinstance(learner, Adaptation)
                compiled = learner.to_resource() if is_adapted else export(learner)
        except NotCompilableError as refusal:
            return UncompiledModel(pipeline, learner, str(refusal))
        return Model(pipeline, compiled, {"gold_range": list(self.gold_range)}, rules)


def _warn(message: str) -> None:
    warnings.warn(message, TrainingWarning, stacklevel=6)


def _variance_filter(matrix: NDArray[np.float64], least: float) -> VarianceThreshold:
    if (matrix == matrix[0]).all():
        raise ValueError("all the pairs have the same features, so there is nothing to learn from")
    if least >= (most := matrix.var(axis=0).max()):
        raise ValueError(f"min_variance={least:g} drops every column; the highest is {most:.3g}")
    # The regressor is fitted on an array, whatever scikit-learn's `transform_output` is.
    return VarianceThreshold(least).set_output(transform="default").fit(matrix)
