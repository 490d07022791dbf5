"""Keeps what the transformers found, for a job that meets a text or a pair again."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

Key = TypeVar("Key", bound=Hashable)


class Memory:
    """Forgets everything once it holds more than `capacity` results."""

    def __init__(self, capacity: int | None) -> None:
        self._capacity = capacity
        self._known: dict[Hashable, Any] = {}

    def recall(self, keys: Sequence[Key], find: Callable[[list[Key]], Iterable[Any]]) -> list[Any]:
        """A result for each key. `find` is given the distinct keys that are new."""
        known = self._known  # another thread may replace it, but only ever adds to it
        new = [key for key in dict.fromkeys(keys) if key not in known]
        known.update(zip(new, find(new), strict=True))
        if self._capacity is not None and len(known) > self._capacity:
            self._known = {}
        return [known[key] for key in keys]
