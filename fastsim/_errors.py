"""The errors that fastsim raises."""

from typing import Any

MAX_CHARACTERS = 65_536
MAX_TOKENS = 4_096

# Keyed by TextStatus and Side in csrc/.
_REASONS = {
    2: f"is over the limit of {MAX_CHARACTERS:,} characters",
    3: f"is over the limit of {MAX_TOKENS:,} tokens",
    4: "holds a lone surrogate",
    5: "is not valid UTF-8",
}
_SIDES = ("left", "right", None)


class ModelFileError(ValueError):
    """A model, resource or index file is damaged, or is from a newer release."""


class TextError(ValueError):
    """A text can't be scored. `position` counts from 0; `side` is "left", "right" or None."""

    def __init__(self, reason: str, position: int, side: str | None = None) -> None:
        super().__init__(f"the {side + ' ' if side else ''}text at position {position} {reason}")
        self.reason, self.position, self.side = reason, position, side

    def __reduce__(self) -> tuple[Any, ...]:
        return TextError, (self.reason, self.position, self.side)


class ResultTooLargeError(MemoryError, ValueError):
    """A result would not fit in memory, and no work was started."""


def refusal(status: int, position: int, side: int) -> TextError:
    """The error for the core's TextRefused."""
    return TextError(_REASONS[status], position, _SIDES[side])
