"""A model and its options, in a form that travels to other processes."""

import functools
import pickle
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import OnError, is_lenient
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import Texts, as_batch
from fastsim._errors import TextError
from fastsim._scoring.catalog import ModelLike, resolve_model
from fastsim._scoring.model import Model


class SentModel:
    """A bundled model travels as its name and any other whole, so workers need no shared disk."""

    def __init__(self, model: ModelLike) -> None:
        self._model: Model | None = resolve_model(model)
        self._signature, self._pickled = self._model.signature, b""

    def __call__(self) -> Model:
        if self._model is None:
            self._model = _load_once(self._pickled, self._signature)
        return self._model

    def __getstate__(self) -> dict[str, Any]:
        self._pickled = self._pickled or pickle.dumps(self._model)
        return vars(self) | {"_model": None}


class Scorer:
    def __init__(self, model: ModelLike, workers: int, on_error: OnError) -> None:
        resolve_workers(workers)
        is_lenient(on_error)
        self._model, self._workers, self._on_error = SentModel(model), workers, on_error

    def __call__(self, left: Texts, right: Texts) -> NDArray[np.float32]:
        sides = as_batch(left, "left"), as_batch(right, "right")
        try:
            return self._model().score(*sides, workers=self._workers, on_error=self._on_error)
        except TextError as error:
            # A position within some batch would not lead the user to the row.
            text = (sides[0] if error.side == "left" else sides[1])[error.position] or ""
            reason = f"of its batch, {text[:40]!a}, {error.reason}; on_error='nan' goes on"
            raise TextError(reason, error.position, error.side) from None


@functools.lru_cache(maxsize=4)
def _load_once(pickled: bytes, signature: str) -> Model:
    """A worker unpickles its function anew for each task, but builds the model only once."""
    model: Model = pickle.loads(pickled)
    # A signature starts with the release. The rest decides the scores, in every release.
    if model.signature.partition("|")[2] != signature.partition("|")[2]:
        raise RuntimeError(
            f"this worker has {model.signature} and the job was made with {signature}; "
            "install the same release of fastsim everywhere"
        )
    return model
