"""Multivariate adaptive regression splines (Friedman 1991), as a scikit-learn regressor."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_array, check_is_fitted, check_X_y

Floats = NDArray[np.float64]

_MIN_SUPPORT = 20  # a term that rests on fewer rows fits noise, and extrapolates wildly
_MIN_NOVELTY = 1e-7  # the share of a term's square that earlier terms must leave unexplained


class Hinge(NamedTuple):
    """max(0, slope * (row[column] - knot))"""

    column: int
    knot: float
    slope: float


Term = tuple[Hinge, ...]


class MarsRegressor(RegressorMixin, BaseEstimator):
    """A weighted sum of products of hinges: added greedily, then pruned by generalised
    cross-validation. Knots are tried at `n_knots` quantiles of each column."""

    def __init__(self, *, max_terms: int = 40, max_degree: int = 2, n_knots: int = 12) -> None:
        self.max_terms = max_terms
        self.max_degree = max_degree
        self.n_knots = n_knots

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> "MarsRegressor":
        rows, target = check_X_y(X, y, dtype=np.float64, y_numeric=True)
        roots = np.ones(len(rows)) if sample_weight is None else np.sqrt(sample_weight)
        terms = self._grow(rows, target * roots, roots)
        basis = _evaluate(terms, rows) * roots[:, None]
        # Friedman's price of a knot, in degrees of freedom.
        kept = _prune(basis, target * roots, knot_cost=2 if self.max_degree == 1 else 3)
        weights = np.linalg.lstsq(basis[:, kept], target * roots, rcond=None)[0]
        self.terms_ = [terms[index] for index in kept[1:]]
        self.intercept_, self.coef_ = weights[0], weights[1:]
        self.n_features_in_ = rows.shape[1]
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        rows = check_array(X, dtype=np.float64)
        if rows.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {rows.shape[1]} columns, but {self.n_features_in_} were fitted"
            )
        return _evaluate(self.terms_, rows) @ self.coef_ + self.intercept_

    def _grow(self, rows: Floats, target: Floats, roots: Floats) -> list[Term]:
        """The forward pass: multiply a term by the hinge that helps most, and by its mirror."""
        candidates = _Candidates(rows, self.n_knots)
        terms: list[Term] = []
        parents: list[_Parent] = []
        axes = np.empty((len(rows), 0))  # an orthonormal basis of the terms so far
        chosen: list[Term] = [()]
        while chosen:
            count = len(terms)
            for term in chosen[: self.max_terms + 1 - count]:
                values = _evaluate([term], rows)[:, 0] * roots
                novel = values - axes @ (axes.T @ values)
                if novel @ novel <= _MIN_NOVELTY * (values @ values):
                    continue
                terms.append(term)
                axes = np.column_stack([axes, novel / np.linalg.norm(novel)])
                if len(term) < self.max_degree:
                    parents.append(_Parent(term, values, candidates))
            if len(terms) == count or len(terms) > self.max_terms:
                break
            residual = target - axes @ (axes.T @ target)
            gain, parent, hinge = max(
                (parent.best_child(axes, residual) for parent in parents), key=lambda best: best[0]
            )
            mirror = hinge._replace(slope=-hinge.slope)
            chosen = [(*parent, hinge), (*parent, mirror)] if gain > 0 else []
        return terms


class _Candidates:
    """Sums over all hinges at once, from running sums between knots; no hinge is ever evaluated.

    Every result is indexed by side (above the knot, below it), column and knot.
    """

    def __init__(self, rows: Floats, n_knots: int) -> None:
        count, width = rows.shape
        self.knots = np.quantile(rows, np.arange(n_knots) / n_knots, axis=0).T
        bins = np.column_stack(
            [np.searchsorted(self.knots[j], rows[:, j]) + j * (n_knots + 1) for j in range(width)]
        )
        centres = rows.mean(axis=0)  # keeps the differences of sums from cancelling
        self._knots = (self.knots - centres[:, None])[..., None]
        layout = (bins.ravel(), np.arange(count + 1) * width)
        shape = (width * (n_knots + 1), count)
        self._powers = [
            sparse.csc_matrix((((rows - centres) ** power).ravel(), *layout), shape)
            for power in range(3)
        ]

    def dots(self, vectors: Floats) -> Floats:
        """Each hinge's dot product with each column of `vectors`, but for its sign."""
        return self._sums(1, vectors) - self._knots * self._sums(0, vectors)

    def squares(self, factor: Floats) -> Floats:
        """The squared norm of each hinge times `factor`."""
        zeroth, first, second = (self._sums(power, factor[:, None] ** 2) for power in range(3))
        return (second - 2 * self._knots * first + self._knots**2 * zeroth)[..., 0]

    def support(self, factor: Floats) -> Floats:
        return self._sums(0, 1.0 * (factor[:, None] != 0))[..., 0]

    def _sums(self, power: int, vectors: Floats) -> Floats:
        width, n_knots = self.knots.shape
        running = (self._powers[power] @ vectors).reshape(width, n_knots + 1, -1).cumsum(axis=1)
        return np.stack([running[:, -1:] - running[:, :-1], running[:, :-1]])


class _Parent:
    """A term that may gain a factor, with how much of each such product is still unexplained."""

    def __init__(self, term: Term, values: Floats, candidates: _Candidates) -> None:
        self.term, self.values, self.candidates = term, values, candidates
        self.squares = candidates.squares(values)
        self.unexplained = self.squares.copy()
        self.axes_seen = 0
        self.allowed = candidates.support(values) >= min(_MIN_SUPPORT, len(values) // 4)
        self.allowed[:, [hinge.column for hinge in term]] = False

    def best_child(self, axes: Floats, residual: Floats) -> tuple[float, Term, Hinge]:
        """The fall in squared error that the best hinge gives, this term, and that hinge."""
        vectors = np.column_stack([residual, axes[:, self.axes_seen :]])
        dots = self.candidates.dots(vectors * self.values[:, None])
        self.unexplained -= (dots[..., 1:] ** 2).sum(axis=-1)
        self.axes_seen = axes.shape[1]
        floor = 10 * _MIN_NOVELTY * self.squares.max(axis=(0, 2), keepdims=True)
        usable = self.allowed & (self.unexplained > floor)
        gains = dots[..., 0] ** 2 / np.where(usable, self.unexplained, np.inf)
        best: Any = np.unravel_index(gains.argmax(), gains.shape)
        side, column, knot = best
        hinge = Hinge(int(column), float(self.candidates.knots[column, knot]), (1.0, -1.0)[side])
        return gains[best], self.term, hinge


def _evaluate(terms: list[Term], rows: Floats) -> Floats:
    basis = np.ones((len(rows), len(terms)))
    for index, term in enumerate(terms):
        for column, knot, slope in term:
            basis[:, index] *= np.maximum(0, slope * (rows[:, column] - knot))
    return basis


def _prune(basis: Floats, target: Floats, knot_cost: int) -> list[int]:
    """The backward pass: drop the least useful term, again and again, and keep the best set."""
    basis = basis / np.linalg.norm(basis, axis=0)
    gram, dots = basis.T @ basis, basis.T @ target
    kept, best, best_score = list(range(len(gram))), [0], np.inf
    while True:
        inverse = np.linalg.pinv(gram[np.ix_(kept, kept)], hermitian=True)
        weights = inverse @ dots[kept]
        error = np.sum((target - basis[:, kept] @ weights) ** 2)
        freedom = len(target) - len(kept) - knot_cost * (len(kept) - 1) / 2
        if freedom > 0 and error / freedom**2 <= best_score:
            best, best_score = kept.copy(), error / freedom**2
        if len(kept) == 1:
            return best
        del kept[1 + int(np.argmin((weights**2 / np.diag(inverse))[1:]))]  # never the constant
