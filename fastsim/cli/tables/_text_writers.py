"""Writes TSV, CSV and JSON. Rows go out as they came in wherever the format allows."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import replace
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
    unchunked,
)
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._options import Dialect, FileError, Spelling, WriteOptions
from fastsim.cli.tables._writer import Writer, columns_of

_NOT_FOR_TSV = (
    "holds a delimiter or a line break, which unquoted output can't; "
    "write .csv, .jsonl or .parquet, or use --output-format csv"
)


class _TextWriter(Writer):
    """Rows of its own format keep their file's encoding, byte-order mark and line endings."""

    def __init__(self, file: IO[bytes], options: WriteOptions) -> None:
        super().__init__()
        self._file, self._options, self._is_terminal = file, options, file.isatty()
        self._spelling, self._has_written, self._is_ascii_so_far = Spelling(), False, True

    def _follow(self, batch: Batch) -> None:
        """A file's encoding shows only at its first letter that is not ASCII."""
        if self._is_terminal and not batch.spelling.guessed:
            self._spelling = replace(self._spelling, opening=batch.spelling.opening)
            return
        if self._is_ascii_so_far:
            encoding, guessed = batch.spelling.encoding, batch.spelling.guessed
            if not self._has_written:
                self._spelling = batch.spelling
                self._put("\ufeff".encode() * batch.spelling.has_mark)
            elif "a".encode(encoding) == b"a":
                self._spelling = replace(self._spelling, encoding=encoding, guessed=guessed)
        if batch.spelling.encoding != self._spelling.encoding:
            batch.spelling.check_letters()
            self._spelling.check_letters()

    def _rounded(self, name: str, column: pa.Array) -> pa.Array | None:
        decimals = self._options.decimals
        if decimals is None or name in self._carried or not pa.types.is_floating(column.type):
            return None
        return _cells.with_decimals(column, decimals)

    def _put(self, data: bytes | pa.Buffer) -> None:
        encoding, self._has_written = self._spelling.encoding, True
        if encoding != "utf-8":
            try:
                data = str(data, "utf-8").encode(encoding)
            except UnicodeError as error:
                raise FileError(f"the output is {encoding}, as its input is: {error}") from None
        if self._is_ascii_so_far:
            self._is_ascii_so_far = bytes(data).isascii() and "a".encode(encoding) == b"a"
        self._file.write(data)
        self._file.flush()

    def _emit(self, *parts: pa.Array | str, own: Batch | None = None) -> None:
        """The rows of an `own` batch end as they did, unless that mixes CR alone with LF."""
        ending = self._spelling.newline
        if own and own.endings and own.spelling.newline[-1] == ending[-1]:
            ending = own.endings
        self._put(joined_bytes(concatenate(*parts, ending)))


class DelimitedWriter(_TextWriter):
    def __init__(self, file: IO[bytes], dialect: Dialect, options: WriteOptions) -> None:
        super().__init__(file, options)
        self._dialect, self._marked_cells = dialect, 0
        self._delimiter = dialect.delimiter or "\t"

    def _is_own(self, batch: Batch | None) -> bool:
        return batch is not None and batch.form == self._dialect and not self._options.safe_csv

    def _start(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        if self._options.safe_csv:
            self._put("\ufeff".encode())  # Without this mark, Excel misreads UTF-8.
        elif batch is not None and self._is_own(batch):
            self._follow(batch)
        elif batch is not None:
            batch.spelling.check_letters()
        by_default = batch is None or batch.has_header
        if by_default if self._options.header is None else self._options.header:
            opening = self._spelling.opening
            names = batch.table.column_names if batch is not None and opening is None else []
            cells = self._escaped(from_strings([*names, *added]), None, "the header").to_pylist()
            line = self._delimiter.join(cells if opening is None else [opening, *cells])
            self._put((line + self._spelling.newline).encode())

    def _write(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        cells = [] if batch is None else self._cells_of(batch, is_alone=not added)
        for name, column in added.items():
            if pa.types.is_floating(column.type) and name not in self._carried:
                rounded = self._rounded(name, column) or _cells.as_text(column)
                cells.append(rounded.fill_null(literal(self._options.no_number)))
            else:
                cells.append(self._cell(name, column, batch, is_echo=name not in self._carried))
        parts = [part for cell in cells for part in (self._delimiter, cell)][1:]
        self._emit(*parts, own=batch if self._is_own(batch) else None)

    def _cells_of(self, batch: Batch, *, is_alone: bool) -> list[pa.Array]:
        if not self._is_own(batch):
            named = zip(batch.table.column_names, columns_of(batch), strict=True)
            return [self._cell(name, column, batch) for name, column in named]
        self._follow(batch)
        if batch.verbatim is not None and (self._dialect.delimiter or is_alone):
            return [batch.verbatim]
        named = zip(batch.table.column_names, map(unchunked, batch.table.columns), strict=True)
        return [self._escaped(texts, batch, repr(name), marks=False) for name, texts in named]

    def _cell(
        self, name: str, column: pa.Array, batch: Batch | None, *, is_echo: bool = False
    ) -> pa.Array:
        """An echo of a numbered row's text may lose its line breaks."""
        texts = self._converted(name, column, _cells.as_text)
        is_bare = not (self._dialect.quoted or self._options.safe_csv)
        if is_echo and is_bare and _cells.present(texts, "\t\r\n"):
            texts = pc.replace_substring_regex(texts, r"[\t\r\n]+", " ")
        return self._escaped(texts, batch, repr(name), marks=not pa.types.is_primitive(column.type))

    def _escaped(
        self, texts: pa.Array, batch: Batch | None, label: str, *, marks: bool = True
    ) -> pa.Array:
        texts, special = texts.fill_null(literal("")), self._delimiter
        if marks and not self._options.raw_text:
            if count := (risky := _cells.formulas(texts)).true_count:
                texts = pc.if_else(risky, concatenate("'", texts), texts)
                self._marked_cells += count
            special += ",;\t"  # A spreadsheet may split at another delimiter, as its locale says.
        if self._dialect.quoted or self._options.safe_csv:
            return _cells.csv_quoted(texts, special)
        if special := _cells.present(texts, self._delimiter + "\r\n"):
            at = int(true_positions(_cells.containing(texts, special))[0])
            where = f"{batch.place(at)}: a cell" if batch else repr(texts[at].as_py()[:40])
            raise FileError(f"{where} of {label} {_NOT_FOR_TSV}")
        return texts

    def finish(self) -> None:
        if count := self._marked_cells:
            note = f"put ' before {count:,} cell{'s' * (count > 1)} that a spreadsheet would run"
            self.notes.append(note + " (see --raw-text)" * (not self._options.safe_csv))


class JsonLinesWriter(_TextWriter):
    def _start(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        self._names = self._distinct_names(batch, "JSON")

    def _write(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        members = {name: self._added(name, column) for name, column in added.items()}
        if batch is not None and batch.form == "jsonl":
            self._follow(batch)
            self._extend_lines(batch, members)
            return
        if batch is not None:
            named = zip(self._names, columns_of(batch), strict=True)
            members = {
                name: self._converted(name, c, _cells.as_json) for name, c in named
            } | members
        self._emit("{", *_member_parts(members), "}")

    def _added(self, name: str, column: pa.Array) -> pa.Array:
        rounded = self._rounded(name, column)
        if rounded is None:
            return self._converted(name, column, _cells.as_json)
        finite = pc.if_else(pc.is_finite(column), rounded, literal("null"))
        return finite.fill_null(literal("null"))

    def _objects(self, batch: Batch) -> pa.Array:
        is_array = batch.spelling.opening is not None
        return _cells.on_one_line(batch.verbatim) if is_array else batch.verbatim

    def _extend_lines(self, batch: Batch, members: Mapping[str, pa.Array]) -> None:
        for name in members.keys() & batch.misfits.keys():
            raise self._name_taken(batch.misfits[name], name)
        if not members:
            self._emit(self._objects(batch), own=batch)
            return
        unclosed = pc.binary_slice(self._objects(batch).view(pa.large_binary()), 0, -1)
        unclosed = pc.ascii_rtrim_whitespace(unclosed.view(batch.verbatim.type))
        comma = pc.if_else(pc.ends_with(unclosed, "{"), literal(""), literal(", "))
        self._emit(unclosed, comma, *_member_parts(members), "}", own=batch)


class JsonArrayWriter(JsonLinesWriter):
    """The same objects, between brackets and commas."""

    _is_open = False

    def _objects(self, batch: Batch) -> pa.Array:
        return batch.verbatim

    def _emit(self, *parts: pa.Array | str, own: Batch | None = None) -> None:
        if not self._is_open:
            self._put(b"[")
        items = concatenate("," + (self._spelling.opening or self._spelling.newline), *parts)
        self._put(joined_bytes(items)[not self._is_open :])
        self._is_open = True

    def finish(self) -> None:
        newline = self._spelling.newline
        self._put((f"{newline}]{newline}" if self._is_open else f"[]{newline}").encode())


def _member_parts(members: Mapping[str, pa.Array]) -> list[pa.Array | str]:
    parts: list[pa.Array | str] = []
    for name, values in members.items():
        parts += [", " * bool(parts) + json.dumps(name, ensure_ascii=False) + ": ", values]
    return parts
