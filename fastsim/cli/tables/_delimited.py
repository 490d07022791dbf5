"""Reads TSV, CSV and plain lines."""

from __future__ import annotations

import codecs
import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fastsim._reading.stream import Stream
from fastsim.cli.tables import _arrays
from fastsim.cli.tables._batch import BadRow, Batch, Origin
from fastsim.cli.tables._cells import present
from fastsim.cli.tables._columns import Choice, Head, made_up_names
from fastsim.cli.tables._dialect import EXCEL_HINT, find_dialect, watch_for_quotes
from fastsim.cli.tables._header import HEAD_ROWS, find_head
from fastsim.cli.tables._options import Dialect, FileError, ReadOptions
from fastsim.cli.tables._records import NO_RECORDS, Records, TextFile
from fastsim.cli.tables._source import Source


class DelimitedSource(Source):
    dialect: Dialect
    file: TextFile

    def __init__(
        self, stream: Stream, file: TextFile, format: str, options: ReadOptions, notes: list[str]
    ) -> None:
        self.stream, self.file, self.format, self._options = stream, file, format, options
        self.dialect = find_dialect(file, stream.name, format, options, notes)
        self.origin = Origin(stream.name)
        self._runs: Iterator[Records] = file.records(self.dialect)
        if options.quoted is None and not self.dialect.quoted:
            self._runs = watch_for_quotes(self._runs, self.dialect, self.origin, notes)
        rows, lines = self._first_rows()
        is_named = not all(column.isdecimal() for column in options.columns or ())
        if self.dialect.delimiter is None and not (options.header or is_named):
            self.head, self._header_line = Head(stream.name, ["text"], False, rows), 0
        else:
            self.head, self._header_line = find_head(self.origin, rows, lines, options, notes)
        if EXCEL_HINT.match(file.sample):
            self._header_line = max(self._header_line, options.skip_lines + 1)

    def _first_rows(self) -> tuple[list[list[str]], list[int]]:
        """The first records that are not blank, split into cells. They will be read again."""
        seen: list[Records] = []
        rows: list[list[str]] = []
        lines: list[int] = []
        for run in self._runs:
            seen.append(run)
            start = run.keep(~self._blank(run))
            for record, line in zip(start.texts[:HEAD_ROWS].to_pylist(), start.lines, strict=False):
                if rows or not EXCEL_HINT.match(record):
                    rows.append(split_record(record, self.dialect))
                    lines.append(int(line))
            if len(rows) > (self._options.header is None) or len(seen) > 8:
                break
        self._runs = chain(seen, self._runs)
        return rows, lines

    def _blank(self, records: Records) -> np.ndarray:
        """Lines with no text in any cell: spreadsheets write their empty rows as delimiters."""
        marks = re.escape(self.dialect.delimiter or "") + '"' * self.dialect.quoted
        blank = np.zeros(len(records), bool)
        matches = pc.match_substring_regex(records.texts, rf"^[\s\x1a{marks}]*$")
        blank[_arrays.true_positions(matches)] = True
        blank[list(records.bad)] = False
        return blank

    def batches(self, choice: Choice) -> Iterator[Batch]:
        for run in chain(self._runs, [NO_RECORDS]):
            if len(run) and run.lines[0] <= self._header_line:
                self._read_header(run)
                run = run.keep(run.lines > self._header_line)
            yield self._parse(self._without_blank_rows(run))

    def _read_header(self, run: Records) -> None:
        for at, row in run.bad.items():
            if run.lines[at] <= self._header_line:
                raise FileError(f"{self.origin.place(run.lines[at])}: {row.reason}")
        if self.head.has_header and self._header_line in run.lines:
            at = int(np.searchsorted(run.lines, self._header_line))
            self.file.ending = run.endings[at].as_py() if run.endings else self.file.ending
            hint = EXCEL_HINT.match(self.file.sample)
            above = hint[0].rstrip("\r") + self.file.ending if hint else ""
            self.file.opening = above + run.texts[at].as_py()

    def _without_blank_rows(self, records: Records) -> Records:
        width, delimiter = len(self.head.names), self.dialect.delimiter
        if delimiter is None:
            return records
        blank = self._blank(records)
        if not blank.any():
            return records
        if self._options.keep_blank_rows:
            empty = dict.fromkeys(np.flatnonzero(blank).tolist(), delimiter * (width - 1))
            return replace(records, texts=_arrays.replace_at(records.texts, empty))
        if width == 2 and not self.dialect.quoted:
            # This is what `paste` makes of two empty lines: a pair, whose place must be kept.
            blank &= _arrays.to_integers(pc.count_substring(records.texts, delimiter)) != 1
        self.count_blank_rows(int(blank.sum()), records.lines[-1])
        return records.keep(~blank)

    def _parse(self, records: Records) -> Batch:
        width = len(self.head.names)
        bad = dict(records.bad)
        texts = self._repaired(records.texts, bad)
        columns, ragged = _split(texts, self.dialect, width)
        if ragged:
            for at, reason in ragged.items():
                row = texts[at].as_py()
                if records.lines[at] == 1:
                    reason += " (for a title, use --skip-lines)"
                elif '"' in row and not self.dialect.quoted:
                    reason += " (if quotes enclose cells, use --quoting csv)"
                bad[at] = BadRow(reason, row)
            texts = self._repaired(texts, bad)
            columns, _ = _split(texts, self.dialect, width)
        # A row whose only fault is its encoding is passed on as it was.
        if invalid := {at: row.own_bytes for at, row in bad.items() if row.own_bytes}:
            cells = {at: split_record(records.texts[at].as_py(), self.dialect) for at in invalid}
            whole = {at: own for at, own in invalid.items() if len(cells[at]) == width}
            texts = _arrays.replace_at(texts, whole)
        return self.new_batch(
            columns,
            records.lines,
            form=self.dialect,
            verbatim=texts,
            endings=records.endings,
            bad=bad,
        )

    def _repaired(self, texts: pa.Array, bad: dict[int, BadRow]) -> pa.Array:
        """Bad rows made as wide as the others, so that a column added to them lines up."""
        width, delimiter = len(self.head.names), self.dialect.delimiter or ""
        repairs = {}
        for at in bad:
            cells = split_record(texts[at].as_py(), self.dialect) + [""] * width
            cells[width - 1 :] = [" ".join(filter(None, cells[width - 1 :]))]
            if self.dialect.quoted:
                cells = ['"' + cell.replace('"', '""') + '"' for cell in cells]
            repairs[at] = delimiter.join(cells)
        return _arrays.replace_at(texts, repairs)


def split_record(record: str, dialect: Dialect) -> list[str]:
    """One record's cells, however many it has."""
    if dialect.delimiter is None:
        return [record]
    if dialect.quoted:
        try:
            return next(csv.reader([record], delimiter=dialect.delimiter, strict=True)) or [""]
        except csv.Error:
            pass
    return record.split(dialect.delimiter)


def _split(texts: pa.Array, dialect: Dialect, width: int) -> tuple[list[pa.Array], dict[int, str]]:
    """The columns of the records; or no columns, and why some records don't fit."""
    if dialect.delimiter is None or not len(texts):
        return [texts] * width, {}
    if dialect.quoted and present(texts, '"'):
        return _split_quoted(texts, dialect.delimiter, width)
    cells = pc.split_pattern(texts, dialect.delimiter)
    counts = _arrays.to_integers(pc.list_value_length(cells))
    if ragged := np.flatnonzero(counts != width).tolist():
        return [], {at: _ragged(int(counts[at]), width) for at in ragged}
    flat, starts = cells.flatten(), np.arange(len(texts)) * width
    return [flat.take(_arrays.from_numpy(starts + at)) for at in range(width)], {}


def _ragged(found: int, width: int) -> str:
    return f"{found} column{'s' * (found != 1)} where {width} were expected"


def _split_quoted(
    texts: pa.Array, delimiter: str, width: int
) -> tuple[list[pa.Array], dict[int, str]]:
    ragged: dict[int, str] = {}

    def note_ragged(row: pyarrow.csv.InvalidRow) -> str:
        ragged[row.number - 1] = _ragged(row.actual_columns, width)
        return "skip"

    names = made_up_names(width)
    data = _arrays.joined_bytes(_arrays.concatenate(texts, "\n"))
    if data[:3] == codecs.BOM_UTF8:  # Here it is text, but PyArrow drops one.
        data = pa.py_buffer(codecs.BOM_UTF8 + data.to_pybytes())
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=data.size + 1),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=note_ragged,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, _arrays.TEXT), check_utf8=False
        ),
    )
    if len(table) + len(ragged) != len(texts):
        raise FileError(f"the quotes after {texts[0].as_py()[:40]!r} can't be read as CSV")
    return [] if ragged else list(map(_arrays.unchunked, table.columns)), ragged
