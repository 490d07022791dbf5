"""Checkpoints between the stages of the recipe."""

import functools
from collections.abc import Callable
from typing import TypeVar

from recipes.paths import cache_dir, made_once

Result = TypeVar("Result")


def checkpointed(make: Callable[[], Result]) -> Callable[[], Result]:
    """Keeps the result in the cache under the function's name. Delete that file to remake it."""

    @functools.cache
    @functools.wraps(make)
    def kept() -> Result:
        return made_once(cache_dir("matcher") / f"{make.__name__}.pickle", make)

    return kept
