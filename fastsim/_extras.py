"""Imports of optional libraries."""

import importlib
from types import ModuleType


def require(module: str, *, extra: str) -> ModuleType:
    """Import a library that `extra` brings, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"this needs {error.name or module}, which comes with fastsim's '{extra}' extra: "
            f'run pip install ".[{extra}]" in a clone of fastsim'
        ) from None
