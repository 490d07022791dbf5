"""How close two texts are in meaning, from 0 to 5, for millions of pairs on ordinary CPUs."""

import importlib
from typing import TYPE_CHECKING, Any

from fastsim._errors import LanguageWarning, ModelFileError, TextError, TrainingWarning
from fastsim._scoring.api import cdist, embed, iter_scores, same, score, score_indexed
from fastsim._scoring.catalog import load
from fastsim._scoring.coverage import coverage
from fastsim._scoring.model import Model
from fastsim._version import __version__

if TYPE_CHECKING:
    from fastsim import features, integrations, kernels, metrics, predictor, resources
    from fastsim._engine.word_measure import WordMeasure
    from fastsim._explain import Explanation, explain
    from fastsim._leaks import find_contained, find_leaks
    from fastsim._linking import Linker, link
    from fastsim._retrieval import retrieve
    from fastsim._search import (
        Index,
        cluster,
        duplicate_groups,
        near_duplicates,
        top_k,
    )
    from fastsim._training import SimilarityRegressor

# Imported on first use, so that scoring loads only NumPy and the extension.
_LAZY = {
    "Index": "fastsim._search",
    "cluster": "fastsim._search",
    "duplicate_groups": "fastsim._search",
    "near_duplicates": "fastsim._search",
    "top_k": "fastsim._search",
    "find_contained": "fastsim._leaks",
    "find_leaks": "fastsim._leaks",
    "Linker": "fastsim._linking",
    "link": "fastsim._linking",
    "retrieve": "fastsim._retrieval",
    "Explanation": "fastsim._explain",
    "explain": "fastsim._explain",
    "SimilarityRegressor": "fastsim._training",
    "WordMeasure": "fastsim._engine.word_measure",
    "features": "fastsim.features",
    "integrations": "fastsim.integrations",
    "kernels": "fastsim.kernels",
    "metrics": "fastsim.metrics",
    "resources": "fastsim.resources",
    "predictor": "fastsim.predictor",
}

__all__ = [
    "Explanation",
    "Index",
    "LanguageWarning",
    "Linker",
    "Model",
    "ModelFileError",
    "SimilarityRegressor",
    "TextError",
    "TrainingWarning",
    "WordMeasure",
    "__version__",
    "cdist",
    "cluster",
    "coverage",
    "duplicate_groups",
    "embed",
    "explain",
    "features",
    "find_contained",
    "find_leaks",
    "integrations",
    "iter_scores",
    "kernels",
    "link",
    "load",
    "metrics",
    "near_duplicates",
    "predictor",
    "resources",
    "retrieve",
    "same",
    "score",
    "score_indexed",
    "top_k",
]


def _import_lazily(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'fastsim' has no attribute {name!r}")
    module = importlib.import_module(_LAZY[name])
    globals()[name] = module if _LAZY[name] == f"fastsim.{name}" else getattr(module, name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # or a checker would accept any misspelt name
    __getattr__ = _import_lazily
