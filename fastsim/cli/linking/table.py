"""A whole input table, as it is written out again and as it is compared."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from fastsim._linking.arrays import Ids
from fastsim.cli._files import Files
from fastsim.cli._input_texts import carried_table
from fastsim.cli.tables import _names
from fastsim.cli.tables._arrays import from_numpy, null_unless, unchunked
from fastsim.cli.tables._cells import as_text, carrying
from fastsim.cli.tables._formats import are_plain_lines
from fastsim.cli.tables._options import FileError, ReadOptions
from fastsim.cli.tables._paths import expand
from fastsim.cli.tables._writer import joined_tables


class InputTable:
    """Bad rows keep their numbers, and are compared as blank ones."""

    def __init__(self, files: Files, path: str, how: ReadOptions) -> None:
        self.path, first = path, expand([path], [])[:1]
        is_list = are_plain_lines(first, how)
        header = how.header if is_list else how.header is not False
        self.reader = files.open_input([path], replace(how, header=header, text_count=2 - is_list))
        if how.header is None and self.reader.format in ("csv", "tsv", "xlsx"):
            self._check_header()
        tables, are_good = [], []
        for batch in self.reader.unchecked_batches():
            self.reader.handle_bad_rows(batch)
            are_good.append(~np.isin(np.arange(len(batch)), list(batch.bad)))
            tables.append(carried_table(batch, files.options))
        if not tables[0].num_columns:
            raise FileError(f"{path}: it is empty")
        self.table = joined_tables(tables, path)
        is_good = np.concatenate(are_good)
        self.kept_rows = np.flatnonzero(is_good | (how.on_error != "skip"))
        self.texts = {}
        for name, cells in zip(self.table.column_names, self.table.columns, strict=True):
            with carrying(name, "can't be read as text"):
                self.texts[name] = null_unless(from_numpy(is_good), as_text(unchunked(cells)))

    def __len__(self) -> int:
        return int(self.table.num_rows)

    def column(self, wanted: str) -> str:
        """By its name, or its number from 1."""
        names = list(self.texts)
        found = _names.positions_named(wanted, names)
        if not found and wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            found = [int(wanted) - 1]
        if len(found) != 1:
            listing = ", ".join(map(repr, names))
            raise FileError(f"{self.path}: no column {wanted!r}; it has {listing}")
        return names[found[0]]

    def cells(self, rows: Ids, prefix: str = "") -> dict[str, pa.ChunkedArray]:
        """Nulls for row -1. Being chunked tells a writer that they are the user's own."""
        taken = self.table.take(null_unless(from_numpy(rows >= 0), from_numpy(rows)))
        return {prefix + name: taken[name] for name in taken.column_names}

    def _check_header(self) -> None:
        for name in self.reader.names:
            if re.search(r"@|\d{3}|^\s*\d+ ", name) and not re.search(r"\D{2}[ _]?\d+\)?$", name):
                raise FileError(
                    f"{self.path}: can't tell whether the row with {name[:40]!r} is a header; "
                    "use --header or --no-header"
                )
