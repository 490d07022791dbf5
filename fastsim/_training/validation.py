"""Measures a way of training against the starting model, on labels that it has not seen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from fastsim._engine.texts import as_batch
from fastsim._native._core import TextBatch
from fastsim._scoring.model import Model
from fastsim._training.examples import NO_CLASS, Examples, Floats, Fold, Ids

_FEWEST_PAIRS = 12
_ENOUGH_PAIRS = 1500  # no further fold is trained once this many have been held out
_FEWEST_QUERIES, _MOST_QUERIES = 20, 2000
_CANDIDATES = 32  # the nearest examples by cosine, which the model then scores
_QUERIES_AT_ONCE = 64
_TOLERANCE = 0.005  # of a correlation or a share, or of the error as a ratio


class Figures(NamedTuple):
    """How one model did on held-out labels."""

    #: Spearman's correlation of scores with labels.
    ranking: float
    #: The root mean squared error, on the scale of the labels.
    error: float
    #: The share of texts whose best match is of their own class; None without classes.
    routing: float | None


@dataclass(frozen=True)
class Report:
    """The starting model and the trained one, on the same held-out labels. Prints as a table."""

    start_name: str
    held_out: int
    start: Figures
    trained: Figures

    @property
    def is_worse(self) -> bool:
        return bool(self.losses())

    @property
    def routing_gain(self) -> float:
        return (self.trained.routing or 0) - (self.start.routing or 0)

    def losses(self) -> list[str]:
        """Each figure that training made worse, in words."""
        start, trained = self.start, self.trained
        is_worse = {
            "ranking": trained.ranking < start.ranking - _TOLERANCE,
            "error": trained.error > start.error * (1 + _TOLERANCE),
            "routing": self.routing_gain < -_TOLERANCE,
        }
        return [
            f"{name} {getattr(trained, name):.3f} against {getattr(start, name):.3f}"
            for name in is_worse
            if is_worse[name]
        ]

    def __str__(self) -> str:
        titles = "ranking (Spearman)", "error (RMSE)", "routing (nearest example)"
        lines = [f"{f'{self.held_out:,} held-out pairs':26}{self.start_name:>13}{'trained':>9}"]
        for title, start, trained in zip(titles, self.start, self.trained, strict=True):
            if start is not None:
                lines.append(f"{title:26}{start:13.3f}{trained:9.3f}")
        return "\n".join(lines)


class Validation:
    """Cross-validation on one set of folds, so that several ways of training can be compared."""

    def __init__(
        self, start: Model, examples: Examples, label_unit: float, seed: int | None, workers: int
    ) -> None:
        self._start, self._label_unit, self._workers = start, label_unit, workers
        self._texts = as_batch(examples.texts)
        self._folds: list[Fold] = []
        self._held_out = 0
        for fold in examples.folds(seed):
            if self._held_out < _ENOUGH_PAIRS and _can_train(fold.training):
                self._folds.append(fold)
                self._held_out += len(fold.held_out)
        if self._held_out < _FEWEST_PAIRS:
            raise ValueError(f"that takes {_FEWEST_PAIRS} or more pairs of different texts")
        self._start_figures = self._figures(lambda _: start)

    def measure(self, train: Callable[[Fold], Model]) -> Report:
        return self._report(self._figures(train))

    def unchanged(self) -> Report:
        return self._report(self._start_figures)

    def _report(self, trained: Figures) -> Report:
        return Report(self._start.name, self._held_out, self._start_figures, trained)

    def _figures(self, train: Callable[[Fold], Model]) -> Figures:
        # Each fold's model has a scale of its own, so ranks are compared within a fold.
        rankings, squares, weights, routed = [], [], [], []
        for fold in self._folds:
            model, pairs = train(fold), fold.held_out
            scores = pair_scores(model, self._texts, pairs.left, pairs.right, self._workers)
            weights.append(np.ones(len(pairs)) if pairs.weights is None else pairs.weights + 1e-12)
            rankings.append(_spearman(scores, pairs.target, weights[-1]))
            squares.append((scores - pairs.target) ** 2)
            routed.append(self._routed(model, fold))
        ranking = np.average(rankings, weights=[part.sum() for part in weights])
        error = np.sqrt(np.average(np.concatenate(squares), weights=np.concatenate(weights)))
        rightly = np.concatenate(routed)
        routing = float(rightly.mean()) if len(rightly) >= _FEWEST_QUERIES else None
        return Figures(float(ranking), float(error * self._label_unit), routing)

    def _routed(self, model: Model, fold: Fold) -> NDArray[np.bool_]:
        """For held-out texts, whether the best match among the other texts is of their class."""
        classes, pool = fold.held_out.classes, np.flatnonzero(~fold.is_held_text)
        has_example = (classes != NO_CLASS) & np.isin(classes, classes[pool])
        queries = np.flatnonzero(fold.is_held_text & has_example)
        if not len(queries):
            return np.zeros(0, bool)
        queries = queries[:: -(-len(queries) // _MOST_QUERIES)]
        values, scales, _ = model._vector_engine.text_vectors(self._texts, self._workers, False)
        vectors = values * scales[:, None]
        nearest = pool[_nearest(vectors[queries], vectors[pool])]
        sides = np.repeat(queries, nearest.shape[1]), nearest.ravel()
        scores = pair_scores(model, self._texts, *sides, self._workers)
        best = nearest[np.arange(len(queries)), scores.reshape(nearest.shape).argmax(axis=1)]
        return classes[best] == classes[queries]


def pair_scores(model: Model, texts: TextBatch, left: Ids, right: Ids, workers: int) -> Floats:
    """As `score_indexed`, but with no warning of a language that `default` can't read."""
    return model._engine.indexed(texts, left, right, workers, False, 0.0).astype(float)


def _can_train(examples: Examples) -> bool:
    return len(examples) >= 2 and (examples.weights is None or bool(examples.weights.any()))


def _nearest(queries: NDArray[Any], pool: NDArray[Any]) -> Ids:
    """In the order of the pool, so that a model gains nothing from the cosines in a tie."""
    count = min(_CANDIDATES, len(pool))
    parts = np.array_split(queries, -(-len(queries) // _QUERIES_AT_ONCE))
    nearest = [np.sort(np.argpartition(part @ pool.T, -count)[:, -count:]) for part in parts]
    return np.concatenate(nearest)


def _spearman(scores: Floats, labels: Floats, weights: Floats) -> float:
    """Weighted, and 0 where either side is all one value."""
    if np.ptp(scores) == 0 or np.ptp(labels) == 0:
        return 0.0
    spread = np.cov(rankdata(scores), rankdata(labels), aweights=weights, bias=True)
    return float(spread[0, 1] / np.sqrt(spread[0, 0] * spread[1, 1]))
