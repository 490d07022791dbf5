"""Brings a user's labels onto the scale of 0 to 5."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge

from fastsim._engine.texts import is_missing

Floats = NDArray[np.float64]
Range = tuple[float, float]

STS_RANGE = (0.0, 5.0)
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_FEWEST_IN_A_SOURCE = 10  # with fewer, its mean and spread say too little about its scale


class LabelError(ValueError):
    """A label lies outside the gold range."""

    def __init__(self, position: int, reason: str) -> None:
        super().__init__(position, reason)
        self.position, self.reason = position, reason

    def __str__(self) -> str:
        return f"gold at position {self.position} {self.reason}; set gold_range=(low, high)"


def one_per_pair(values: Any, name: str, count: int, item: str = "pair") -> NDArray[Any]:
    """`values` as a flat array, from any container."""
    array = np.asarray(values if hasattr(values, "__len__") or values is None else list(values))
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError(f"{name} must hold one value for each {item}, got shape {array.shape}")
    if len(array) != count:
        raise ValueError(f"there are {count} {item}s, but {name} has {len(array)} values")
    return array


def as_numbers(values: Any, name: str, count: int) -> Floats:
    """Finite numbers. True and False, or "yes" and "no", are 1 and 0."""
    array = one_per_pair(values, name, count)
    numbers = (
        array.astype(float) if array.dtype.kind in "biuf" else np.array([*map(_number, array)])
    )
    if len(bad := np.flatnonzero(~np.isfinite(numbers))):
        shown = array[bad[:1]].tolist()[0]
        raise ValueError(f"{name} at position {bad[0]} is {shown!r}, not a number")
    return numbers


def as_classes(values: Any, count: int) -> list[Any]:
    """Names or numbers. Spaces around a name don't make another class."""
    # Among names, NumPy would read a NaN as the name "nan".
    kept = np.array(values, object) if isinstance(values, list | tuple) else values
    classes = one_per_pair(kept, "classes", count, "text").tolist()
    classes = [value.strip() if isinstance(value, str) else value for value in classes]
    for position, value in enumerate(classes):
        if is_missing(value) or value == "":
            raise ValueError(f"the class at position {position} is missing")
    return classes


def _number(value: Any) -> float:
    try:
        word = value.strip().lower() if isinstance(value, str) else None
        return _WORDS[word] if word in _WORDS else float(value)
    except (TypeError, ValueError):
        return np.nan


def as_weights(sample_weight: Any, count: int) -> Floats | None:
    """Weights with a mean of 1, so that their unit doesn't change how much is regularised."""
    if sample_weight is None:
        return None
    weights = as_numbers(sample_weight, "sample_weight", count)
    if weights.min() < 0:
        raise ValueError(f"sample_weight at position {weights.argmin()} is negative")
    if not weights.any():
        raise ValueError("every sample_weight is zero")
    return weights / weights.mean()


def resolve_range(gold_range: Any, gold: Floats) -> Range:
    """The labels that stand for 0 and 5. Under the default, all 0 or 1 means no or yes."""
    try:
        low, high = map(float, gold_range)
    except (TypeError, ValueError):
        low = high = np.nan
    if not -np.inf < low < high < np.inf:
        raise ValueError(f"gold_range must be (low, high) with low < high, got {gold_range!r}")
    if (low, high) == STS_RANGE and np.isin(gold, (0, 1)).all():
        return 0.0, 1.0
    if (low, high) == STS_RANGE and 0 <= gold.min() < gold.max() <= 1:
        warnings.warn(
            "no gold score is above 1, on a scale of 0 to 5; if 1 means the same meaning, "
            "set the gold range to (0, 1)",
            stacklevel=4,
        )
    return low, high


def to_target(gold: Floats, gold_range: Range, rows: NDArray[Any], groups: Any) -> Floats:
    """Maps `gold_range` linearly onto 0..5, and the scales of `groups` onto one another."""
    low, high = gold_range
    target = (gold - low) * (5 / (high - low))
    inside = (low <= gold) & (gold <= high)
    if groups is not None:
        names = one_per_pair(groups, "groups", len(gold)).astype(str)
        sources = [np.flatnonzero(names == name) for name in np.unique(names)]
        sources = [s for s in sources if len(s) >= _FEWEST_IN_A_SOURCE and np.ptp(gold[s]) > 0]
        fitting = [source for source in sources if inside[source].all()]
        if len(sources) > 1 and fitting:
            spanning = [source for source in fitting if np.ptp(target[source]) > 2.5]
            target = _equate(target, rows, sources, np.concatenate(spanning or fitting))
            inside[np.concatenate(sources)] = True
    if not inside.all():
        position = int(inside.argmin())
        span = f"the labels run from {gold.min():g} to {gold.max():g}"
        raise LabelError(position, f"is {gold[position]:g}, outside {low:g} to {high:g} ({span})")
    return target


def _equate(
    target: Floats, rows: NDArray[Any], sources: list[NDArray[np.intp]], anchor: NDArray[np.intp]
) -> Floats:
    """Shifts and scales each source so that similar pairs get equal labels in all of them.

    A source may score high because its judges were lenient or because its pairs are close. To
    tell which, a linear model learns how labels follow the features *within* sources, and each
    source takes the mean and spread of that model's scores. The pairs at `anchor` set the unit.
    """
    scaled = (rows - rows.mean(axis=0, dtype=float)) / np.maximum(rows.std(axis=0), 1e-6)
    within = np.concatenate([scaled[source] - scaled[source].mean(axis=0) for source in sources])
    labels = np.concatenate([_standardised(target[source]) for source in sources])
    common = Ridge(alpha=0.05 * len(labels)).fit(within, labels).predict(scaled)
    equated = np.zeros_like(target)
    for source in sources:
        spread = max(common[source].std(), 1e-6)
        equated[source] = common[source].mean() + spread * _standardised(target[source])
    equated = (equated - equated[anchor].mean()) / equated[anchor].std()
    result, moved = target.copy(), np.concatenate(sources)
    result[moved] = target[anchor].mean() + target[anchor].std() * equated[moved]
    return result


def _standardised(values: Floats) -> Floats:
    return (values - values.mean()) / values.std()
