"""What `--resume` goes on from: the scores so far, in a hidden file beside the output.

A resumed run reads the input and writes the output from the start, but takes its scores from here
for as long as they last. So every format resumes, Parquet and gzip too, to the same bytes as an
unbroken run. The file holds the name of the unfinished output, a line of JSON that describes the
run, and then one frame for each batch.
"""

from __future__ import annotations

import errno
import fcntl
import json
import os
import re
import struct
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim.cli.tables._arrays import joined_bytes
from fastsim.cli.tables._batch import MAX_BATCH_ROWS, Batch
from fastsim.cli.tables._options import FileError

_FRAME = struct.Struct("<III")  # Rows, checksum of their texts, checksum of the frame.
_NAME_BYTES = 64
_START_AGAIN = "run without --resume to start again"


class ResumeError(FileError):
    """The run to be resumed was a different one. Its journal is kept."""


def journal_path(output: str) -> str:
    folder, name = os.path.split(os.path.realpath(output))
    return os.path.join(folder, f".{name[:200]}.resume")


def describe_files(paths: list[str]) -> list[list[Any]]:
    return [[os.path.realpath(p), os.stat(p).st_size, os.stat(p).st_mtime_ns] for p in paths]


class Journal:
    """`run` maps a name for each thing that must not change ("the model") to its JSON value."""

    def __init__(self, output: str, run: Mapping[str, Any], *, resume: bool) -> None:
        self._output, self._path = output, journal_path(output)
        self.recalled_rows = 0
        try:
            Path(self._path).touch(0o600)
        except OSError as error:
            error.filename = output
            raise
        self._file = open(self._path, "r+b")  # noqa: SIM115
        try:
            self._lock()
            self._remove_unfinished_output()
            self._is_recalling = resume and self._continues(run)
            if not self._is_recalling:
                self._file.seek(0)
                self._file.truncate()
                self._file.write(b" " * _NAME_BYTES + json.dumps(run).encode() + b"\n")
        except BaseException:
            self._file.close()
            raise

    def _lock(self) -> None:
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            # Some network file systems have no locks, and that is no reason to stop.
            if error.errno in (errno.EAGAIN, errno.EACCES):
                raise FileError(f"{self._output}: another run is writing it") from None

    def _remove_unfinished_output(self) -> None:
        """A killed run could not do this itself."""
        name = self._file.read(_NAME_BYTES).decode(errors="replace").strip()
        if re.fullmatch(r"\.fastsim-\w+\.tmp", name):
            with suppress(FileNotFoundError):
                os.remove(os.path.join(os.path.dirname(self._path), name))

    def note_unfinished_output(self, path: str) -> None:
        position = self._file.tell()
        self._file.seek(0)
        self._file.write(os.path.basename(path).encode()[:_NAME_BYTES].ljust(_NAME_BYTES))
        self._file.seek(position)
        self._file.flush()

    def _continues(self, run: Mapping[str, Any]) -> bool:
        line = self._file.readline()
        try:
            earlier = dict(json.loads(line))
        except (ValueError, TypeError):
            return False
        for name, value in json.loads(json.dumps(run)).items():
            if earlier.get(name) != value:
                raise ResumeError(f"{self._output}: can't resume, {name} changed; {_START_AGAIN}")
        return line.endswith(b"\n")

    def recall(self, batch: Batch) -> NDArray[np.float32] | None:
        """The scores of the next batch, if the earlier run got that far."""
        if not self._is_recalling:
            return None
        start = self._file.tell()
        rows, texts, checksum = _FRAME.unpack(self._file.read(_FRAME.size).ljust(_FRAME.size))
        scores = self._file.read(4 * min(rows, MAX_BATCH_ROWS))
        if checksum != _frame_checksum(rows, texts, scores):  # The end, or torn by the kill.
            self._is_recalling = False
            self._file.seek(start)
            self._file.truncate()
            return None
        if (rows, texts) != (len(batch), _text_checksum(batch)):
            raise ResumeError(f"{self._output}: can't resume, the input changed; {_START_AGAIN}")
        self.recalled_rows += rows
        return np.frombuffer(scores, "<f4")

    def record(self, batch: Batch, scores: NDArray[np.float32]) -> None:
        rows, texts, data = len(batch), _text_checksum(batch), scores.astype("<f4").tobytes()
        self._file.write(_FRAME.pack(rows, texts, _frame_checksum(rows, texts, data)) + data)
        self._file.flush()

    def __enter__(self) -> Journal:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        """Bad input has to be mended, after which there is nothing to resume."""
        with suppress(OSError):
            self._file.close()
        if error is None or (isinstance(error, ValueError) and not isinstance(error, ResumeError)):
            os.remove(self._path)


def _frame_checksum(rows: int, texts: int, scores: bytes) -> int:
    return zlib.crc32(scores, zlib.crc32(_FRAME.pack(rows, texts, 0)))


def _text_checksum(batch: Batch) -> int:
    checksum = 0
    for texts in batch.texts:
        checksum = zlib.crc32(joined_bytes(texts), checksum)
    return checksum
