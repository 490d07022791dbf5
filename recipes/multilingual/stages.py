"""Keeps each stage's result, so that a run that was stopped goes on where it was."""

import pickle
from collections.abc import Callable
from typing import TypeVar

from recipes.paths import cache_dir

T = TypeVar("T")


def stage(name: str, make: Callable[[], T]) -> T:
    path = cache_dir("multilingual") / f"{name}.pickle"
    if path.exists():
        return pickle.loads(path.read_bytes())
    result = make()
    path.with_suffix(".unfinished").write_bytes(pickle.dumps(result))
    path.with_suffix(".unfinished").rename(path)
    return result
