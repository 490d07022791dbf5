"""Cuts a text file into records that know their physical line, in bounded memory."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fastsim.cli.tables._arrays import TEXT, from_numpy, from_strings, replace_at
from fastsim.cli.tables._batch import BadRow
from fastsim.cli.tables._encoding import Decoder
from fastsim.cli.tables._options import Dialect, FileError, ReadOptions
from fastsim.cli.tables._quotes import quoted_spans
from fastsim.cli.tables._stream import Stream

MAX_RECORD_BYTES = 16 << 20
_TOO_LONG = f"no line break in {MAX_RECORD_BYTES >> 20} MB, which is the limit for a row"
_SAMPLE_BYTES = 1 << 16
_EXCERPT_BYTES = 200
_CR = ord("\r")


@dataclass(frozen=True)
class Records:
    """`texts` is valid UTF-8 without line endings; `bad` is keyed by position."""

    texts: pa.Array
    lines: NDArray[np.int64]
    bad: dict[int, BadRow]

    def __len__(self) -> int:
        return len(self.lines)

    def keep(self, wanted: NDArray[np.bool_]) -> Records:
        if wanted.all():
            return self
        renumbered = np.cumsum(wanted) - 1
        bad = {int(renumbered[at]): row for at, row in self.bad.items() if wanted[at]}
        return Records(self.texts.filter(from_numpy(wanted)), self.lines[wanted], bad)


NO_RECORDS = Records(from_strings([]), np.empty(0, np.int64), {})


class TextFile:
    """`sample` is the start of the file, for choosing how to call `records`."""

    def __init__(self, stream: Stream, options: ReadOptions, notes: list[str]) -> None:
        self._name, self._options = stream.name, options
        self._decoder = Decoder(stream.name, options.encoding, notes)
        chunks = self._decoder.transcode(stream.chunks())
        # A slow pipe's first line may be a header, which is hard to tell without a second.
        wanted = options.skip_lines + (2 if options.header is None else 1)
        start = b""
        for chunk in chunks:
            start += chunk
            if len(start) >= _SAMPLE_BYTES or start.count(b"\n") >= wanted:
                break
        self._chunks = chain([start], chunks)
        lone_returns = start.count(b"\r") - start.count(b"\r\n")
        old_mac = lone_returns > start.count(b"\n") and not start.endswith(b"\n")
        self._newline = b"\r" if old_mac else b"\n"
        wanted_part = start.split(self._newline, options.skip_lines)[-1]
        self.sample = (
            wanted_part[:_SAMPLE_BYTES].replace(self._newline, b"\n").decode("utf-8", "replace")
        )
        self.sample_is_cut = len(wanted_part) > _SAMPLE_BYTES

    def records(self, dialect: Dialect) -> Iterator[Records]:
        """Runs of records, none of them empty."""
        line, open_record, open_line = 1, b"", b""
        for chunk in chain(self._chunks, [None]):
            final = chunk is None
            if chunk is None:
                chunk = self._newline if open_line else b""
            end = chunk.rfind(self._newline) + 1
            if len(open_line) + (chunk.find(self._newline) if end else 0) > MAX_RECORD_BYTES:
                # An open quote can't have closed before this line, so its row is bad too.
                earlier, _, line = self._cut(open_record, line, dialect, final=True)
                yield from filter(len, [earlier])
                yield self._overlong(open_line, line)
                chunk, line = self._after_line_break(chunk), line + 1
                open_record, open_line, end = b"", b"", chunk.rfind(self._newline) + 1
            if not end and not final:
                open_line += chunk
                continue
            block = self._decoder.settle(b"".join([open_line, memoryview(chunk)[:end]]), line)
            open_line = chunk[end:]
            final = final or len(open_record) > MAX_RECORD_BYTES
            records, open_record, line = self._cut(open_record + block, line, dialect, final=final)
            yield from filter(len, [records])

    def _overlong(self, start: bytes, line: int) -> Records:
        if self._options.on_error == "raise":
            raise FileError(f"{self._name}, line {line}: {_TOO_LONG}")
        excerpt = start[:_EXCERPT_BYTES].decode("utf-8", "replace") + "..."
        return Records(from_strings([""]), np.array([line]), {0: BadRow(_TOO_LONG, excerpt)})

    def _after_line_break(self, chunk: bytes) -> bytes:
        for rest in chain([chunk], self._chunks):
            if self._newline in rest:
                return rest.partition(self._newline)[2]
        return b""

    def _cut(
        self, block: bytes, line: int, dialect: Dialect, *, final: bool
    ) -> tuple[Records, bytes, int]:
        """The whole records of `block`, what is left of it, and the line on which that starts."""
        if (to_skip := self._options.skip_lines + 1 - line) > 0:
            *skipped, block = block.split(self._newline, to_skip)
            line += len(skipped)
        data = np.frombuffer(block, np.uint8)
        breaks = np.flatnonzero(data == ord(self._newline))
        last_lines = np.arange(len(breaks))
        broken: dict[int, str] = {}
        if dialect.quoted and dialect.delimiter and b'"' in block:
            toggles, broken = quoted_spans(block, dialect.delimiter, self._newline, final=final)
            last_lines = last_lines[np.searchsorted(toggles, breaks) % 2 == 0]
        if not len(last_lines):
            return NO_RECORDS, block, line
        ends = breaks[last_lines]
        texts, bad = self._validated(_slice_records(block, ends))
        for offset, reason in broken.items():
            if offset < ends[-1]:
                at = int(np.searchsorted(ends, offset))
                bad.setdefault(at, BadRow(reason, texts[at].as_py()))
        lines = line + np.concatenate([[0], last_lines[:-1] + 1])
        return Records(texts, lines, bad), block[ends[-1] + 1 :], line + int(last_lines[-1]) + 1

    def _validated(self, records: pa.Array) -> tuple[pa.Array, dict[int, BadRow]]:
        try:
            return records.cast(TEXT), {}
        except pa.ArrowInvalid:
            pass
        bad, repairs = {}, {}
        for at, record in enumerate(records.to_pylist()):
            try:
                record.decode()
            except UnicodeDecodeError:
                bad[at] = BadRow(self._decoder.complaint, record.decode(errors="backslashreplace"))
                repairs[at] = record.decode(errors="replace")
        return replace_at(records.view(TEXT), repairs), bad


def _slice_records(block: bytes, ends: NDArray[np.int64]) -> pa.Array:
    """The bytes before each of `ends`, less carriage returns (Windows tools may write two)."""
    data = np.frombuffer(block, np.uint8)
    offsets = np.zeros(2 * len(ends) + 1, np.int64)
    offsets[1::2], offsets[2::2] = ends, ends + 1
    starts, stops = offsets[:-1:2], offsets[1::2]
    for _ in range(2):
        stops -= (stops > starts) & (data[stops - 1] == _CR)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(block)]
    records_and_endings = pa.Array.from_buffers(pa.large_binary(), 2 * len(ends), buffers)
    return records_and_endings.take(from_numpy(np.arange(0, 2 * len(ends), 2)))
