"""Where output goes: stdout, a device or pipe, or a file that appears whole or not at all."""

from __future__ import annotations

import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import IO

from fastsim._storage import atomic_write
from fastsim.cli.tables._options import FileError
from fastsim.cli.tables._paths import STDIN

STDOUT = "-"


def is_plain_file(path: str) -> bool:
    """True if writing to `path` makes or replaces a regular file."""
    if path == STDOUT or os.path.abspath(path).startswith(("/dev/std", "/dev/fd/")):
        return False
    return os.path.isfile(path) or not os.path.exists(path)


def check_destination(path: str, protected: Iterable[str]) -> None:
    """Refuses a place that can't be written, or is one of the `protected` files by any name."""
    if path != STDOUT:
        if os.path.isdir(path) or path.endswith(os.sep) or not path:
            raise FileError(f"{path or '.'}: this is a folder; name a file to write")
        if not os.path.isdir(folder := os.path.dirname(path) or "."):
            raise FileError(f"{path}: there is no folder {folder}")
    target = _identity(1 if path == STDOUT else path)
    for other in protected:
        is_same = target and target == _identity(0 if other == STDIN else other)
        if is_same or (path != STDOUT and os.path.realpath(path) == os.path.realpath(other)):
            name = "stdout" if path == STDOUT else path
            raise FileError(f"{name}: writing there would replace a file in use; name another")


def _identity(file: str | int) -> tuple[int, int] | None:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _buffered_stdout() -> AbstractContextManager[IO[bytes]]:
    """Under `python -u` stdout is raw, and a raw write may take only part of what it is given."""
    if isinstance(sys.stdout.buffer, io.RawIOBase):
        return open(sys.stdout.fileno(), "wb", closefd=False)
    return nullcontext(sys.stdout.buffer)


@contextmanager
def open_destination(path: str) -> Iterator[IO[bytes]]:
    with naming_errors(path):
        if path == STDOUT:
            with _buffered_stdout() as file:
                yield file
                file.flush()
        elif is_plain_file(path):
            with atomic_write(path) as file:
                yield file
        else:
            with open(path, "ab") as file:
                yield file


@contextmanager
def naming_errors(path: str) -> Iterator[None]:
    """A failed write, unlike a failed open, does not say which file it was."""
    try:
        yield
    except OSError as error:
        if error.errno and error.filename is None:
            error.filename = "stdout" if path == STDOUT else path
        raise
