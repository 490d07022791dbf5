"""Where recipes read, cache and write."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUNDLED = ROOT / "fastsim" / "data"


def data_dir() -> Path:
    """The public data sets: `FASTSIM_DATA`, else `../shared/data`."""
    return Path(os.environ.get("FASTSIM_DATA", ROOT.parent / "shared" / "data"))


def cache_dir(*parts: str) -> Path:
    """A folder for downloads and checkpoints, under `FASTSIM_RECIPE_CACHE`, else `.cache`."""
    folder = Path(os.environ.get("FASTSIM_RECIPE_CACHE", ROOT / ".cache"), *parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder
