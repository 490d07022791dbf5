"""How an exporter recognises an estimator, and how it refuses one."""

from typing import Any


class NotCompilableError(ValueError):
    """The compiled predictor can't express an estimator."""


def refusal(estimator: Any, reason: str | None = None) -> NotCompilableError:
    reason = reason or "it is not a tree, a forest, boosted trees, or a linear or spline model"
    name = type(estimator).__name__
    return NotCompilableError(f"the compiled predictor can't express {name}: {reason}")


def predicts_as(estimator: Any, *classes: Any) -> bool:
    """Whether `estimator` has the very `predict` of one of `classes`, and not one of its own."""
    return any(getattr(type(estimator), "predict", None) is known.predict for known in classes)
