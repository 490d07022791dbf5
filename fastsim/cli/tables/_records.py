"""Cuts a text file into records that know their physical line, in bounded memory."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fastsim._reading.encoding import Decoded
from fastsim._reading.stream import Stream
from fastsim.cli.tables._arrays import (
    from_numpy,
    from_offsets,
    from_strings,
    invalid_texts,
    replace_at,
    to_integers,
)
from fastsim.cli.tables._batch import BadRow
from fastsim.cli.tables._options import Caution, Dialect, FileError, ReadOptions, Spelling
from fastsim.cli.tables._quotes import last_lines

MAX_RECORD_BYTES = 16 << 20
_TOO_LONG = f"no line break in {MAX_RECORD_BYTES >> 20} MB, which is the limit for a row"
_NAME_THE_ENCODING = "(if the file is in another encoding, name it, as in --encoding cp1252)"
_SAMPLE_BYTES = 1 << 16
_EXCERPT_BYTES = 200


@dataclass(frozen=True)
class Records:
    """`texts` is valid UTF-8 without its line `endings`; `bad` is keyed by position."""

    texts: pa.Array
    lines: NDArray[np.int64]
    bad: dict[int, BadRow]
    endings: pa.Array | None = None

    def __len__(self) -> int:
        return len(self.lines)

    def keep(self, wanted: NDArray[np.bool_]) -> Records:
        if wanted.all():
            return self
        renumbered = np.cumsum(wanted) - 1
        bad = {int(renumbered[at]): row for at, row in self.bad.items() if wanted[at]}
        flags = from_numpy(wanted)
        endings = None if self.endings is None else self.endings.filter(flags)
        return Records(self.texts.filter(flags), self.lines[wanted], bad, endings)


NO_RECORDS = Records(from_strings([]), np.empty(0, np.int64), {}, from_strings([]))


class TextFile:
    """`sample` is the start of the file, for choosing how to call `records`."""

    def __init__(self, stream: Stream, options: ReadOptions, notes: list[str]) -> None:
        self._name, self._options, self._notes = stream.name, options, notes
        self._decoded = Decoded(stream, options.encoding)
        self.ending = "\n"
        self.opening: str | None = None
        chunks = self._noting_encoding()
        # A slow pipe's first line may be a header, which is hard to tell without a second.
        wanted = options.skip_lines + (2 if options.header is None else 1)
        start = b""
        for chunk in chunks:
            start += chunk
            if len(start) >= _SAMPLE_BYTES or start.count(b"\n") >= wanted:
                break
        self.chunks = chain([start], chunks)
        lone_returns = start.count(b"\r") - start.count(b"\r\n")
        old_mac = lone_returns > start.count(b"\n") and not start.endswith(b"\n")
        self._newline = b"\r" if old_mac else b"\n"
        are_windows_lines = 2 * start.count(b"\r\n") > start.count(b"\n")
        self.ending = "\r" * (are_windows_lines and not old_mac) + self._newline.decode()
        wanted_part = start.split(self._newline, options.skip_lines)[-1]
        self.sample = (
            wanted_part[:_SAMPLE_BYTES].replace(self._newline, b"\n").decode("utf-8", "replace")
        )
        self.sample_is_cut = len(wanted_part) > _SAMPLE_BYTES

    @property
    def spelling(self) -> Spelling:
        file = self._decoded
        guessed = self._name if file.is_guess else None
        return Spelling(file.encoding, file.has_mark, self.ending, self.opening, guessed)

    def _noting_encoding(self) -> Iterator[bytes]:
        noted = self._options.encoding or "utf-8"
        was_in_doubt = False
        for chunk in self._decoded:
            if was_in_doubt != (was_in_doubt := self._decoded.may_be_utf8):
                doubt = f"{self._name}: read as {noted.upper()}, though it may be UTF-8"
                self._notes.append(Caution(f"{doubt}; if so, save it with a byte-order mark"))
            if noted != (noted := self._decoded.encoding):
                if not self._options.may_guess_encoding:
                    self.spelling.check_letters()
                guess = Caution(
                    f"{self._name}: not UTF-8; texts are compared as Windows-1252 (see --encoding)"
                )
                known = f"{self._name}: read as {noted.upper()}"
                self._notes.append(guess if self._decoded.is_guess else known)
            yield chunk

    def records(self, dialect: Dialect) -> Iterator[Records]:
        """Runs of records, none of them empty."""
        line, open_record, open_line = 1, b"", b""
        for chunk in chain(self.chunks, [None]):
            final = chunk is None
            if chunk is None:
                chunk = self.ending.encode() if open_line else b""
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
            block = b"".join([open_record, open_line, memoryview(chunk)[:end]])
            open_line = chunk[end:]
            final = final or len(open_record) > MAX_RECORD_BYTES
            records, open_record, line = self._cut(block, line, dialect, final=final)
            yield from filter(len, [records])

    def _overlong(self, start: bytes, line: int) -> Records:
        if self._options.on_error == "raise":
            raise FileError(f"{self._name}, line {line}: {_TOO_LONG}")
        excerpt = start[:_EXCERPT_BYTES].decode("utf-8", "replace") + "..."
        return Records(from_strings([""]), np.array([line]), {0: BadRow(_TOO_LONG, excerpt)})

    def _after_line_break(self, chunk: bytes) -> bytes:
        for rest in chain([chunk], self.chunks):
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
        breaks = np.flatnonzero(np.frombuffer(block, np.uint8) == ord(self._newline))
        ends, broken = np.arange(len(breaks)), dict[int, str]()
        if dialect.quoted and dialect.delimiter and block:
            ends, broken = last_lines(block, breaks, dialect.delimiter, final=final)
        if not len(ends):
            return NO_RECORDS, block, line
        offsets = np.r_[0, breaks[ends] + 1]
        trimmed = pc.ascii_rtrim(from_offsets(block, offsets), "\r\n")
        texts, bad = self.validated(trimmed)
        for number, reason in broken.items():
            at = int(np.searchsorted(ends, number))
            bad.setdefault(at, BadRow(reason, texts[at].as_py()))
        lines = line + np.r_[0, ends + 1]
        text_ends = offsets[:-1] + to_integers(pc.binary_length(trimmed))
        endings_and_texts = from_offsets(block, np.c_[text_ends, offsets[1:]].ravel())
        endings = endings_and_texts.take(from_numpy(2 * np.arange(len(ends))))
        return Records(texts, lines[:-1], bad, endings), block[offsets[-1] :], int(lines[-1])

    def validated(self, records: pa.Array) -> tuple[pa.Array, dict[int, BadRow]]:
        """The records as valid text, and those that were not."""
        bad, repairs, encoding = {}, {}, self._decoded.encoding
        for at, record in invalid_texts(records).items():
            shown = record.decode(errors="backslashreplace")
            own = record if encoding == "utf-8" else None
            bad[at] = BadRow(f"not valid {encoding.upper()} {_NAME_THE_ENCODING}", shown, own)
            repairs[at] = record.decode(errors="replace")
        return replace_at(records, repairs), bad
