"""Checkpoints between the stages of the recipe."""

import functools
import pickle
from collections.abc import Callable
from typing import TypeVar

from recipes.paths import cache_dir

Result = TypeVar("Result")


def checkpointed(make: Callable[[], Result]) -> Callable[[], Result]:
    """Keeps the result in the cache under the function's name. Delete that file to remake it."""

    @functools.cache
    @functools.wraps(make)
    def kept() -> Result:
        path = cache_dir("matcher") / f"{make.__name__}.pickle"
        if not path.exists():
            draft = path.with_suffix(".part")
            draft.write_bytes(pickle.dumps(make()))
            draft.replace(path)
        return pickle.loads(path.read_bytes())

    return kept
