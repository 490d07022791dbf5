"""Turns a file's bytes into UTF-8. What can't be decoded stays invalid, and fails its row."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from fastsim.cli.tables._options import FileError

_ENCODING_OF_MARK = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_NOT_WINDOWS_1252 = re.compile(
    rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}"  # UTF-8
    rb"|[\xc2\xc3](?![A-Za-z ])|\xe2[\x80-\x84]|\xf0\x9f"  # UTF-8 that was cut short
    rb"|[\x81\x8d\x8f\x90\x9d\xfe\xff]|[\xc0-\xff]{4}"  # undefined, junk, or another script
    rb"|[a-z][\xc0-\xd6\xd8-\xde\x8a\x8c\x8e\x9f]|[a-z][\x82-\x84\x86-\x89][a-z]"  # Mac, DOS
)
_KEEP_INVALID = "fastsim-keep-invalid"
codecs.register_error(_KEEP_INVALID, lambda error: ("\udcff", error.end))  # type: ignore[attr-defined]


class Decoder:
    """Follows `encoding`, else a byte-order mark, else the first text that is not ASCII."""

    def __init__(self, name: str, encoding: str | None, notes: list[str]) -> None:
        self._name, self._notes = name, notes
        self._encoding = encoding and codecs.lookup(encoding).name
        self._guessed_windows = False

    def transcode(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """The chunks in an encoding where line breaks are single bytes, with no byte-order mark."""
        first = next(chunks, b"")
        marked = next((e for m, e in _ENCODING_OF_MARK.items() if first.startswith(m)), None)
        if not self._encoding and (found := marked or _unmarked_utf16(first)):
            self._encoding = found
            if found != "utf-8":
                self._notes.append(f"{self._name}: read as {found.upper()}")
        if self._encoding == "utf-16" and not marked:
            self._encoding = _unmarked_utf16(first) or "utf-16-le"
        chunks = chain([first], chunks)
        if self._encoding not in (None, "utf-8"):
            chunks = self._decoded(chunks)
        yield next(chunks).removeprefix(codecs.BOM_UTF8)
        yield from chunks

    def _decoded(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        decoder = codecs.getincrementaldecoder(str(self._encoding))(_KEEP_INVALID)
        try:
            for chunk in chunks:
                yield decoder.decode(chunk).encode("utf-8", "surrogatepass")
            yield decoder.decode(b"", final=True).encode("utf-8", "surrogatepass")
        except UnicodeError as error:
            raise FileError(f"{self._name}: {error}; check --encoding") from None

    def settle(self, block: bytes, first_line: int) -> bytes:
        """Whole lines as UTF-8. A file may be plain ASCII for a long time before it shows more."""
        if self._encoding or block.isascii():
            return block
        doubt = _NOT_WINDOWS_1252.search(block)
        if doubt and self._guessed_windows:
            line = first_line + block.count(b"\n", 0, doubt.start())
            raise FileError(
                f"{self._name}, line {line}: earlier lines are Windows-1252, but this one seems "
                "not to be; name the file's encoding with --encoding"
            )
        if doubt:
            self._encoding = "utf-8"
            return block
        if not self._guessed_windows:
            self._guessed_windows = True
            self._notes.append(f"{self._name}: not UTF-8, read as Windows-1252 (see --encoding)")
        return block.decode("cp1252").encode()

    @property
    def complaint(self) -> str:
        name = str(self._encoding).upper()
        return f"not valid {name} (if the file is in another encoding, name it with --encoding)"


def _unmarked_utf16(start: bytes) -> str | None:
    """In UTF-16, Latin text has a zero in every other byte."""
    even, odd = start[0:512:2], start[1:512:2]
    for encoding, high, low in (("utf-16-le", odd, even), ("utf-16-be", even, odd)):
        if len(high) > 1 and high.count(0) > 0.6 * len(high) and low.count(0) < 0.1 * len(low):
            return encoding
    return None
