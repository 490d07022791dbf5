"""Lets pickles from release 0.1 find the classes that have moved since.

A pickle names each class by its module. Every module that is gone gets a stand-in in
`sys.modules`, which imports the new one when a pickle asks for a name.
"""

import functools
import importlib
import sys
from types import ModuleType
from typing import Any

# Old module: (new module, the names that a pickle may hold).
_MOVED = {
    "_accurate": ("_scoring.accurate", ""),
    "_accurate.model": ("_scoring.accurate.model", "AccurateModel"),
    "_catalog": ("_scoring.catalog", "load"),
    "_mars": ("predictor._mars", "Hinge MarsRegressor"),
    "_model": ("_scoring.model", "Model"),
    "_pipeline": ("_engine.pipeline", "Pipeline"),
    "_ragged": ("_engine.ragged", "Ragged"),
    "_regressor": ("_training", ""),
    "_regressor.adaptation": ("_training.adaptation", "Adaptation"),
    "_regressor.estimator": ("_training.estimator", "SimilarityRegressor"),
    "_regressor.gold": ("_training.gold", "LabelError"),
    "_regressor.importances": ("_training.importances", "Importance ImportanceTable"),
    "_regressor.uncompiled": ("_training.uncompiled", "UncompiledModel"),
    "_selection": ("features._selection", "Selection"),
    "_word_measure": ("_engine.word_measure", "WordMeasure"),
}


def register_old_modules() -> None:
    for old in _MOVED:
        stand_in = ModuleType(f"fastsim.{old}")
        vars(stand_in)["__getattr__"] = functools.partial(_find, old)
        sys.modules[stand_in.__name__] = stand_in


def _find(old: str, name: str) -> Any:
    new, names = _MOVED[old]
    # Tools that search `sys.modules` ask for other names, and must not set off an import.
    if name not in names.split():
        raise AttributeError(f"module 'fastsim.{old}' has no attribute {name!r}")
    return getattr(importlib.import_module(f"fastsim.{new}"), name)
