"""Write FILE without its near-duplicates, or list them as groups or pairs.

A row is dropped only for an earlier row that is kept and that it matches itself. With --against,
it is dropped only for a row of the other file; with --leaks or --contained too, for one that it
holds among more text, and FILE may be of any size. Row numbers count rows of data, from 1.
"""

from __future__ import annotations

import argparse
import csv
from dataclasses import replace
from functools import partial

import numpy as np

import fastsim
from fastsim._leaks.contained import DEFAULT_THRESHOLD
from fastsim._search.arrays import Ids, Matches
from fastsim._search.groups import Duplicates
from fastsim._search.rows import DistinctRows
from fastsim._search.search import Search
from fastsim.cli._contained import drop_holders
from fastsim.cli._corpus import (
    add_search_flags,
    load_index,
    numbers_from_one,
    open_search,
    other_read_options,
    start_run,
)
from fastsim.cli._dedupe_large import (
    add_large_flags,
    bytes_for_rows,
    check_large_flags,
    dedupe_large,
)
from fastsim.cli._files import Files
from fastsim.cli._flags import (
    add_input_flags,
    add_output_flags,
    read_options,
    score_limit,
)
from fastsim.cli._input_texts import InputTexts, Wanted
from fastsim.cli._messages import UsageError, counted
from fastsim.cli._parser import Once, Options
from fastsim.cli._review import least_similar, open_dropped, warning_on_lengths, write_pairs
from fastsim.cli._scoring import load_model
from fastsim.cli._work_folder import remove_stopped_work, spool_folder
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._destination import STDOUT
from fastsim.cli.tables._options import ReadOptions
from fastsim.cli.tables._paths import STDIN, is_index
from fastsim.cli.tables._writer import Writer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_search_flags(parser)
    inputs = add_input_flags(parser)
    output = add_output_flags(parser)
    inputs.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="C",
        help="the text: name or number; if repeated, every column must match",
    )
    inputs.add_argument(
        "--columns",
        dest="column_lists",
        action="append",
        default=[],
        metavar="A,B",
        help="the same as --column A --column B",
    )
    inputs.add_argument(
        "--by", action=Once, metavar="C", help="compare only rows that are equal in this column"
    )
    parser.add_argument(
        "--threshold",
        type=score_limit,
        metavar="X",
        help="merge rows that score this much, and not only those that are the same; "
        f"with --contained, a coverage up to 1 (default: {DEFAULT_THRESHOLD})",
    )
    parser.add_argument(
        "--whole-texts",
        action="store_true",
        help="don't also compare rows without the text that many of them share",
    )
    parser.add_argument(
        "--against",
        dest="against_files",
        action="append",
        default=[],
        metavar="OTHER",
        help="match rows with this file or index, not each other; with --leaks, may be repeated",
    )
    parser.add_argument(
        "--against-column",
        action="append",
        default=[],
        metavar="C",
        help="the text in OTHER, once for each --column (default: the same names)",
    )
    inside = parser.add_mutually_exclusive_group()
    inside.add_argument(
        "--leaks",
        action="store_true",
        help="with --against: match a row that holds a test item, copied, renumbered or reworded",
    )
    inside.add_argument(
        "--contained",
        action="store_true",
        help="with --against: match a row that holds a text of OTHER among more text",
    )
    result = parser.add_mutually_exclusive_group()
    result.add_argument(
        "--groups", action="store_true", help="keep all rows, and add each one's group"
    )
    result.add_argument("--pairs", action="store_true", help="write the matching pairs")
    parser.add_argument(
        "--group-column", dest="group_name", default="group", metavar="NAME", help="default: group"
    )
    output.add_argument(
        "--dropped",
        action=Once,
        metavar="PATH",
        help="also write each dropped row beside its match; a PATH.html is a page to review",
    )
    add_large_flags(parser)


def _check(options: Options) -> None:
    check_large_flags(options)
    count = len(options.columns) or 1
    if options.against_column and not options.against:
        raise UsageError("--against-column needs --against")
    if len(set(options.against_files)) > 1 and not options.leaks:
        raise UsageError("--against is given more than once, but takes one value without --leaks")
    if options.contained or options.leaks:
        _check_contained(options)
        count = len(options.against_column) or 1
    if options.against_column and len(options.against_column) != count:
        raise UsageError(f"give --against-column once for each --column: {counted(count, 'time')}")
    if (
        options.against
        and is_index(options.against)
        and (count > 1 or options.against_column or options.by)
    ):
        raise UsageError(f"{options.against} is an index, which holds one text a row")
    if options.against == STDIN and options.inputs in ([], [STDIN]):
        raise UsageError("only one of FILE and --against can be stdin")
    if options.dropped and options.pairs:
        raise UsageError("--pairs drops no rows, so --dropped would be empty")
    if options.dropped == STDOUT:
        raise UsageError("--dropped needs a file")


def _check_contained(options: Options) -> None:
    flag = "--leaks" if options.leaks else "--contained"
    if not options.against:
        raise UsageError(f"{flag} needs --against, the file of texts to look for")
    if options.contained and not 0 < options.threshold <= 1:
        raise UsageError("with --contained, --threshold is a coverage above 0 and up to 1")
    if options.whole_texts or options.method != "auto" or options.by:
        raise UsageError(f"{flag} has one method; drop --method, --by and --whole-texts")


def _settle(options: Options) -> None:
    """Adds the options that follow from the flags."""
    options.against = next(iter(options.against_files), None)
    if options.leaks and (options.threshold is not None or options.model or options.synonyms):
        raise UsageError("--leaks has no settings; drop --threshold, --model and --synonyms")
    if options.threshold is None and options.contained:
        options.threshold = DEFAULT_THRESHOLD
    # A comma that a space follows is part of a name.
    listed = ([text] if ", " in text else next(csv.reader([text])) for text in options.column_lists)
    options.columns = (*options.column, *(name for names in listed for name in names))


def _read_options(options: Options) -> ReadOptions:
    count, columns = len(options.columns) or 1, options.columns or None
    how = read_options(options, text_count=count, columns=columns, columns_flag="--column")
    shows_texts = options.pairs or options.dropped or options.against
    return replace(how, group=options.by, may_guess_encoding=not shows_texts)


def run(options: Options) -> None:
    _settle(options)
    _check(options)
    if options.contained or options.leaks:
        return drop_holders(options, _read_options(options))
    against = options.against
    with Files(options, _read_options(options)) as files:
        files.protect([against] if against else [])
        index = load_index(options, against) if against and is_index(against) else None
        model = load_model(options, options.model or "default") if index is None else index.model
        wanted: Wanted = "texts" if options.pairs else "batches"
        file = InputTexts(files, start_run(options, model), wanted, folder=spool_folder(options))
        if options.groups and options.group_name in map(str.strip, file.reader.names):
            raise UsageError(
                f"there is a column {options.group_name!r} already; "
                "name the new one with --group-column"
            )
        other_file = _read_other(options, files, model) if index is None else None
        other = None if index is None else index._state.rows
        other = other if other_file is None else other_file.rows
        writer = files.open_output(options, file.reader)
        dropped, write = open_dropped(files), partial(_write_rows, options, writer)
        if not file.read(bytes_for_rows(options)).fits:
            return _report(options, dedupe_large(files, file, model, write, dropped))
        rows = file.rows
        if other is not None and (warning := warning_on_lengths(rows, other, str(against))):
            options.report(warning)
        sides = file.keyed_rows(), other if other_file is None else other_file.keyed_rows()
        with open_search(options, model, whole_texts=options.whole_texts) as search:
            if options.pairs:
                pairs = search.pairs(*sides, options.threshold)
                notes = _write_pairs(search, rows, other, pairs, writer)
            else:
                found = search.duplicates(*sides, options.threshold)
                for batch, numbers in file.batches():
                    write(batch, numbers, found.rows[numbers])
                notes = _review(options, search, rows, other, found, dropped)
    remove_stopped_work(options)
    if search.framed_rows:
        options.report(
            f"text that many rows share makes up much of {counted(search.framed_rows, 'row')}, "
            "which had to match without it too (see --whole-texts)"
        )
    if against:
        notes.append(
            "to also find rows that renumber or reword a test item, or hold one, add --leaks"
        )
    _report(options, notes)


def _report(options: Options, notes: list[str]) -> None:
    for note in notes:
        options.report(note)


def _read_other(options: Options, files: Files, model: fastsim.Model) -> InputTexts | None:
    if options.against is None:
        return None
    columns = tuple(options.against_column), options.columns
    how = other_read_options(files, options.against, "--against-column", *columns)
    how = replace(how, text_count=len(how.columns or ()) or 1)
    return InputTexts(files, start_run(options, model), "texts", [options.against], how).read()


def _write_pairs(
    search: Search, rows: DistinctRows, other: DistinctRows | None, found: Matches, writer: Writer
) -> list[str]:
    write_pairs(writer, rows, rows if other is None else other, found, ("{}_a", "{}_b"))
    counts = counted(len(found[0]), "pair"), counted(len(rows.ids), "row")
    return [f"found {counts[0]} for {counts[1]} ({search.method_used} method)"]


def _write_rows(options: Options, writer: Writer, batch: Batch, rows: Ids, groups: Ids) -> None:
    if not options.groups:
        return writer.write(batch.take(groups < 0))
    if options.against is None:
        groups = np.where(groups < 0, rows, groups)
    writer.write(batch, {options.group_name: numbers_from_one(groups)})


def _review(
    options: Options,
    search: Search,
    rows: DistinctRows,
    other: DistinctRows | None,
    found: Duplicates,
    dropped: Writer | None,
) -> list[str]:
    """Writes the dropped rows, and gives the lines that the run ends with."""
    partners, duplicates = rows if other is None else other, np.flatnonzero(found.rows >= 0)
    merged = duplicates, found.rows[duplicates], found.scores[duplicates]
    if dropped is not None:
        write_pairs(dropped, rows, partners, merged, ("{}", "kept_{}"))
    verb = "found" if options.groups else "dropped"
    counts = counted(len(duplicates), "duplicate"), counted(len(rows.ids), "row")
    summary = f"{verb} {counts[0]} in {counts[1]} ({search.method_used} method)"
    return [summary, *least_similar(rows, partners, merged, options.against)]
