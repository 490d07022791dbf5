"""What `search` and `dedupe` share: a whole file of texts, and a search with a progress bar."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

import fastsim
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import as_batch
from fastsim._search.corpus import Ids, can_be_scored
from fastsim._search.search import METHODS, Search
from fastsim.cli import _flags
from fastsim.cli._files import open_input, read_options, reporter
from fastsim.cli._messages import UsageError
from fastsim.cli._progress import progress
from fastsim.cli.tables._arrays import from_numpy
from fastsim.cli.tables._formats import are_plain_lines
from fastsim.cli.tables._paths import STDIN, expand, is_index
from fastsim.cli.tables._reader import with_faults

# Output is written this many rows at a time, since each row holds copies of its texts.
ROWS_AT_ONCE = 32_768


def add_search_flags(parser: argparse.ArgumentParser) -> None:
    _flags.add_model_flags(parser)
    _flags.add_input_flags(parser, texts=1)
    _flags.add_output_flags(parser)
    parser.add_argument(
        "--method",
        choices=METHODS,
        default="auto",
        help="score every pair, or only near ones (default: auto, which is exact for small files)",
    )
    parser.set_defaults(model=None)  # an index brings its own


def load_index(args: argparse.Namespace, path: str) -> fastsim.Index:
    if args.model:
        raise UsageError(f"{path} holds its own model; drop --model")
    index = fastsim.Index.load(path)
    reporter(args)(f"model {index.model.signature}")
    return index


def score_limit(text: str) -> float:
    if not 0 <= (value := _flags.number(text)) <= 5:
        raise argparse.ArgumentTypeError(f"expected a score from 0 to 5, got {text!r}")
    return value


class TextFile:
    """All rows of an input. Bad ones stay in place without a text, so row numbers never shift."""

    def __init__(
        self,
        stack: ExitStack,
        args: argparse.Namespace,
        inputs: Sequence[str] | None = None,
        **overrides: Any,
    ) -> None:
        self.reader = stack.enter_context(open_input(args, inputs, **overrides))
        batch = self.reader.read_all(keep_bad_rows=True)
        self.batch = with_faults(batch, _refusals(batch.texts[0], resolve_workers(args.workers)))
        self.reader.handle_bad_rows(self.batch)
        self.texts = self.batch.texts[0]
        self.is_passed_on = np.ones(len(batch), bool)
        if args.on_error == "skip":
            self.is_passed_on[list(self.batch.bad)] = False


def read_other(
    stack: ExitStack,
    args: argparse.Namespace,
    path: str,
    flag: str,
    column: str | None,
    usual_column: str | None = None,
) -> TextFile:
    """The input beside FILE. `column` is the value of `flag`; `usual_column` stands in for it."""
    overrides: dict[str, Any] = {"columns": column or usual_column, "columns_flag": flag}
    if not column and _is_list_beside_table(args, path):
        # These flags describe the table, and would cost the list its first lines.
        overrides |= {"columns": None, "header": None, "skip_lines": 0}
    return TextFile(stack, args, [path], **overrides)


def _is_list_beside_table(args: argparse.Namespace, path: str) -> bool:
    options, first = read_options(args), expand(args.inputs or [STDIN], [])[0]
    if is_index(first) or are_plain_lines([first], options):
        return False
    return are_plain_lines(expand([path], [])[:1], replace(options, skip_lines=0))


def _refusals(texts: pa.Array, workers: int) -> dict[int, str]:
    batch, reasons = as_batch(texts), {}
    for position in np.flatnonzero(~can_be_scored(batch, workers, "nan")).tolist():
        try:
            can_be_scored(batch.take(np.array([position])), 1, "raise")
        except fastsim.TextError as error:
            reasons[position] = f"the text {error.reason}"
    return reasons


@contextmanager
def open_search(args: argparse.Namespace, model: fastsim.Model, rows: int) -> Iterator[Search]:
    with progress(args, total=rows, unit="texts") as advance:
        shown = 0

        def show(done: int, total: int) -> None:
            nonlocal shown
            reached = rows * done // max(total, 1)
            advance(reached - shown)
            shown = reached

        yield Search(model, args.method, args.workers, "raise", progress=show)


def pieces(*columns: NDArray[Any]) -> Iterator[tuple[NDArray[Any], ...]]:
    """The columns, some rows at a time; one empty piece if there are none."""
    for start in range(0, len(columns[0]) or 1, ROWS_AT_ONCE):
        yield tuple(column[start : start + ROWS_AT_ONCE] for column in columns)


def texts_at(texts: pa.Array | fastsim.Index, positions: Ids) -> pa.Array:
    if isinstance(texts, fastsim.Index):
        return pa.array([texts[position] for position in positions], pa.large_string())
    return texts.take(from_numpy(positions))
