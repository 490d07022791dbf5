"""Everything that a command says goes to stderr, a line at a time."""

from __future__ import annotations

import re
import sys


class UsageError(ValueError):
    """The flags make no sense, whatever the files hold. The exit status is 2."""


def say(message: str) -> None:
    """Control characters from a file must not reach the terminal, nor break the line."""
    line = "fastsim: " + printable(message)
    if "tqdm" in sys.modules:
        sys.modules["tqdm"].tqdm.write(line, file=sys.stderr)
    else:
        print(line, file=sys.stderr)


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text).strip()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def describe_error(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return f"out of memory {error}"
    return str(error)
