"""The one line reader of resource files: every error names the file and the line."""

import io
import os
from collections.abc import Callable, Iterator
from typing import TypeVar

from fastsim._reading.encoding import Decoded
from fastsim._reading.stream import ChunkFile, Stream
from fastsim._storage import PathLike

T = TypeVar("T")

_MAX_LINE = 1 << 28  # characters


def line_error(path: PathLike, number: int, problem: object) -> ValueError:
    return ValueError(f"{os.fspath(path)}, line {number}: {problem}")


def read_lines(path: PathLike, *, keep_invalid: bool = False) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, without its line break, and its number from 1.

    With `keep_invalid`, bytes that can't be decoded come as lone surrogates.
    """
    with Stream(os.fspath(path)) as stream:
        if stream.start.startswith(b"PK\x03\x04"):
            raise ValueError(f"{stream.name}: this is a zip archive; unpack it first")
        # A guess at another encoding could put wrong letters into a resource.
        decoded = Decoded(stream, may_guess=False)
        file = io.BufferedReader(ChunkFile(iter(decoded)))
        text = io.TextIOWrapper(file, "utf-8", "surrogateescape")
        for number, line in enumerate(iter(lambda: text.readline(_MAX_LINE), ""), 1):
            if len(line) == _MAX_LINE:
                raise line_error(path, number, f"is over {_MAX_LINE:,} characters long")
            if "\0" in line:
                raise line_error(path, number, "holds binary data, not text")
            if not (keep_invalid or line.isascii() or is_valid(line)):
                raise line_error(path, number, "is not UTF-8 text; save the file as UTF-8")
            if not line.isspace():
                yield number, line.removesuffix("\n")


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


def is_valid(line: str) -> bool:
    try:
        line.encode()
    except UnicodeEncodeError:
        return False
    return True
