"""The bytes of one input, decompressed, in chunks of bounded size."""

from __future__ import annotations

import io
import os
import select
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, Any

import pyarrow as pa

from fastsim.cli.tables._options import FileError
from fastsim.cli.tables._paths import STDIN

CHUNK_BYTES = 2 << 20
_PIPE_PATIENCE_SECONDS = 0.5
_MAGIC_BYTES = 8
_COMPRESSION_OF_MAGIC = {b"\x1f\x8b": "gzip", b"\x28\xb5\x2f\xfd": "zstd"}


class _Peeked(io.RawIOBase):
    """A stream whose first bytes can be looked at before it is read, even if it is a pipe."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self.start = b""
        while len(self.start) < _MAGIC_BYTES and (
            more := stream.read(_MAGIC_BYTES - len(self.start))
        ):
            self.start += more
        self._unread = self.start

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if not self._unread:
            return bytes(self._stream.read(size))
        data, self._unread = self._unread[:size], self._unread[size:]
        return data


class Stream:
    """Compression is known from the first bytes, whatever the file is called."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.name = "stdin" if path == STDIN else path
        with ExitStack() as stack:
            target = sys.stdin.fileno() if path == STDIN else path
            self._file = stack.enter_context(open(target, "rb", 0, closefd=path != STDIN))
            self._is_regular = stat.S_ISREG(os.fstat(self._file.fileno()).st_mode)
            self._bytes = _Peeked(self._file)
            self._compression = next(
                (c for m, c in _COMPRESSION_OF_MAGIC.items() if self.start.startswith(m)), None
            )
            if self._compression:
                packed = pa.PythonFile(self._bytes, "r")
                try:
                    self._bytes = _Peeked(pa.CompressedInputStream(packed, self._compression))
                except OSError as error:
                    raise self._unreadable(error) from None
            self._open_files = stack.pop_all()

    @property
    def start(self) -> bytes:
        return self._bytes.start

    def fraction_read(self) -> float:
        size = os.fstat(self._file.fileno()).st_size if self._is_regular else 0
        return self._file.tell() / size if size else 0.0

    def chunks(self) -> Iterator[bytes]:
        try:
            while chunk := self._read_chunk():
                yield chunk
        except OSError as error:
            raise self._unreadable(error) from None

    def _read_chunk(self) -> bytes:
        """A full chunk, or what a slow pipe has sent so far, so that its rows don't wait."""
        can_wait = not (self._is_regular or self._compression) and os.name == "posix"
        parts = [self._bytes.read(CHUNK_BYTES)]
        size, deadline = len(parts[0]), time.monotonic() + _PIPE_PATIENCE_SECONDS
        while parts[-1] and size < CHUNK_BYTES:
            patience = max(deadline - time.monotonic(), 0.0)
            if can_wait and not select.select([self._file], [], [], patience)[0]:
                break
            parts.append(self._bytes.read(CHUNK_BYTES - size))
            size += len(parts[-1])
        return b"".join(parts)

    def seekable_file(self) -> IO[bytes]:
        """Parquet and xlsx are read from the end, so a pipe is first copied to disk."""
        if self._is_regular and not self._compression:
            self._file.seek(0)
            return self._file
        copy = self._open_files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(self._bytes, copy)
        copy.seek(0)
        return copy

    def _unreadable(self, error: OSError) -> FileError:
        what = f"damaged or cut-off {self._compression} data" if self._compression else "can't read"
        return FileError(f"{self.name}: {what} ({error})")

    def close(self) -> None:
        self._open_files.close()
