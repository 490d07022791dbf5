"""What `search` and `dedupe` share: a whole file of texts, and a search with a progress bar."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

import fastsim
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import as_batch
from fastsim._search.corpus import Ids, can_be_scored
from fastsim._search.search import METHODS, Method, Search
from fastsim.cli._files import Files
from fastsim.cli._flags import MODEL_HELP, InputFlags, OutputFlags, TextInputFlags, number
from fastsim.cli._messages import UsageError
from fastsim.cli._options import flag
from fastsim.cli._progress import progress
from fastsim.cli.tables._arrays import from_numpy
from fastsim.cli.tables._formats import are_plain_lines
from fastsim.cli.tables._options import ReadOptions
from fastsim.cli.tables._paths import STDIN, expand, is_index
from fastsim.cli.tables._reader import with_faults

# Output is written this many rows at a time, since each row holds copies of its texts.
ROWS_AT_ONCE = 32_768


@dataclass(frozen=True, kw_only=True)
class SearchFlags(OutputFlags, TextInputFlags):
    #: `None` unless it is given, since an index brings its own.
    model: str | None = flag("--model", names_file=True, help=MODEL_HELP)
    method: Method = flag(
        "--method",
        choices=METHODS,
        default="auto",
        help="score every pair, or only near ones (default: auto, which is exact for small files)",
    )


def load_index(options: SearchFlags, path: str) -> fastsim.Index:
    if options.model:
        raise UsageError(f"{path} holds its own model; drop --model")
    index = fastsim.Index.load(path)
    options.report(f"model {index.model.signature}")
    return index


def score_limit(text: str) -> float:
    if not 0 <= (value := number(text)) <= 5:
        raise argparse.ArgumentTypeError(f"expected a score from 0 to 5, got {text!r}")
    return value


class InputTexts:
    """All rows of an input. Bad ones stay in place without a text, so row numbers never shift."""

    def __init__(
        self, files: Files, inputs: Sequence[str] | None = None, how: ReadOptions | None = None
    ) -> None:
        self.reader = files.open_input(inputs, how)
        batch = self.reader.read_all(keep_bad_rows=True)
        workers = resolve_workers(files.options.workers)
        self.batch = with_faults(batch, _refusals(batch.texts[0], workers))
        self.reader.handle_bad_rows(self.batch)
        self.texts = self.batch.texts[0]
        self.is_passed_on = np.ones(len(batch), bool)
        if files.options.on_error == "skip":
            self.is_passed_on[list(self.batch.bad)] = False


def read_other(
    files: Files, path: str, flag: str, column: str | None, usual_column: str | None = None
) -> InputTexts:
    """The input beside FILE. `column` is the value of `flag`; `usual_column` stands in for it."""
    chosen = column or usual_column
    columns = None if chosen is None else (chosen,)
    how = replace(files.options.read_options(), columns=columns, columns_flag=flag)
    if not column and _is_list_beside_table(files.options, path):
        # These flags describe the table, and would cost the list its first lines.
        how = replace(how, columns=None, header=None, skip_lines=0)
    return InputTexts(files, [path], how)


def _is_list_beside_table(options: InputFlags, path: str) -> bool:
    how, first = options.read_options(), expand(options.inputs or [STDIN], [])[0]
    if is_index(first) or are_plain_lines([first], how):
        return False
    return are_plain_lines(expand([path], [])[:1], replace(how, skip_lines=0))


def _refusals(texts: pa.Array, workers: int) -> dict[int, str]:
    batch, reasons = as_batch(texts), {}
    for position in np.flatnonzero(~can_be_scored(batch, workers, "nan")).tolist():
        try:
            can_be_scored(batch.take(np.array([position])), 1, "raise")
        except fastsim.TextError as error:
            reasons[position] = f"the text {error.reason}"
    return reasons


@contextmanager
def open_search(options: SearchFlags, model: fastsim.Model, rows: int) -> Iterator[Search]:
    with progress(options, total=rows, unit="texts") as advance:
        shown = 0

        def show(done: int, total: int) -> None:
            nonlocal shown
            reached = rows * done // max(total, 1)
            advance(reached - shown)
            shown = reached

        yield Search(model, options.method, options.workers, "raise", progress=show)


def pieces(*columns: NDArray[Any]) -> Iterator[tuple[NDArray[Any], ...]]:
    """The columns, some rows at a time; one empty piece if there are none."""
    for start in range(0, len(columns[0]) or 1, ROWS_AT_ONCE):
        yield tuple(column[start : start + ROWS_AT_ONCE] for column in columns)


def texts_at(texts: pa.Array | fastsim.Index, positions: Ids) -> pa.Array:
    if isinstance(texts, fastsim.Index):
        return pa.array([texts[position] for position in positions], pa.large_string())
    return texts.take(from_numpy(positions))
