"""Write the pairs of rows in tables A and B that stand for the same thing, or group A's own rows.

It needs no labels. Row numbers count rows of data, from 1.
"""

from __future__ import annotations

import argparse
from typing import Any

import numpy as np
import pyarrow as pa

from fastsim._linking import Linker
from fastsim._linking.linkage import Linkage, Links
from fastsim.cli._corpus import numbers_from_one, pieces
from fastsim.cli._files import Files
from fastsim.cli._flags import (
    add_input_flags,
    add_output_flags,
    add_run_flags,
    at_least,
    check_suffix,
    number,
    read_options,
)
from fastsim.cli._input_texts import free_name
from fastsim.cli._messages import UsageError, counted
from fastsim.cli._parser import Once, Options
from fastsim.cli.linking.pairs import Sides, open_doubtful, read_labels, write_pairs
from fastsim.cli.linking.table import InputTable
from fastsim.cli.tables._arrays import TEXT
from fastsim.cli.tables._destination import STDOUT, naming_errors
from fastsim.cli.tables._options import Caution, WriteOptions
from fastsim.cli.tables._paths import STDIN
from fastsim.cli.tables._writer import Writer


def _chance(text: str) -> float:
    if not 0 < (value := number(text)) <= 1:
        raise argparse.ArgumentTypeError(f"expected a chance above 0 and at most 1, got {text!r}")
    return value


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "fastsim link A [B] [options]"
    add_run_flags(parser)
    add_input_flags(parser)
    output = add_output_flags(parser)
    parser.add_argument(
        "--on",
        action="append",
        default=[],
        metavar="COLUMNS",
        help="what to compare, as in city,phone=tel,first+last=name (default: by name and content)",
    )
    parser.add_argument("--one-to-one", action="store_true", help="no row has several partners")
    output.add_argument("--min-chance", type=_chance, default=0.5, metavar="X", help="default: 0.5")
    output.add_argument(
        "--keep-unmatched",
        choices=("left", "right", "both"),
        help="also write the rows of A, B or both that have no partner",
    )
    learning = parser.add_argument_group("learning")
    learning.add_argument(
        "--doubtful", action=Once, metavar="FILE", help="write pairs to mark yes or no under match"
    )
    learning.add_argument(
        "--doubtful-count", type=at_least(1), default=50, metavar="N", help="default: 50"
    )
    learning.add_argument(
        "--labels",
        action="append",
        default=[],
        metavar="FILE",
        help="learn from the columns left_row, right_row and match; may be repeated",
    )
    learning.add_argument("--save-linker", action=Once, metavar="L.fsl", help="keep what it learnt")
    learning.add_argument("--linker", action=Once, metavar="L.fsl", help="use a saved linker")


def _check(options: Options) -> None:
    if len(options.inputs) not in (1, 2):
        raise UsageError("name one table or two; quote a glob, so that it counts as one")
    if [*options.inputs, *options.labels].count(STDIN) > 1:
        raise UsageError("only one input can be stdin")
    if len(options.inputs) == 1 and (options.one_to_one or options.keep_unmatched):
        raise UsageError("--one-to-one and --keep-unmatched are for two tables")
    if options.linker and (options.on or options.labels or options.save_linker):
        raise UsageError("--linker is fitted already; drop --on, --labels and --save-linker")
    if STDOUT in (options.doubtful, options.save_linker):
        raise UsageError("--doubtful and --save-linker need a file")
    if options.doubtful and options.doubtful == options.save_linker:
        raise UsageError("--doubtful and --save-linker need a file each")
    check_suffix(options.save_linker or "", ".fsl")


def run(options: Options) -> None:
    _check(options)
    how = read_options(options, whole_rows=True, holds_rows=True)
    with Files(options, how) as files:
        files.protect([*options.inputs, *options.labels, *filter(None, [options.linker])])
        if options.save_linker:
            files.check_extra_output(options.save_linker)
        tables = [InputTable(files, path, how) for path in options.inputs]
        sides = tables[0], tables[-1]
        writer = files.open_output(options, tables[0].reader, no_number="")
        if options.doubtful:
            marks = WriteOptions(safe_csv=options.safe_csv, raw_text=options.raw_text)
            doubtful = open_doubtful(files, options.doubtful, marks)
        linker, linkage = _compare(options, files, tables)
        if len(tables) == 1:
            summary = _write_groups(options, writer, tables[0], linkage)
        else:
            summary = _write_links(options, writer, sides, linkage)
        if options.doubtful:
            pairs = linkage.doubtful(options.doubtful_count)
            write_pairs(doubtful, sides, linkage, pairs, to_label=True)
            summary += f"; {counted(len(pairs[0]), 'pair')} to label in {options.doubtful}"
        if options.save_linker:
            with naming_errors(options.save_linker):
                linker.save(options.save_linker)
    options.report(summary)


def _compare(options: Options, files: Files, tables: list[InputTable]) -> tuple[Linker, Linkage]:
    sides, texts = (tables[0], tables[-1]), [table.texts for table in tables]
    if options.linker:
        linker = Linker.load(options.linker, workers=options.workers)
        linker.one_to_one |= options.one_to_one
        linkage = linker.compare(*texts)
    else:
        labelled = read_labels(files, options.labels, sides)
        if options.labels:
            count = len(labelled[0])
            note = f"learning from {counted(count, 'labelled pair')}"
            options.report(note if count else Caution("no pair is labelled yes or no under match"))
        on = [_field(item, sides) for listed in options.on for item in listed.split(",")]
        linker = Linker(on=on or None, one_to_one=options.one_to_one, workers=options.workers)
        linkage = linker.fit_compare(*texts, labelled=labelled)
    for left, right, kind in linker.fields_:
        other = f" with {'+'.join(right)}" * (left != right)
        options.report(f"compared {'+'.join(left)}{other} as {kind}")
    return linker, linkage


def _field(item: str, sides: Sides) -> list[list[str]]:
    left, _, right = item.partition("=")
    return [
        [
            table.column(name.strip())
            for name in ([part] if part in table.texts else part.split("+"))
        ]
        for table, part in zip(sides, (left, right or left), strict=True)
    ]


def _write_links(options: Options, writer: Writer, sides: Sides, linkage: Linkage) -> str:
    i, j, chances = linkage.links(options.min_chance)
    alone = [np.setdiff1d(table.kept_rows, rows) for table, rows in zip(sides, (i, j), strict=True)]
    summary = (
        f"found {counted(len(i), 'link')}; with no partner: {len(alone[0]):,} of "
        f"{len(sides[0]):,} rows on the left, {len(alone[1]):,} of {len(sides[1]):,} on the right"
    )
    left, right = (
        rows if options.keep_unmatched in (side, "both") else rows[:0]
        for rows, side in zip(alone, ("left", "right"), strict=True)
    )
    i = np.concatenate([i, left, np.full(len(right), -1)])
    j = np.concatenate([j, np.full(len(left), -1), right])
    chances = np.concatenate([chances, np.zeros(len(left) + len(right), np.float32)])
    order = np.lexsort((j, i, i < 0))
    links: Links = i[order], j[order], chances[order]
    write_pairs(writer, sides, linkage, links)
    return summary


def _write_groups(options: Options, writer: Writer, table: InputTable, linkage: Linkage) -> str:
    groups, chances = linkage.groups(options.min_chance)
    joined = np.flatnonzero(groups != np.arange(len(groups)))
    agreed = np.full(len(groups), None, object)
    agreed[joined] = list(map(", ".join, linkage.agreed(groups[joined], joined)))
    for (rows,) in pieces(table.kept_rows):
        columns: dict[str, Any] = table.cells(rows)
        added = {
            "group": numbers_from_one(groups[rows]),
            "chance": pa.array(chances[rows], from_pandas=True),
            "agreed": pa.array(agreed[rows], TEXT),
        }
        for name, cells in added.items():
            columns[free_name(name, columns)] = cells
        writer.write(None, columns)
    rows_count = len(table.kept_rows)
    return f"put {counted(rows_count, 'row')} in {counted(rows_count - len(joined), 'group')}"
