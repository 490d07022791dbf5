"""Turns a file's bytes into UTF-8. What can't be decoded stays invalid, and fails its line."""

from __future__ import annotations

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, filterfalse

from fastsim._reading.stream import FileError, Stream

_ENCODING_OF_MARK = {
    rb"\xff\xfe\0\0|\0\0\xfe\xff": "utf-32",
    rb"\xff\xfe|\xfe\xff": "utf-16",
    rb"\xef\xbb\xbf": "utf-8",
}
# The library's default of 0.2 is for whole documents, and refuses a line such as "¿Qué? ¡Sí!".
_MOST_MESS = 0.5
_KEEP_INVALID = "fastsim-keep-invalid"
codecs.register_error(_KEEP_INVALID, lambda error: ("\udcff", error.end))  # type: ignore[attr-defined]


def as_utf8(
    stream: Stream, encoding: str | None = None, found: Callable[[str], None] = lambda name: None
) -> Iterator[bytes]:
    """Follows `encoding`, else a byte-order mark, else the first block that is not ASCII."""
    chunks, start = stream.chunks, stream.start[:512]
    marked = stream.match(_ENCODING_OF_MARK)
    if not marked and (encoding == "utf-16" or not encoding and start.count(0) > len(start) / 4):
        encoding = _likeliest(start, "utf-16-le", "utf-16-be") or (encoding and "utf-16-le")
    encoding = encoding or marked
    while not encoding and (block := next(chunks, b"")):
        if block.isascii():
            yield block
            continue
        if not block[-1:].isascii():  # It may end in the middle of a character.
            block += next(chunks, b"")
        encoding, chunks = _encoding_of(block), chain([block], chunks)
    found(encoding := encoding or "utf-8")
    if encoding != "utf-8":
        texts = codecs.iterdecode(chunks, encoding, _KEEP_INVALID)
        chunks = (text.encode("utf-8", "surrogatepass") for text in texts)
    try:
        yield next(chunks, b"").removeprefix(codecs.BOM_UTF8)
        yield from chunks
    except UnicodeError as error:
        raise FileError(f"{stream.name}: {error}; check --encoding") from None


def _encoding_of(block: bytes) -> str:
    """UTF-8 is never put to the library, which takes one stray byte in it for Windows-1252."""
    lines = []
    for line in filterfalse(bytes.isascii, io.BytesIO(block.replace(b"\r", b"\n"))):
        with suppress(UnicodeDecodeError):  # The last line may be cut inside a character.
            if not codecs.getincrementaldecoder("utf-8")().decode(line).isascii():
                return "utf-8"
        lines.append(line)
    return _likeliest(b"".join(lines), "cp1252") or "utf-8"


def _likeliest(sample: bytes, *encodings: str) -> str | None:
    from charset_normalizer import from_bytes

    match = from_bytes(sample, cp_isolation=list(encodings), threshold=_MOST_MESS).best()
    return codecs.lookup(match.encoding).name if match else None
