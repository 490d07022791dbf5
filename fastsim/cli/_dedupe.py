"""Write FILE without its near-duplicates, or list them as groups or pairs.

A row is dropped only for an earlier row that is kept and that it matches itself. With --against,
it is dropped only for a row of the other file. Row numbers count rows of data, from 1.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from fastsim._search.index import Index
from fastsim._search.search import Search
from fastsim.cli._corpus import (
    InputTexts,
    SearchFlags,
    load_index,
    open_search,
    pieces,
    read_other,
    score_limit,
    texts_at,
)
from fastsim.cli._files import Files
from fastsim.cli._messages import UsageError, counted
from fastsim.cli._options import flag, switch
from fastsim.cli._scoring import load_model
from fastsim.cli.tables._paths import STDIN, is_index
from fastsim.cli.tables._writer import Writer

#: What --against names.
Other: TypeAlias = "pa.Array | Index | None"


@dataclass(frozen=True, kw_only=True)
class Options(SearchFlags):
    threshold: float = flag(
        "--threshold", type=score_limit, default=4.0, metavar="X", help="default: 4.0"
    )
    against: str | None = flag(
        "--against",
        once=True,
        metavar="OTHER",
        help="match rows with this file or index, not each other",
    )
    against_column: str | None = flag(
        "--against-column", once=True, metavar="C", help="the text in OTHER (default: as --column)"
    )
    groups: bool = switch(
        "--groups", excludes="result", help="keep all rows, and add each one's group"
    )
    pairs: bool = switch("--pairs", excludes="result", help="write the matching pairs")
    group_name: str = flag("--group-column", default="group", metavar="NAME", help="default: group")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.against_column and not self.against:
            raise UsageError("--against-column needs --against")
        if self.against == STDIN and self.inputs in ((), (STDIN,)):
            raise UsageError("only one of FILE and --against can be stdin")


def run(options: Options) -> None:
    against = options.against
    with Files(options) as files:
        files.protect([against] if against else [])
        other = load_index(options, against) if against and is_index(against) else None
        model = load_model(options, options.model or "default") if other is None else other.model
        file = InputTexts(files)
        if against and other is None:
            columns = options.against_column, options.column
            other = read_other(files, against, "--against-column", *columns).texts
        if options.groups and options.group_name in map(str.strip, file.reader.names):
            raise UsageError(
                f"there is a column {options.group_name!r} already; "
                "name the new one with --group-column"
            )
        writer = files.open_output(options, file.reader)
        with open_search(options, model, len(file.batch)) as search:
            write = _write_pairs if options.pairs else _write_rows
            summary = write(options, search, file, other, writer)
    options.report(f"{summary} ({search.method_used} method)")


def _write_pairs(
    options: Options, search: Search, file: InputTexts, other: Other, writer: Writer
) -> str:
    found = search.pairs(file.texts, other, options.threshold)
    partners = file.texts if other is None else other
    for i, j, scores in pieces(*found):
        left, right = texts_at(file.texts, i), texts_at(partners, j)
        columns = {"row_a": i + 1, "row_b": j + 1, "text_a": left, "text_b": right, "score": scores}
        writer.write(None, columns)
    return f"found {counted(len(found[0]), 'pair')} for {counted(len(file.batch), 'row')}"


def _write_rows(
    options: Options, search: Search, file: InputTexts, other: Other, writer: Writer
) -> str:
    if other is not None:
        groups = search.matches_in(other, file.texts, options.threshold)
        is_duplicate = groups >= 0
    else:
        groups = search.groups(file.texts, options.threshold)
        is_duplicate = groups != np.arange(len(groups))
    if options.groups:
        groups = groups[file.is_passed_on]
        numbers = pa.array(groups + 1, mask=groups < 0)
        writer.write(file.batch.take(file.is_passed_on), {options.group_name: numbers})
    else:
        writer.write(file.batch.take(file.is_passed_on & ~is_duplicate))
    duplicates = counted(int(is_duplicate.sum()), "duplicate")
    verb = "found" if options.groups else "dropped"
    return f"{verb} {duplicates} in {counted(len(file.batch), 'row')}"
