"""The items that `dedupe --contained` and `--leaks` look for."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pyarrow as pa

import fastsim
from fastsim._engine.texts import as_batch
from fastsim._leaks.streaming import Ids, Repeats
from fastsim._native._core import first_equal
from fastsim.cli._corpus import other_read_options, shortened
from fastsim.cli._files import Files
from fastsim.cli.tables._arrays import concatenate, from_numpy, from_strings, literal
from fastsim.cli.tables._paths import expand, is_index


class Items:
    """The rows of all the files in turn. Equal rows share an *id*; a blank one has -1."""

    def __init__(self, files: dict[str, list[pa.Array]]) -> None:
        """`files` has the columns of each."""
        self.names = list(files)
        sizes = [len(columns[0]) for columns in files.values()]
        self.file_of = np.repeat(np.arange(len(sizes)), sizes)
        #: Of each row in its own file, from 1.
        self.numbers = np.concatenate([np.arange(1, size + 1) for size in sizes])
        self.columns = [
            pa.concat_arrays(parts).fill_null(literal(""))
            for parts in zip(*files.values(), strict=True)
        ]
        self.texts = one_text(self.columns)
        has_text = np.array([bool(text.strip()) for text in self.texts.to_pylist()], bool)
        self.ids = np.full(len(has_text), -1)
        firsts = first_equal(as_batch(self.texts))[has_text]
        self.ids[has_text] = np.unique(firsts, return_inverse=True)[1]
        self.repeats = Repeats(self.ids)

    def distinct(self, texts: pa.Array) -> pa.Array:
        """Of one value for each row, one for each id."""
        return texts.take(from_numpy(self.repeats.first_rows))

    def file_names(self, rows: Ids) -> pa.Array:
        return from_strings(self.names).take(from_numpy(self.file_of[rows]))

    def place(self, item: int) -> str:
        row = self.repeats.first_rows[item]
        return f"row {self.numbers[row]} of {self.names[self.file_of[row]]}"

    def text(self, item: int) -> str:
        return str(self.texts[self.repeats.first_rows[item]].as_py())

    def describe(self, item: int) -> str:
        return f"{self.place(item)}: {shortened(self.text(item))}"


def one_text(columns: list[pa.Array] | tuple[pa.Array, ...]) -> pa.Array:
    """The columns of each row, with a blank line between them."""
    if len(columns) == 1:
        return columns[0]
    return concatenate(*(column.fill_null(literal("")) for column in columns), between="\n\n")


def read_items(files: Files, paths: list[str], index: fastsim.Index | None) -> Items:
    """With --leaks each file is read alone, since test sets differ in their columns."""
    if not files.options.leaks:
        return Items({paths[0]: _of_index(index) if index is not None else _read(files, paths[0])})
    return Items(
        {
            path: _of_index(fastsim.Index.load(path))
            if is_index(path)
            else [one_text(_read(files, path))]
            for path in expand(paths, [])
        }
    )


def _of_index(index: fastsim.Index) -> list[pa.Array]:
    return [from_strings([index[row] or "" for row in range(len(index))])]


def _read(files: Files, path: str) -> list[pa.Array]:
    """Bad rows stay in place, blank, so that row numbers never shift."""
    given, usual = tuple(files.options.against_column), files.options.columns
    # A test set seldom has the column that holds the training text, such as "messages".
    is_optional = len(usual) == 1 and not usual[0].isdecimal()
    how = other_read_options(
        files, path, "--against-column", given, () if is_optional else usual, same_count=False
    )
    preferred = usual[0] if is_optional else how.preferred_column
    how = replace(how, text_count=len(how.columns or ()) or 1, preferred_column=preferred)
    reader, batches = files.open_input([path], how), []
    for batch in reader.unchecked_batches():
        reader.handle_bad_rows(batch)
        batches.append(batch.texts)
    return [pa.concat_arrays(parts) for parts in zip(*batches, strict=True)]
