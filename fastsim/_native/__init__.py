"""The Cython bindings to csrc/."""

import importlib
import os
import sys

try:
    importlib.import_module(f"{__name__}._core")
except ModuleNotFoundError as error:
    if error.name != f"{__name__}._core":
        raise
    raise ImportError(
        f"fastsim was imported from {os.path.dirname(__path__[0])}, which has no compiled core for "
        f"Python {sys.version_info.major}.{sys.version_info.minor}. Started in a clone of fastsim, "
        "Python finds that source folder before any installed copy. Start it in another folder, "
        "or compile the clone with `pip install -e .`"
    ) from None
