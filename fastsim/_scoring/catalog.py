"""Finds a model by name or by path."""

import functools
import os
from collections.abc import Mapping
from typing import Any, TypeAlias

from fastsim._engine.pipeline import NativeFunction
from fastsim._engine.word_measure import as_word_measure
from fastsim._errors import ModelFileError
from fastsim._scoring.model import Model
from fastsim._scoring.model_file import unpack_model
from fastsim._storage import BUNDLED, Container, PathLike, read_container

#: A model's name, a path, a `Model`, or a fitted `SimilarityRegressor`.
ModelLike: TypeAlias = Any

MODELS = {
    "default": "a small network that matches words and judges each match",
    "fast": "default's word matches without the network that judges them",
    "accurate": "default, with a cross-encoder for unsure pairs (needs the 'accurate' extra)",
    "multilingual": "another name for default, which reads English and 30 other languages",
    "macro": "NaCTeM 2016: 36 sentence-level features, random forest",
    "micro": "NaCTeM 2016: 49 word-alignment features, random forest",
    "hybrid": "NaCTeM 2016: Macro and Micro together",
    "saarsheff-linear": "SAARSHEFF 2016: translation metrics, linear regression",
    "saarsheff-boosted": "SAARSHEFF 2016: translation metrics, boosted trees",
    "saarsheff-xgboost": "SAARSHEFF 2016: translation metrics, XGBoost",
}


def load(
    model: PathLike = "default", *, word_measure: Any = None, encoder: PathLike | None = None
) -> Model:
    """Open a bundled model by its name, or a saved one by its path.

    `word_measure` is the function that the model was trained with, if any. `encoder` is a folder
    with the transformers of `accurate`, in place of `FASTSIM_ENCODER` or the model hub. A file
    that is damaged, or is from a newer release, raises `ModelFileError`.
    """
    if not isinstance(model, str | os.PathLike):
        raise TypeError(f"model must be a name or a path, got {type(model).__name__}")
    functions = {} if word_measure is None else {"word_measure": as_word_measure(word_measure)}
    folder = None if encoder is None else os.path.abspath(encoder)
    if model in MODELS:
        is_plain = not functions and folder is None
        return _bundled(model) if is_plain else _open(bundled_path(str(model)), functions, folder)
    if not os.path.exists(model):
        message = f"no model {os.fspath(model)!r}: expected a file or one of {', '.join(MODELS)}"
        looks_like_name = isinstance(model, str) and not {".", os.sep} & set(model)
        raise ValueError(message) if looks_like_name else FileNotFoundError(message)
    return _open(model, functions, folder)


def resolve_model(model: ModelLike) -> Model:
    """The `Model` that a `model=` argument stands for."""
    if type(model) is str and model in MODELS:
        return _bundled(model)
    if isinstance(model, Model):
        return model
    return model._as_model() if hasattr(model, "_as_model") else load(model)


def model_from_container(
    container: Container, functions: Mapping[str, NativeFunction], encoder: str | None = None
) -> Model:
    pipeline, regressor, meta, rules = unpack_model(container, functions)
    if "encoder" in container.meta:
        from fastsim._scoring.accurate.model import CascadeModel
        from fastsim._scoring.accurate.released import BlendedModel

        kind = CascadeModel if pipeline.has_matcher else BlendedModel
        return kind(pipeline, regressor, meta, container.meta["encoder"], encoder, rules)
    if encoder is not None:
        raise ValueError("an encoder was passed, but only the 'accurate' model uses one")
    return Model(pipeline, regressor, meta, rules)


def bundled_path(name: str) -> str:
    return os.path.join(BUNDLED, f"{name}.fsm")


@functools.cache
def _bundled(name: str) -> Model:
    model = _open(bundled_path(name), {})
    model._reloader = load, (name,)
    return model


def _open(
    path: PathLike, functions: Mapping[str, NativeFunction], encoder: str | None = None
) -> Model:
    container = read_container(path, "model")
    try:
        return model_from_container(container, functions, encoder)
    except ModelFileError as error:
        raise ModelFileError(f"{os.fspath(path)}: {error}") from None
