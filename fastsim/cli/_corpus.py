"""What `search`, `dedupe` and `cluster` share."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

import fastsim
from fastsim._engine.runtime import resolve_workers
from fastsim._native._core import pack_texts
from fastsim._search.arrays import Ids
from fastsim._search.candidates import METHODS
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun
from fastsim._search.search import Search
from fastsim.cli._files import Files
from fastsim.cli._flags import (
    add_model_flags,
    add_run_flags,
)
from fastsim.cli._messages import UsageError
from fastsim.cli._parser import Options
from fastsim.cli._progress import share_done
from fastsim.cli.tables._arrays import TEXT
from fastsim.cli.tables._formats import are_plain_lines
from fastsim.cli.tables._options import ReadOptions
from fastsim.cli.tables._paths import STDIN, expand, is_index

# Output is written this many rows at a time, since each row holds copies of its texts.
ROWS_AT_ONCE = 4096
_SHOWN_CHARACTERS = 100


def add_search_flags(parser: argparse.ArgumentParser) -> None:
    add_model_flags(parser, default=None)  # an index brings its own
    add_run_flags(parser)
    parser.add_argument(
        "--method",
        choices=METHODS,
        default="auto",
        help="miss no match, or score only the nearest rows (default: auto, by estimated cost)",
    )


def load_index(options: Options, path: str) -> fastsim.Index:
    if options.model or options.synonyms:
        given = "--model" if options.model else "--synonyms"
        raise UsageError(f"{path} holds its own model; drop {given}")
    index = fastsim.Index.load(path)
    options.report(f"model {index.model.signature}")
    return index


def start_run(options: Options, model: fastsim.Model) -> SearchRun:
    return SearchRun(model, resolve_workers(options.workers))


def other_read_options(
    files: Files,
    path: str,
    flag: str,
    columns: tuple[str, ...],
    usual: tuple[str, ...] = (),
    *,
    same_count: bool = True,
) -> ReadOptions:
    """For the input beside FILE. `columns` are the values of `flag`; `usual` stand in for them."""
    how = replace(files.how, columns=columns or usual or None, columns_flag=flag)
    may_be_list = how.text_count == 1 or not same_count
    if not columns and may_be_list and _is_list_beside_table(files, path):
        # These flags describe the table, and would cost the list its first lines.
        how = replace(how, columns=None, header=None, skip_lines=0)
    return how


def _is_list_beside_table(files: Files, path: str) -> bool:
    how, first = files.how, expand(files.options.inputs or [STDIN], [])[0]
    if is_index(first) or are_plain_lines([first], how):
        return False
    return are_plain_lines(expand([path], [])[:1], replace(how, skip_lines=0))


@contextmanager
def open_search(
    options: Options, model: fastsim.Model, *, whole_texts: bool = False
) -> Iterator[Search]:
    with share_done(options) as show:
        how = options.method, options.workers
        yield Search(model, *how, "raise", whole_texts=whole_texts, progress=show)


def pieces(*columns: NDArray[Any]) -> Iterator[tuple[NDArray[Any], ...]]:
    """The columns, some rows at a time; one empty piece if there are none."""
    for start in range(0, len(columns[0]) or 1, ROWS_AT_ONCE):
        yield tuple(column[start : start + ROWS_AT_ONCE] for column in columns)


def texts_at(rows: DistinctRows, positions: Ids, column: int = 0) -> pa.Array:
    """Precondition: these rows hold some text."""
    data, offsets = pack_texts(rows.columns[column].texts.take(rows.ids[positions]))
    return pa.Array.from_buffers(TEXT, len(positions), [None, *map(pa.py_buffer, (offsets, data))])


def shortened(text: str) -> str:
    line = " ".join(text[: 8 * _SHOWN_CHARACTERS].split())
    return line if len(line) <= _SHOWN_CHARACTERS else line[: _SHOWN_CHARACTERS - 3] + "..."


def numbers_from_one(rows: Ids) -> pa.Array:
    """Null for -1."""
    valid = pa.py_buffer(np.packbits(rows >= 0, bitorder="little"))
    return pa.Array.from_buffers(pa.int64(), len(rows), [valid, pa.py_buffer(rows + 1)])
