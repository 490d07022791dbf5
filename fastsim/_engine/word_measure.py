"""A user's own word measure, for the aligner of the Micro features."""

import functools
from collections.abc import Callable
from typing import Any

from fastsim._extras import require

WordFunction = Callable[[str, str], float]


class WordMeasure:
    """A function of two words, compiled by Numba and called from the native aligner.

    `function(a, b)` gets a lower-cased word of each text as `str`. What it returns, clipped to
    -5..5, is added to the words' similarity, which runs from about 0 to 5; pairs under 1 are not
    aligned. It is called from many threads, and must not keep the strings.

    A saved model holds only `name` (by default the function's), so pass the measure again to
    `fastsim.load(path, word_measure=...)`.
    """

    def __init__(self, function: WordFunction, *, name: str | None = None) -> None:
        if not callable(function) or not hasattr(
            getattr(function, "py_func", function), "__code__"
        ):
            raise TypeError(f"expected a function of two words, got {type(function).__name__}")
        if not isinstance(name, str | None):
            raise TypeError(f"name must be a str, got {type(name).__name__}")
        require("numba", extra="numba")
        from fastsim._engine.numba_measure import as_dispatcher, compile_measure

        self.name: str = name or function.__name__
        self._function = as_dispatcher(function)
        self._native = compile_measure(self._function)

    @property
    def _address(self) -> int:
        """Where the compiled loop over all word pairs starts."""
        return int(self._native.address)

    def __call__(self, a: str, b: str) -> float:
        return float(self._function(a, b))

    def __reduce__(self) -> tuple[Any, ...]:
        # Numba pickles a function with its code, so one from a notebook reaches worker processes.
        return functools.partial(WordMeasure, name=self.name), (self._function,)

    def __deepcopy__(self, memo: object) -> "WordMeasure":
        return self

    def __repr__(self) -> str:
        return f"<fastsim.WordMeasure {self.name!r}>"


def as_word_measure(measure: WordMeasure | WordFunction) -> WordMeasure:
    return measure if isinstance(measure, WordMeasure) else WordMeasure(measure)
