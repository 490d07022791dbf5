"""Linear, hinge and spline models, as a sum of terms over the unscaled columns."""

import warnings
from dataclasses import dataclass, field
from math import factorial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.interpolate import BSpline
from sklearn import linear_model
from sklearn.preprocessing import (
    MaxAbsScaler,
    MinMaxScaler,
    RobustScaler,
    SplineTransformer,
    StandardScaler,
)
from sklearn.svm import LinearSVR

from fastsim._storage import Resource
from fastsim.predictor._export.errors import predicts_as, refusal
from fastsim.predictor._mars import Hinge, MarsRegressor

_PIECE_TERMS = 4  # up to cubic
# Others share the `predict` of these, `rows @ coef_ + intercept_`: Lasso, Huber and so on.
_LINEAR = (
    linear_model.ARDRegression,
    linear_model.BayesianRidge,
    linear_model.ElasticNet,
    linear_model.LinearRegression,
    linear_model.Ridge,
    linear_model.RidgeCV,
    linear_model.SGDRegressor,
    LinearSVR,
)


@dataclass(frozen=True)
class Spline:
    """A piecewise polynomial of one column. A piece runs from its origin to the next one's;
    the first also covers all below. Coefficients are of rising powers of x - origin."""

    column: int
    origins: NDArray[np.float64]
    coefficients: NDArray[np.float64]  # pieces x 4


@dataclass(frozen=True)
class Additive:
    """intercept + weights . row + weighted products of hinges + splines."""

    intercept: float
    weights: NDArray[np.float64]
    products: list[tuple[float, tuple[Hinge, ...]]] = field(default_factory=list)
    splines: list[Spline] = field(default_factory=list)

    def to_resource(self) -> Resource:
        hinges = [hinge for _, factors in self.products for hinge in factors]
        splines = self.splines
        arrays: dict[str, Any] = {
            "intercept": np.array([self.intercept], np.float64),
            "weights": np.asarray(self.weights, np.float64),
            "product_weights": np.array([weight for weight, _ in self.products], np.float64),
            "product_offsets": _offsets([len(factors) for _, factors in self.products]),
            "hinge_columns": np.array([hinge.column for hinge in hinges], np.uint32),
            "hinge_knots": np.array([hinge.knot for hinge in hinges], np.float64),
            "hinge_slopes": np.array([hinge.slope for hinge in hinges], np.float64),
            "spline_columns": np.array([spline.column for spline in splines], np.uint32),
            "spline_offsets": _offsets([len(spline.origins) for spline in splines]),
            "piece_origins": np.concatenate([[], *(spline.origins for spline in splines)]),
            "piece_coefficients": np.concatenate([[], *(s.coefficients.ravel() for s in splines)]),
        }
        return Resource("additive", arrays)


@dataclass
class _Inputs:
    """What the estimator sees: its input i is `row[columns[i]] * scales[i] + shifts[i]`."""

    columns: NDArray[np.intp]
    scales: NDArray[np.float64]
    shifts: NDArray[np.float64]

    def apply(self, scaler: Any) -> None:
        if type(scaler) is StandardScaler:
            scale = 1 / scaler.scale_ if scaler.with_std else 1.0
            shift = -scaler.mean_ * scale if scaler.with_mean else 0.0
        elif type(scaler) is RobustScaler:
            scale = 1 / scaler.scale_ if scaler.with_scaling else 1.0
            shift = -scaler.center_ * scale if scaler.with_centering else 0.0
        elif type(scaler) is MaxAbsScaler and not getattr(scaler, "clip", False):
            scale, shift = 1 / scaler.scale_, 0.0
        elif type(scaler) is MinMaxScaler and not scaler.clip:
            scale, shift = scaler.scale_, scaler.min_
        else:
            raise refusal(scaler, "a pipeline may hold selectors, then scalers, then splines")
        self.scales, self.shifts = self.scales * scale, self.shifts * scale + shift

    def hinge(self, seen: Hinge) -> Hinge:
        scale, shift = self.scales[seen.column], self.shifts[seen.column]
        return Hinge(self.columns[seen.column], (seen.knot - shift) / scale, seen.slope * scale)

    def spline(self, seen: Spline) -> Spline:
        scale, shift = self.scales[seen.column], self.shifts[seen.column]
        coefficients = seen.coefficients * scale ** np.arange(_PIECE_TERMS)
        return Spline(self.columns[seen.column], (seen.origins - shift) / scale, coefficients)


def export_additive(
    transformers: list[Any], regressor: Any, columns: NDArray[np.intp], width: int
) -> Resource:
    """Scalers, then either MARS or a linear model, which may stand on a spline basis."""
    is_mars = predicts_as(regressor, MarsRegressor)
    if not is_mars and not predicts_as(regressor, *_LINEAR):
        raise refusal(regressor)
    table = _dense(regressor.coef_)
    if np.size(regressor.intercept_) != 1 or table.size != table.shape[-1]:
        raise refusal(regressor, "it has several outputs")
    intercept, coefficients = np.asarray(regressor.intercept_).item(), table.ravel()

    has_basis = not is_mars and bool(transformers) and type(transformers[-1]) is SplineTransformer
    inputs = _Inputs(columns, np.ones(len(columns)), np.zeros(len(columns)))
    for scaler in transformers[:-1] if has_basis else transformers:
        inputs.apply(scaler)

    weights = np.zeros(width)
    if is_mars:
        terms = [tuple(map(inputs.hinge, term)) for term in regressor.terms_]
        products = list(zip(coefficients.tolist(), terms, strict=True))
        return Additive(intercept, weights, products=products).to_resource()
    if has_basis:
        splines = [inputs.spline(spline) for spline in _splines(transformers[-1], coefficients)]
        return Additive(intercept, weights, splines=splines).to_resource()
    weights[columns] = coefficients * inputs.scales
    return Additive(intercept + coefficients @ inputs.shifts, weights).to_resource()


def _splines(basis: SplineTransformer, coefficients: NDArray[np.float64]) -> list[Spline]:
    """Each column's weighted B-splines, summed into one piecewise polynomial."""
    # How many terms of the Taylor series at each end carry on beyond it.
    terms_outside = {"constant": 1, "linear": 2, "continue": _PIECE_TERMS}.get(basis.extrapolation)
    if terms_outside is None or not 1 <= basis.degree < _PIECE_TERMS:
        raise refusal(basis, "it needs degree 1 to 3, and neither 'periodic' nor 'error'")
    if basis.degree == 1:
        return _broken_lines(basis, coefficients)
    splines = []
    for column, weights in enumerate(coefficients.reshape(len(basis.bsplines_), -1)):
        knots, degree = basis.bsplines_[column].t, basis.degree
        if not basis.include_bias:
            weights = np.append(weights, 0.0)
        curve = BSpline.construct_fast(knots, np.ascontiguousarray(weights, np.float64), degree)
        breaks = np.unique(knots[degree:-degree])
        origins = np.append(breaks[0], breaks)
        pieces = np.zeros((len(origins), _PIECE_TERMS))
        for n in range(degree + 1):  # a higher derivative is 0, and can abort SciPy before 1.17
            pieces[:, n] = curve(origins, n) / factorial(n)
        pieces[[0, -1], terms_outside:] = 0
        splines.append(Spline(column, origins, pieces))
    return splines


def _broken_lines(basis: SplineTransformer, coefficients: NDArray[np.float64]) -> list[Spline]:
    """Splines of degree 1, through the transformer's own values at its knots and beyond them.

    scikit-learn starts their linear extrapolation at other knots than the outer ones.
    """
    knots = np.column_stack([spline.t[1:-1] for spline in basis.bsplines_]).astype(float)
    reach = np.maximum(knots[-1] - knots[0], 1)
    points = np.vstack([knots[0] - reach, knots, knots[-1] + reach])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # an array has no feature names
        terms = _dense(basis.transform(points)) * coefficients
    values = terms.reshape(*points.shape, -1).sum(axis=2)
    splines = []
    for column in range(points.shape[1]):
        x, firsts = np.unique(points[:, column], return_index=True)
        pieces = np.zeros((len(x) - 1, _PIECE_TERMS))
        pieces[:, 0] = values[firsts[:-1], column]
        pieces[:, 1] = np.diff(values[firsts, column]) / np.diff(x)
        splines.append(Spline(column, x[:-1], pieces))
    return splines


def _dense(matrix: Any) -> NDArray[np.float64]:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, float)


def _offsets(sizes: list[int]) -> NDArray[np.uint32]:
    return np.cumsum([0, *sizes]).astype(np.uint32)
