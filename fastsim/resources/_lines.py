"""The one line reader of resource files: every error names the file and the line."""

import bz2
import gzip
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from fastsim._storage import PathLike

T = TypeVar("T")

_MAX_LINE = 1 << 28  # characters
_DECOMPRESSORS: dict[tuple[bytes, ...], Callable[..., Any]] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d1AY" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ",): lzma.open,
}
DAMAGED_ARCHIVE = (EOFError, OSError, lzma.LZMAError, zlib.error)


def line_error(path: PathLike, number: int, problem: object) -> ValueError:
    return ValueError(f"{os.fspath(path)}, line {number}: {problem}")


@contextmanager
def open_bytes(path: PathLike) -> Iterator[Any]:
    """The file's content, decompressed if it is gzip, bzip2 or xz."""
    with open(path, "rb") as file:
        start = file.peek(8)
        if start.startswith(b"PK\x03\x04"):
            raise ValueError(f"{os.fspath(path)}: this is a zip archive; unpack it first")
        opener = next((o for magic, o in _DECOMPRESSORS.items() if start.startswith(magic)), None)
        with opener(file) if opener else file as stream:
            yield stream


def read_lines(path: PathLike, *, encoding: str = "utf-8-sig") -> Iterator[tuple[int, str]]:
    """Each line that is not blank, without its line break, and its number from 1."""
    with open_bytes(path) as stream, io.TextIOWrapper(stream, encoding, "surrogateescape") as text:
        number = 0
        try:
            for number, line in enumerate(iter(lambda: text.readline(_MAX_LINE), ""), 1):
                if len(line) == _MAX_LINE:
                    raise line_error(path, number, f"is over {_MAX_LINE:,} characters long")
                if "\0" in line or not (line.isascii() or _was_decoded(line)):
                    raise line_error(path, number, "is not UTF-8 text; save the file as UTF-8")
                if not line.isspace():
                    yield number, line.removesuffix("\n")
        except DAMAGED_ARCHIVE as error:
            raise line_error(path, number + 1, f"can't be read: {error}") from None


def parse_lines(path: PathLike, parse: Callable[[str], T | None]) -> Iterator[T]:
    """What `parse` makes of each line, less its Nones. Its errors gain the file and line."""
    for number, line in read_lines(path):
        try:
            parsed = parse(line)
        except ValueError as error:
            raise line_error(path, number, error) from None
        except IndexError:
            raise line_error(path, number, "has too few fields") from None
        if parsed is not None:
            yield parsed


def _was_decoded(line: str) -> bool:
    try:
        line.encode()
    except UnicodeEncodeError:
        return False
    return True
