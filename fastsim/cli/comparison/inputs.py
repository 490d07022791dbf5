"""Reads systems' outputs and their references, from files side by side or from columns."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fastsim.cli._files import Files
from fastsim.cli._messages import UsageError, counted, printable, say
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._options import FileError, ReadOptions
from fastsim.cli.tables._paths import STDIN, expand, format_of, suffix_of
from fastsim.cli.tables._reader import Reader, with_faults

Cell = str | list[str | None] | None


class Table:
    """The chosen columns of one file. With no column chosen, it has one text a row."""

    def __init__(self, files: Files, path: str, how: ReadOptions, columns: Sequence[str]) -> None:
        self.name = "stdin" if path == STDIN else path
        is_told = how.format or how.delimiter or columns
        is_table = is_told or os.path.isdir(path) or (format_of(path) and suffix_of(path) != ".txt")
        how = replace(
            how, text_count=len(columns) or 1, columns=tuple(columns) or None, parallel=not is_table
        )
        self._reader: Reader = files.open_input([path], replace(how, holds_rows=True))
        self.rows: Batch = self._reader.read_all(keep_bad_rows=True)
        self._reader.handle_bad_rows(self.rows)
        self.columns: list[list[Cell]] = [texts.to_pylist() for texts in self.rows.texts]

    def refuse(self, faults: dict[int, str]) -> None:
        """Treats more rows as bad, as --on-error says."""
        self._reader.handle_bad_rows(with_faults(replace(self.rows, bad={}), faults))

    def filled_length(self) -> int:
        """The number of rows, less the blank ones at the end."""
        length = len(self.rows)
        while length and not any(_texts_in(column[length - 1]) for column in self.columns):
            length -= 1
        return length


@dataclass(frozen=True)
class System:
    name: str
    table: Table
    outputs: list[str]


@dataclass(frozen=True)
class Corpus:
    """Only rows that have a reference and are bad in no file. `positions` has their places."""

    systems: list[System]
    references: list[list[str]]
    positions: list[int]

    def without(self, rows: set[int]) -> Corpus:
        def rest(values: list) -> list:
            return [value for at, value in enumerate(values) if at not in rows]

        systems = [replace(system, outputs=rest(system.outputs)) for system in self.systems]
        return Corpus(systems, rest(self.references), rest(self.positions))


def read_corpus(
    files: Files,
    system_columns: Sequence[str],
    references: Sequence[str],
    reference_columns: Sequence[str],
) -> Corpus:
    """Each of `references` is a file, or else a column of the systems' files."""
    inputs = files.options.inputs or (STDIN,)
    paths = [path for given in inputs for path in _files_named(given)]
    own_files = [name for name in references if name == STDIN or os.path.exists(name)]
    shared = [name for name in references if name not in own_files]
    if shared and not system_columns:
        raise UsageError(
            f"--reference {shared[0]}: no such file; if it is a column, "
            "name the outputs' columns too, with --system"
        )
    if reference_columns and not own_files:
        raise UsageError("--reference-column needs a file, given with --reference")
    if (paths + own_files).count(STDIN) > 1:
        raise UsageError("stdin can be read only once; name the files of the systems' outputs")
    how = files.how
    # Leaving a blank row out of one file would pair all its later rows with the wrong ones.
    how = replace(how, keep_blank_rows=how.keep_blank_rows or len(paths + own_files) > 1)
    outputs = replace(how, columns_flag="--system", list_columns=len(shared))
    tables = [Table(files, path, outputs, [*system_columns, *shared]) for path in paths]
    wanted = replace(
        how, columns_flag="--reference-column", list_columns=len(reference_columns) or 1
    )
    others = [Table(files, path, wanted, reference_columns) for path in own_files]

    length = _common_length(tables + others)
    bad = {at for table in tables + others for at in table.rows.bad if at < length}
    count = len(system_columns) or 1
    for table in tables[1:]:
        _check_same_references(tables[0], table, count, bad)
    columns = tables[0].columns[count:] + [column for table in others for column in table.columns]
    texts = [[text for cell in row for text in _texts_in(cell)] for row in zip(*columns)]  # noqa: B905
    systems = [
        System(_name(table, column, len(tables), count), table, _outputs(cells[:length]))
        for table in tables
        for column, cells in zip(system_columns or [""], table.columns, strict=False)
    ]
    unanswerable = {at for at in range(length) if not texts[at]} - bad
    for rows, why in ((bad, "that could not be read"), (unanswerable, "with no reference")):
        if rows:
            say(f"left out {counted(len(rows), 'row')} {why}, for every system")
    return Corpus(systems, texts[:length], list(range(length))).without(bad | unanswerable)


def _files_named(argument: str) -> list[str]:
    """A folder is the shards of one system, and a glob names several systems."""
    return [argument] if os.path.isdir(argument) else expand([argument], [])


def _texts_in(cell: Cell) -> list[str]:
    return [text for text in (cell if isinstance(cell, list) else [cell]) if text and text.strip()]


def _outputs(cells: list[Cell]) -> list[str]:
    return ["".join(_texts_in(cell)) for cell in cells]


def _name(table: Table, column: str, files: int, columns: int) -> str:
    if files > 1 and columns > 1:
        return printable(f"{table.name}:{column}")
    return printable(column if column and files == 1 else table.name)


def _common_length(tables: list[Table]) -> int:
    """Files may differ only by blank rows at the end."""
    length = min(len(table.rows) for table in tables)
    if any(table.filled_length() > length for table in tables):
        sizes = ", ".join(f"{table.name} has {len(table.rows):,}" for table in tables)
        raise FileError(f"every file needs the same number of rows: {sizes}")
    return length


def _check_same_references(first: Table, other: Table, start: int, bad: set[int]) -> None:
    for wanted, found in zip(first.columns[start:], other.columns[start:], strict=True):
        for at, (one, another) in enumerate(zip(wanted, found, strict=False)):
            if at not in bad and _texts_in(one) != _texts_in(another):
                raise FileError(
                    f"{other.rows.place(at)}: the reference is not that of {first.rows.place(at)}; "
                    "the files need the same rows in the same order"
                )
