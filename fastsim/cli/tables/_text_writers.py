"""Writes TSV, CSV and JSON. Rows go out as they came in wherever the format allows."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from fastsim.cli.tables import _cells
from fastsim.cli.tables._arrays import (
    concatenate,
    from_strings,
    joined_bytes,
    literal,
    true_positions,
)
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._options import Dialect, FileError, WriteOptions
from fastsim.cli.tables._writer import Writer, columns_of

_NOT_FOR_TSV = (
    "holds a delimiter or a line break, which unquoted output can't; "
    "write .csv, .jsonl or .parquet, or use --output-format csv"
)


class _TextWriter(Writer):
    def __init__(self, file: IO[bytes], options: WriteOptions) -> None:
        super().__init__()
        self._file, self._options = file, options

    def _rounded(self, column: pa.Array) -> pa.Array | None:
        decimals = self._options.decimals
        if decimals is None or not pa.types.is_floating(column.type):
            return None
        return _cells.with_decimals(column, decimals)

    def _emit(self, *parts: pa.Array | str, between: str = "") -> None:
        self._file.write(joined_bytes(concatenate(*parts, between=between)))
        self._file.flush()


class DelimitedWriter(_TextWriter):
    def __init__(self, file: IO[bytes], dialect: Dialect, options: WriteOptions) -> None:
        super().__init__(file, options)
        self._dialect = dialect
        self._delimiter = dialect.delimiter or "\t"

    def _start(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        if self._options.safe_csv:
            self._file.write("\ufeff".encode())  # Without this mark, Excel misreads UTF-8.
        by_default = batch is None or batch.has_header
        if by_default if self._options.header is None else self._options.header:
            names = from_strings([*(batch.table.column_names if batch is not None else []), *added])
            cells = self._escaped(names, None).to_pylist()
            self._file.write((self._delimiter.join(cells) + "\n").encode())

    def _write(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        cells = []
        if batch is not None:
            is_kept = batch.form == self._dialect and not self._options.safe_csv
            if is_kept and (self._dialect.delimiter or not added):
                cells.append(batch.verbatim)
            else:
                cells += [self._escaped(_cells.as_text(c), batch) for c in columns_of(batch)]
        for column in added.values():
            if pa.types.is_floating(column.type):
                rounded = self._rounded(column) or _cells.as_text(column)
                cells.append(rounded.fill_null(literal("nan")))
            else:
                cells.append(self._escaped(self._flattened(_cells.as_text(column)), batch))
        self._emit(*cells[:-1], concatenate(cells[-1], "\n"), between=self._delimiter)

    def _flattened(self, texts: pa.Array) -> pa.Array:
        """An added text is only an echo of a numbered row, so it may lose its line breaks."""
        if self._dialect.quoted or self._options.safe_csv or not _cells.present(texts, "\t\r\n"):
            return texts
        return pc.replace_substring_regex(texts, r"[\t\r\n]+", " ")

    def _escaped(self, texts: pa.Array, batch: Batch | None) -> pa.Array:
        texts = texts.fill_null(literal(""))
        if self._options.safe_csv:
            # A spreadsheet may split at another delimiter than ours, as its locale says.
            return _cells.csv_quoted(_cells.defused(texts), self._delimiter + ",;\t")
        if self._dialect.quoted:
            return _cells.csv_quoted(texts, self._delimiter)
        if special := _cells.present(texts, self._delimiter + "\r\n"):
            at = int(true_positions(_cells.containing(texts, special))[0])
            where = f"{batch.place(at)}: a cell" if batch else repr(texts[at].as_py()[:40])
            raise FileError(f"{where} {_NOT_FOR_TSV}")
        return texts


class JsonLinesWriter(_TextWriter):
    def _write(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        members = {name: self._added(column) for name, column in added.items()}
        if batch is not None and batch.form == "jsonl":
            self._extend_lines(batch, members)
            return
        if batch is not None:
            cells = map(_cells.as_json, columns_of(batch))
            members = dict(zip(self._names, cells, strict=True)) | members
        self._emit("{", *_member_parts(members), "}\n")

    def _start(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        self._names = self._distinct_names(batch, "JSON")

    def _added(self, column: pa.Array) -> pa.Array:
        rounded = self._rounded(column)
        if rounded is None:
            return _cells.as_json(column)
        finite = pc.if_else(pc.is_finite(column), rounded, literal("null"))
        return finite.fill_null(literal("null"))

    def _extend_lines(self, batch: Batch, members: Mapping[str, pa.Array]) -> None:
        for name in members:
            if name in batch.misfits:
                raise self._name_taken(batch.misfits[name], name)
        if not members:
            self._emit(batch.verbatim, "\n")
            return
        unclosed = pc.binary_slice(batch.verbatim.view(pa.large_binary()), 0, -1)
        unclosed = pc.ascii_rtrim_whitespace(unclosed.view(batch.verbatim.type))
        comma = pc.if_else(pc.ends_with(unclosed, "{"), literal(""), literal(", "))
        self._emit(unclosed, comma, *_member_parts(members), "}\n")


class JsonArrayWriter(JsonLinesWriter):
    """The same lines, between brackets and commas."""

    _is_open = False

    def _emit(self, *parts: pa.Array | str, between: str = "") -> None:
        if not self._is_open:
            self._file.write(b"[")
        lines = pc.ascii_rtrim(concatenate(",\n", *parts), "\n")
        self._file.write(joined_bytes(lines)[not self._is_open :])
        self._is_open = True

    def finish(self) -> None:
        self._file.write(b"\n]\n" if self._is_open else b"[]\n")


def _member_parts(members: Mapping[str, pa.Array]) -> list[pa.Array | str]:
    parts: list[pa.Array | str] = []
    for name, values in members.items():
        parts += [", " * bool(parts) + json.dumps(name, ensure_ascii=False) + ": ", values]
    return parts
