"""The errors that fastsim raises."""

from typing import Any

# Keyed by TextStatus and Side in csrc/.
_REASONS = {
    2: "is over the limit of {limit:,} characters",
    3: "is over the limit of {limit:,} tokens",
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


class LanguageWarning(UserWarning):
    """A model was given text in a language that it can't read."""


class TrainingWarning(UserWarning):
    """Training did worse than the starting model on held-out labels, or had too few to tell."""


def refusal(status: int, position: int, side: int, limit: int) -> TextError:
    """The error for the core's TextRefused."""
    return TextError(_REASONS[status].format(limit=limit), position, _SIDES[side])
