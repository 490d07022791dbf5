"""Write FILE without its near-duplicates, or list them as groups or pairs.

A row is dropped only for an earlier row that is kept and that it matches itself. With --against,
it is dropped only for a row of the other file. Row numbers count rows of data, from 1.
"""

from __future__ import annotations

import argparse
from contextlib import ExitStack
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from fastsim._search.index import Index
from fastsim._search.search import Search
from fastsim.cli._corpus import (
    TextFile,
    add_search_flags,
    load_index,
    open_search,
    pieces,
    read_other,
    score_limit,
    texts_at,
)
from fastsim.cli._files import open_output, protect, reporter
from fastsim.cli._messages import UsageError, counted
from fastsim.cli._scoring import load_model
from fastsim.cli.tables._paths import STDIN, is_index
from fastsim.cli.tables._writer import Writer

#: What --against names.
Other: TypeAlias = "pa.Array | Index | None"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--threshold", type=score_limit, default=4.0, metavar="X", help="default: 4.0")
    add("--against", metavar="OTHER", help="match rows with this file or index, not each other")
    add("--against-column", metavar="C", help="the text in OTHER (default: as --column)")
    choose = parser.add_mutually_exclusive_group().add_argument
    choose("--groups", action="store_true", help="keep all rows, and add each one's group")
    choose("--pairs", action="store_true", help="write the matching pairs")
    add("--group-column", dest="group_name", default="group", metavar="NAME", help="default: group")
    add_search_flags(parser)


def run(args: argparse.Namespace) -> None:
    if args.against_column and not args.against:
        raise UsageError("--against-column needs --against")
    if args.against == STDIN and args.inputs in ([], [STDIN]):
        raise UsageError("only one of FILE and --against can be stdin")
    protect(args, [args.against] if args.against else [])
    with ExitStack() as stack:
        other = load_index(args, args.against) if is_index(args.against or "") else None
        model = load_model(args, args.model or "default") if other is None else other.model
        file = TextFile(stack, args)
        if args.against and other is None:
            columns = args.against_column, args.columns
            other = read_other(stack, args, args.against, "--against-column", *columns).texts
        if args.groups and args.group_name in map(str.strip, file.reader.names):
            raise UsageError(
                f"there is a column {args.group_name!r} already; "
                "name the new one with --group-column"
            )
        writer = stack.enter_context(open_output(args, file.reader))
        with open_search(args, model, len(file.batch)) as search:
            write = _write_pairs if args.pairs else _write_rows
            summary = write(args, search, file, other, writer)
    reporter(args)(f"{summary} ({search.method_used} method)")


def _write_pairs(
    args: argparse.Namespace, search: Search, file: TextFile, other: Other, writer: Writer
) -> str:
    found = search.pairs(file.texts, other, args.threshold)
    partners = file.texts if other is None else other
    for i, j, scores in pieces(*found):
        left, right = texts_at(file.texts, i), texts_at(partners, j)
        columns = {"row_a": i + 1, "row_b": j + 1, "text_a": left, "text_b": right, "score": scores}
        writer.write(None, columns)
    return f"found {counted(len(found[0]), 'pair')} for {counted(len(file.batch), 'row')}"


def _write_rows(
    args: argparse.Namespace, search: Search, file: TextFile, other: Other, writer: Writer
) -> str:
    if other is not None:
        groups = search.matches_in(other, file.texts, args.threshold)
        is_duplicate = groups >= 0
    else:
        groups = search.groups(file.texts, args.threshold)
        is_duplicate = groups != np.arange(len(groups))
    if args.groups:
        groups = groups[file.is_passed_on]
        numbers = pa.array(groups + 1, mask=groups < 0)
        writer.write(file.batch.take(file.is_passed_on), {args.group_name: numbers})
    else:
        writer.write(file.batch.take(file.is_passed_on & ~is_duplicate))
    duplicates = counted(int(is_duplicate.sum()), "duplicate")
    return (
        f"{'found' if args.groups else 'dropped'} {duplicates} in {counted(len(file.batch), 'row')}"
    )
