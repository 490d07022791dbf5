"""Keeps each stage's result, so that a run that was stopped goes on where it was."""

from collections.abc import Callable
from typing import TypeVar

from recipes.paths import cache_dir, made_once

T = TypeVar("T")


def stage(name: str, make: Callable[[], T]) -> T:
    return made_once(cache_dir("multilingual") / f"{name}.pickle", make)
