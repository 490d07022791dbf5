"""Turns a file's bytes into UTF-8. What can't be decoded stays invalid, and fails its line."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, filterfalse

from fastsim._reading.stream import FileError, Stream

_UNICODE = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
_MARKED = {"\ufeff".encode(name): name for name in _UNICODE}
_ASCII = bytes(range(128)) + b"\x1b$B"  # With this escape, ISO-2022 shows that it is not ASCII.
# The library's default of 0.2 is for whole documents, and refuses a line such as "¿Qué? ¡Sí!".
_MOST_MESS = 0.5
# One Chinese character in five is, in GBK, valid UTF-8 too. This many different ones hardly are.
_TOO_MANY_FOR_CHANCE = 8
_KEEP_INVALID = "fastsim-keep-invalid"
codecs.register_error(_KEEP_INVALID, lambda error: ("\udcff", error.end))  # type: ignore[attr-defined]


class Decoded:
    """Iterate once for chunks of UTF-8. `encoding` is known from the first that is not ASCII.

    A file that is plainly UTF-8, or has a byte-order mark, is read so whatever is named.
    `may_be_utf8` says that the named encoding was taken, though UTF-8 fits too.
    `is_guess` says that the letters may be wrong: nothing tells Windows' code pages apart.
    """

    def __init__(self, stream: Stream, named: str | None = None, *, may_guess: bool = True) -> None:
        self._stream, self._may_guess, marked = stream, may_guess, stream.match(_MARKED)
        self._named, self.has_mark, self.is_guess = marked or named, bool(marked), False
        self.may_be_utf8, start = False, stream.start[:512]
        if self._named == "utf-16" or not self._named and start.count(0) > len(start) / 4:
            self._named = _likeliest(start, "utf-16-le", "utf-16-be") or named and "utf-16-le"
        self.encoding = self._named or "utf-8"

    def __iter__(self) -> Iterator[bytes]:
        chunks = self._stream.chunks
        if not self.has_mark and _ASCII.decode(self.encoding, "replace") == _ASCII.decode():
            while (block := next(chunks, b"")) and block.isascii():
                yield block
            if not block[-1:].isascii():  # It may end in the middle of a character.
                block += next(chunks, b"")
            self._settle(block)
            chunks = chain([block], chunks)
        if self.encoding != "utf-8":
            texts = codecs.iterdecode(chunks, self.encoding, _KEEP_INVALID)
            chunks = (text.encode("utf-8", "surrogatepass") for text in texts)
        try:
            yield next(chunks, b"").removeprefix(codecs.BOM_UTF8)
            yield from chunks
        except UnicodeError as error:
            raise FileError(f"{self._stream.name}: {error}; check --encoding") from None

    def _settle(self, block: bytes) -> None:
        """UTF-8 is never put to the library, which takes one stray byte in it for Windows-1252."""
        if _is_utf8(block):
            self.may_be_utf8 = _may_be_chance(block, self.encoding)
            self.encoding = self.encoding if self.may_be_utf8 else "utf-8"
        elif block and self._may_guess and not self._named:
            lines = list(filterfalse(bytes.isascii, block.splitlines(keepends=True)))
            if not any(map(_is_utf8, lines)) and _likeliest(b"".join(lines), "cp1252"):
                self.encoding, self.is_guess = "cp1252", True


def _is_utf8(data: bytes) -> bool:
    """Whether it has characters that only UTF-8 explains. The last may be cut."""
    with suppress(UnicodeDecodeError):
        return not codecs.getincrementaldecoder("utf-8")().decode(data).isascii()
    return False


def _may_be_chance(utf8: bytes, named: str) -> bool:
    """Whether these bytes could well be text in the named encoding."""
    letters = "".join(filterfalse(str.isascii, set(utf8.decode(errors="ignore"))))
    if len(letters) >= _TOO_MANY_FOR_CHANCE or codecs.lookup(named).name == "utf-8":
        return False
    with suppress(UnicodeError):
        # Chance does not give just the letters of that code page.
        if len(letters.encode(named)) == len(letters):
            return False
    with suppress(UnicodeError):
        return bool(codecs.getincrementaldecoder(named)().decode(utf8))
    return False


def _likeliest(sample: bytes, *encodings: str) -> str | None:
    from charset_normalizer import from_bytes

    match = from_bytes(sample, cp_isolation=list(encodings), threshold=_MOST_MESS).best()
    return codecs.lookup(match.encoding).name if match else None
