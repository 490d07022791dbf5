"""Opens a command's input and output as its flags say."""

from __future__ import annotations

import argparse
import csv
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace
from typing import Any

from fastsim.cli._messages import UsageError, counted, say
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._destination import STDOUT, check_destination, is_plain_file
from fastsim.cli.tables._gold_sets import read_gold_sets, semeval_partner
from fastsim.cli.tables._options import Caution, ReadOptions, WriteOptions
from fastsim.cli.tables._output import open_writer, output_format
from fastsim.cli.tables._paths import REJECTS_SUFFIX, STDIN, expand, is_index
from fastsim.cli.tables._reader import Reader
from fastsim.cli.tables._rejects import Rejects
from fastsim.cli.tables._writer import Writer


def reporter(args: argparse.Namespace) -> Callable[[str], None]:
    """`say`; under --quiet, only for cautions."""

    def report(message: str) -> None:
        if isinstance(message, Caution) or not getattr(args, "quiet", False):
            say(message)

    return report


def read_options(args: argparse.Namespace, **overrides: Any) -> ReadOptions:
    options = ReadOptions(
        text_count=args.text_count,
        needs_gold=args.needs_gold,
        gold=args.gold,
        group=args.group,
        header=args.header,
        format=args.format,
        delimiter=args.delimiter,
        quoted=args.quoting,
        encoding=args.encoding,
        sheet=args.sheet,
        skip_lines=args.skip_lines,
        keep_blank_rows=args.keep_blank_rows,
        parallel=args.parallel,
        on_error=args.on_error,
    )
    columns = overrides.pop("columns", args.columns)
    options = replace(options, **overrides)
    return options if columns is None else _with_columns(options, columns)


def _with_columns(options: ReadOptions, flag: str) -> ReadOptions:
    if options.text_count == 1:
        return replace(options, columns=(flag,))
    names = tuple(name.strip() for name in next(csv.reader([flag], skipinitialspace=True), []))
    if options.needs_gold and len(names) == 3 and not options.gold:
        return replace(options, columns=names[:2], gold=names[2])
    if len(names) != options.text_count or not all(names):
        raise UsageError(f"--columns needs two names or numbers, as in A,B; got {flag!r}")
    return replace(options, columns=names)


@contextmanager
def open_input(
    args: argparse.Namespace, inputs: Sequence[str] | None = None, **overrides: Any
) -> Iterator[Reader]:
    """Reads `inputs`, else the FILE arguments. `overrides` replace fields of `ReadOptions`."""
    inputs = _inputs(args, inputs)
    options = read_options(args, **overrides)
    with (
        _rejects(args, inputs) as rejects,
        closing(Reader(inputs, options, rejects=rejects, report=reporter(args))) as reader,
    ):
        yield reader


@contextmanager
def open_labelled(args: argparse.Namespace) -> Iterator[tuple[dict[str, Batch], Rejects | None]]:
    """The labelled pairs of each FILE, by a short name; SemEval's gs files are matched up."""
    inputs = _inputs(args, None)
    args.files_in_use += list(filter(None, map(semeval_partner, args.files_in_use)))
    with _rejects(args, inputs) as rejects:
        options = read_options(args)
        yield read_gold_sets(inputs, options, rejects=rejects, report=reporter(args)), rejects


def _inputs(args: argparse.Namespace, given: Sequence[str] | None) -> Sequence[str]:
    inputs = given or args.inputs
    if not inputs and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("name a file to read, or pipe one in")
    inputs = inputs or [STDIN]
    for path in filter(is_index, inputs):
        raise UsageError(f"{path} is an index, which only `search` and `dedupe --against` look in")
    protect(args, inputs)
    return inputs


def protect(args: argparse.Namespace, inputs: Sequence[str]) -> None:
    """From now on, no output of this run may replace these files, folders or globs."""
    args.files_in_use = [*files_in_use(args), *expand(inputs, [])]


def files_in_use(args: argparse.Namespace) -> list[str]:
    models = getattr(args, "model", None) or []
    named = [*([models] if isinstance(models, str) else models), getattr(args, "gold", None) or ""]
    return [*getattr(args, "files_in_use", []), *filter(os.path.isfile, named)]


@contextmanager
def _rejects(args: argparse.Namespace, inputs: Sequence[str]) -> Iterator[Rejects | None]:
    """A command that reads several inputs keeps one rejects file for each."""
    if args.on_error != "skip":
        if args.rejects:
            raise UsageError("--rejects needs --on-error skip")
        yield None
        return
    output = getattr(args, "output", None) or STDOUT
    source = "stdin" if inputs[0] == STDIN else os.path.basename(expand(inputs, [])[0])
    path = args.rejects or (output if is_plain_file(output) else source) + REJECTS_SUFFIX
    args.inputs_opened = getattr(args, "inputs_opened", 0) + 1
    if args.inputs_opened > 1:
        path = f"{path.removesuffix(REJECTS_SUFFIX)}.{args.inputs_opened}{REJECTS_SUFFIX}"
    if path == STDOUT:
        raise UsageError("--rejects needs a file")
    check_destination(path, files_in_use(args) + [output] * (output != STDOUT))
    with Rejects(path) as rejects:
        yield rejects
    rejects.remove_stale()
    if rejects.count:
        say(f"skipped {counted(rejects.count, 'bad row')}, kept in {path}")


def open_output(
    args: argparse.Namespace, reader: Reader | None = None, **overrides: Any
) -> AbstractContextManager[Writer]:
    """Writes OUT, or stdout in the format of `reader`. `overrides` replace `WriteOptions`."""
    options = WriteOptions(**{"format": args.output_format, "safe_csv": args.safe_csv, **overrides})
    check_destination(args.output, files_in_use(args))
    input_format = reader.format if reader else "tsv"
    if options.safe_csv and output_format(args.output, options, input_format) in (
        "jsonl",
        "parquet",
    ):
        raise UsageError("--safe-csv is for CSV or TSV output")
    dialect = reader.dialect if reader else None
    return open_writer(args.output, options, input_format=input_format, input_dialect=dialect)
