"""Where recipes read, cache and write."""

import gzip
import os
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parent.parent
BUNDLED = ROOT / "fastsim" / "data"

Result = TypeVar("Result")


def data_dir() -> Path:
    """The public data sets: `FASTSIM_DATA`, else `../shared/data`."""
    return Path(os.environ.get("FASTSIM_DATA", ROOT.parent / "shared" / "data"))


def data_file(name: str) -> Path:
    """A file of the public data sets, which must exist."""
    path = data_dir() / name
    if not path.exists():
        raise FileNotFoundError(
            f"{path} is missing. docs/reproducing.md says where {name} comes from; "
            "FASTSIM_DATA names the folder that holds it"
        )
    return path


def data_lines(name: str) -> list[str]:
    """The lines of a plain or gzipped file of the public data sets."""
    opener = gzip.open if name.endswith(".gz") else open
    with opener(data_file(name), "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n") for line in lines if line.strip()]


def cache_dir(*parts: str) -> Path:
    """A folder for downloads and checkpoints, under `FASTSIM_RECIPE_CACHE`, else `.cache`."""
    folder = Path(os.environ.get("FASTSIM_RECIPE_CACHE", ROOT / ".cache"), *parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def made_once(path: Path, make: Callable[[], Result]) -> Result:
    """The result of `make`, kept at `path`, so that a run that was stopped goes on from it."""
    if not path.exists():
        draft = path.with_suffix(".part")
        draft.write_bytes(pickle.dumps(make()))
        draft.replace(path)
    return pickle.loads(path.read_bytes())
