"""Pairs of rows side by side: the links, and the doubtful ones that go out to be labelled."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from fastsim._linking.arrays import Ids
from fastsim._linking.linkage import Linkage, Links
from fastsim.cli._corpus import numbers_from_one, pieces
from fastsim.cli._files import Files
from fastsim.cli._input_texts import free_name
from fastsim.cli.linking.table import InputTable
from fastsim.cli.tables._arrays import TEXT, from_numpy, null_unless, unchunked
from fastsim.cli.tables._cells import as_text
from fastsim.cli.tables._columns import NO, YES
from fastsim.cli.tables._destination import is_plain_file
from fastsim.cli.tables._options import FileError, ReadOptions
from fastsim.cli.tables._output import open_writer
from fastsim.cli.tables._reader import Reader
from fastsim.cli.tables._writer import Writer

Sides = tuple[InputTable, InputTable]

_ANSWERS = dict.fromkeys((*YES, "1", "1.0"), 1) | dict.fromkeys((*NO, "0", "0.0"), 0)
_LABEL_COLUMNS = ("left_row", "right_row", "match")
_LABELS = ReadOptions(header=True, whole_rows=True, may_guess_encoding=True)


def write_pairs(
    writer: Writer, sides: Sides, linkage: Linkage, links: Links, *, to_label: bool = False
) -> None:
    """Row -1 stands for no partner."""
    paired = np.flatnonzero((links[0] >= 0) & (links[1] >= 0))
    agreed = np.full(len(links[0]), None, object)
    agreed[paired] = [", ".join(f) for f in linkage.agreed(links[0][paired], links[1][paired])]
    for i, j, chances, fields in pieces(*links, agreed):
        columns: dict[str, Any] = {"match": pa.nulls(len(i), TEXT)} if to_label else {}
        columns |= {
            "left_row": numbers_from_one(i),
            "right_row": numbers_from_one(j),
            "chance": null_unless(from_numpy((i >= 0) & (j >= 0)), from_numpy(chances)),
            "agreed": pa.array(fields, TEXT),
        }
        for name, cells in (sides[0].cells(i, "left_") | sides[1].cells(j, "right_")).items():
            columns[free_name(name, columns)] = cells
        if to_label:
            columns["check"] = pa.array(_checks(sides, i, j), TEXT)
        writer.write(None, columns)


def open_doubtful(files: Files, path: str, how: Any) -> Writer:
    """It never replaces a file in which someone has labelled pairs."""
    files.check_extra_output(path)
    if is_plain_file(path) and os.path.isfile(path) and os.path.getsize(path):
        answers = (row.get("match") for _, row in _rows(Reader([path], _LABELS)))
        if any(answers):
            raise FileError(f"{path} holds labels; pass it as --labels, and name a new --doubtful")
    return files.enter_context(open_writer(path, how, input_format="csv"))


def read_labels(files: Files, paths: list[str], sides: Sides) -> tuple[Ids, Ids, Ids]:
    """A pair with a blank label is left out. Of two labels for a pair, the later holds."""
    labels = {}
    for path in paths:
        reader = files.open_input([path], _LABELS)
        if not set(_LABEL_COLUMNS) <= {name.strip().lower() for name in reader.names}:
            raise FileError(f"{path}: labels need the columns {', '.join(_LABEL_COLUMNS)}")
        for place, row in _rows(reader):
            if not row["match"]:
                continue
            if row["match"] not in _ANSWERS:
                raise FileError(f"{place}: expected yes or no under match, got {row['match']!r}")
            i, j = (
                _row_number(row[name], table, place)
                for name, table in zip(_LABEL_COLUMNS, sides, strict=False)
            )
            if row.get("check") and [row["check"]] != _checks(sides, np.array([i]), np.array([j])):
                raise FileError(
                    f"{place}: rows {i + 1} and {j + 1} are not those that were labelled; "
                    "the tables have changed, or are in the other order"
                )
            labels[i, j] = _ANSWERS[row["match"]]
    left, right = np.array(list(labels), np.int64).reshape(-1, 2).T
    return left, right, np.array(list(labels.values()), np.int64)


def _rows(reader: Reader) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, and its cells under our own columns, in lower case."""
    try:
        for batch in reader:
            columns = {
                name.strip().lower(): as_text(unchunked(cells)).to_pylist()
                for name, cells in zip(batch.table.column_names, batch.table.columns, strict=True)
                if name.strip().lower() in (*_LABEL_COLUMNS, "check")
            }
            for at in range(len(batch)):
                yield (
                    batch.place(at),
                    {n: (c[at] or "").strip().lower() for n, c in columns.items()},
                )
    finally:
        reader.close()


def _row_number(cell: str, table: InputTable, place: str) -> int:
    number = cell.removesuffix(".0")
    if not (number.isdecimal() and 1 <= int(number) <= len(table)):
        raise FileError(f"{place}: {table.path} has no row {cell!r}; it has 1 to {len(table)}")
    return int(number) - 1


def _checks(sides: Sides, i: Ids, j: Ids) -> list[str]:
    """A checksum of each pair's cells. It starts with a letter, so a spreadsheet leaves it be."""
    columns = [
        cells.take(from_numpy(rows)).to_pylist()
        for table, rows in zip(sides, (i, j), strict=True)
        for cells in table.texts.values()
    ]
    rows = ("\t".join(cell or "" for cell in row) for row in zip(*columns, strict=True))
    return [f"x{zlib.crc32(row.encode()):08x}" for row in rows]
