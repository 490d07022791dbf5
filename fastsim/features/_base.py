"""What every transformer of text pairs shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from fastsim._engine.pipeline import OnError, Pipeline, is_lenient
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import split_pairs
from fastsim.features._selection import Selection


class PairEstimator(BaseEstimator):
    """An estimator whose X is pairs of texts: an n x 2 list, array or data frame."""

    def _remember_columns(self, pairs: Any) -> None:
        self.n_features_in_ = 2
        self.__dict__.pop("feature_names_in_", None)
        if (names := _column_names(pairs)) is not None:
            self.feature_names_in_ = np.array(names, object)

    def _check_columns(self, names: list[str] | None) -> None:
        """Columns are read by position, and the papers' features tell left from right."""
        fitted = list(getattr(self, "feature_names_in_", []))
        if names and names != fitted and names[::-1] == fitted:
            raise ValueError(f"the columns are {names}, but they were {fitted} in fit")

    def _split(self, pairs: Any) -> tuple[Any, Any]:
        self._check_columns(_column_names(pairs))
        return split_pairs(pairs)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags


class PairFeatures(TransformerMixin, PairEstimator):
    """Turns pairs of texts into rows of float32 features.

    Nothing is learnt from the data, so `fit` is optional: it checks the parameters and loads
    the resources once. A pair with a missing or blank text gives a row of NaN.
    """

    workers: int | None
    on_error: OnError

    def _selection(self) -> Selection:
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None) -> "PairFeatures":
        """Load the resources. `X` is only checked for its shape."""
        if hasattr(X, "__len__"):  # an iterator is left whole for `transform`
            split_pairs(X)
        resolve_workers(self.workers)
        is_lenient(self.on_error)
        self._pipeline = self._selection().pipeline()
        self._remember_columns(X)
        return self

    def transform(self, X: Any) -> NDArray[np.float32]:
        """One row for each pair."""
        left, right = self._split(X)
        return self._ready().features(left, right, workers=self.workers, on_error=self.on_error)

    def set_params(self, **params: Any) -> "PairFeatures":
        """Change parameters. They take effect at once, with or without another `fit`."""
        if params:
            self.__dict__.pop("_pipeline", None)
        return super().set_params(**params)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The name of each column."""
        if input_features is not None:
            if len(input_features) != 2:
                raise ValueError(f"input_features should have length 2, got {len(input_features)}")
            self._check_columns(list(input_features))
        return np.array(self._ready().columns, object)

    def _ready(self) -> Pipeline:
        return getattr(self, "_pipeline", None) or self._selection().pipeline()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.transformer_tags.preserves_dtype = []
        return tags


def _column_names(pairs: Any) -> list[str] | None:
    names = list(getattr(pairs, "column_names", None) or getattr(pairs, "columns", []))
    return names if names and all(isinstance(name, str) for name in names) else None


def switch(name: str, value: Any) -> bool:
    """A parameter that is on or off."""
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, got {value!r}")
    return bool(value)
