"""The bytes of one input, decompressed, in chunks of bounded size."""

from __future__ import annotations

import io
import os
import re
import select
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from typing import IO, Any

STDIN = "-"
CHUNK_BYTES = 2 << 20
_PIPE_PATIENCE_SECONDS = 0.5
_MAGIC_BYTES = 8
_COMPRESSIONS = {
    rb"\x1f\x8b": "gzip",
    rb"BZh[1-9](1AY&|\x17rE8)": "bz2",
    rb"\xfd7zXZ\0": "xz",
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": "zstd",
}
_NOT_READ = {
    rb"(?s).{257}ustar( {2})?\0": "a tar archive; unpack it first",
    rb"7z\xbc\xaf|Rar!\x1a": "an archive; unpack it first",
    rb"\x04\x22\x4d\x18": "compressed with lz4; unpack it first",
    rb"SQLite format 3\0": "an SQLite database; export the table as CSV",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Excel file; save it as plain xlsx",
    rb"FEA1\0": "a Feather file of version 1; save it again, or as Parquet",
    rb"Obj\x01|ORC[\0-\x08\n][\0-\x08]": "an Avro or ORC file; save it as Parquet",
    rb"\x93NUMPY": "a NumPy array, not text",
    rb"%PDF-": "a PDF, not a table",
}


class FileError(ValueError):
    """A file can't be read or written as asked. The message is one line and names the place."""


class ChunkFile(io.RawIOBase):
    """Chunks as a file, for the libraries that want one."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._unread = filter(None, chunks), memoryview(b"")
        self.bytes_read = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        unread = self._unread or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(unread))
        buffer[:size], self._unread = unread[:size], unread[size:]
        self.bytes_read += size
        return size


class Stream(ExitStack):
    """`chunks` can be read once, and `start` shows the first. The file's name plays no part."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self.path, self.name = path, "stdin" if path == STDIN else path
        target = sys.stdin.fileno() if path == STDIN else path
        self._file = self.enter_context(open(target, "rb", 0, closefd=path != STDIN))  # noqa: SIM115
        self._is_seekable = self._is_regular = stat.S_ISREG(os.fstat(self._file.fileno()).st_mode)
        self._packed: ChunkFile | None = None
        try:
            self._begin(self._raw_chunks())
            if compression := self.match(_COMPRESSIONS):
                self._is_seekable, self._packed = False, ChunkFile(self.chunks)
                self._begin(self._decompressed(self._packed, compression))
            if what := self.match(_NOT_READ):
                raise FileError(f"{self.name}: this is {what}")
        except BaseException:
            self.close()
            raise

    def _begin(self, chunks: Iterator[bytes]) -> None:
        self.start = b""
        while len(self.start) < _MAGIC_BYTES and (more := next(chunks, b"")):
            self.start += more
        self.chunks: Iterator[bytes] = chain([self.start], chunks)

    def match(self, by_magic: dict[bytes, Any]) -> Any:
        """The value of the first pattern that the file starts with, or None."""
        return next((v for magic, v in by_magic.items() if re.match(magic, self.start)), None)

    def _raw_chunks(self) -> Iterator[bytes]:
        try:
            yield from iter(self._read_chunk, b"")
        except OSError as error:
            raise FileError(f"{self.name}: can't read ({error})") from None

    def _read_chunk(self) -> bytes:
        """A full chunk, or what a slow pipe has sent so far, so that its rows don't wait."""
        parts = [self._file.read(CHUNK_BYTES)]
        size, deadline = len(parts[0]), time.monotonic() + _PIPE_PATIENCE_SECONDS
        while parts[-1] and size < CHUNK_BYTES and not self._is_regular:
            if not select.select([self._file], [], [], max(deadline - time.monotonic(), 0.0))[0]:
                break
            parts.append(self._file.read(CHUNK_BYTES - size))
            size += len(parts[-1])
        return b"".join(parts)

    def _decompressed(self, packed: ChunkFile, name: str) -> Iterator[bytes]:
        try:
            with _unpacking(packed, name) as file:
                yield from iter(lambda: file.read(CHUNK_BYTES), b"")
        except Exception as error:  # Each codec has errors of its own.
            raise FileError(f"{self.name}: damaged or cut-off {name} data ({error})") from None

    @property
    def packed_bytes(self) -> int | None:
        """How much compressed data has been used so far; None if the file is not compressed."""
        return self._packed.bytes_read if self._packed else None

    def fraction_read(self) -> float:
        size = os.fstat(self._file.fileno()).st_size if self._is_regular else 0
        return self._file.tell() / size if size else 0.0

    def seekable_file(self) -> IO[bytes]:
        """Some formats are read from the end, so a pipe is first copied to disk."""
        file: IO[bytes] = self._file
        if not self._is_seekable:
            file = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            file.writelines(self.chunks)
        file.seek(0)
        return file


def _unpacking(packed: ChunkFile, name: str) -> Any:
    """Python's bz2, lzma and zstd files end in silence at a later stream that they can't read."""
    if name == "gzip":
        from isal import igzip

        return igzip.open(io.BufferedReader(packed))
    if name == "xz":
        return io.BufferedReader(ChunkFile(_xz_chunks(packed)))
    import pyarrow

    return pyarrow.CompressedInputStream(packed, name)


def _xz_chunks(packed: ChunkFile) -> Iterator[bytes]:
    """PyArrow has no xz. Its streams may be padded with NULs."""
    import lzma

    more, rest = iter(lambda: packed.read(1 << 16), b""), b""
    while rest := rest or next(more, b""):
        if rest := rest.lstrip(b"\0"):
            stream = lzma.LZMADecompressor()
            yield stream.decompress(rest, CHUNK_BYTES)
            while not stream.eof:
                data = next(more, None) if stream.needs_input else b""
                if data is None:
                    raise EOFError("it ends inside a stream")
                yield stream.decompress(data, CHUNK_BYTES)
            rest = stream.unused_data
