"""Opens a command's input and output as its flags say."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import replace
from typing import Any

from fastsim.cli._messages import UsageError, counted, say
from fastsim.cli._parser import Options
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._destination import STDOUT, check_destination, is_plain_file
from fastsim.cli.tables._gold_sets import read_gold_sets, semeval_partner
from fastsim.cli.tables._options import ReadOptions, WriteOptions
from fastsim.cli.tables._output import open_writer, output_format
from fastsim.cli.tables._paths import REJECTS_SUFFIX, STDIN, expand, is_index
from fastsim.cli.tables._reader import Reader
from fastsim.cli.tables._rejects import Rejects
from fastsim.cli.tables._writer import Writer


class Files(ExitStack):
    """The files of one run. They stay open until its `with` block ends.

    It remembers every file that the run reads, and lets no output replace one.
    """

    def __init__(self, options: Options, how: ReadOptions) -> None:
        super().__init__()
        self.options, self.how = options, how
        self._in_use = options.named_files()
        self._rejects_files = 0

    def protect(self, inputs: Sequence[str]) -> None:
        """From now on, no output may replace these files, folders or globs."""
        self._in_use += expand(inputs, [])

    def check_output(self) -> None:
        """Refuses an OUT that can't be written, or that the run reads."""
        check_destination(self.options.output, self._in_use)

    def check_extra_output(self, path: str) -> None:
        """The same for a file that is written beside OUT, and so may not be OUT either."""
        output = self.options.output
        check_destination(path, self._in_use + [output] * (output != STDOUT))

    def open_input(
        self, inputs: Sequence[str] | None = None, how: ReadOptions | None = None
    ) -> Reader:
        """By default, reads the FILE arguments as the flags say."""
        inputs = self._checked_inputs(inputs or self.options.inputs)
        how = how or self.how
        reader = Reader(inputs, how, rejects=self._open_rejects(inputs), report=self.options.report)
        return self.enter_context(closing(reader))

    def open_labelled(self) -> tuple[dict[str, Batch], Rejects | None]:
        """The labelled pairs of each FILE, by a short name; SemEval's gs files are matched up."""
        inputs = self._checked_inputs(self.options.inputs)
        self._in_use += list(filter(None, map(semeval_partner, self._in_use)))
        how, rejects = self.how, self._open_rejects(inputs)
        return read_gold_sets(inputs, how, rejects=rejects, report=self.options.report), rejects

    def open_output(
        self, options: Options, reader: Reader | None = None, **overrides: Any
    ) -> Writer:
        """Writes OUT, or stdout in the format of `reader`. `overrides` replace `WriteOptions`."""
        how = WriteOptions(
            format=options.output_format, safe_csv=options.safe_csv, raw_text=options.raw_text
        )
        how = replace(how, **overrides)
        check_destination(options.output, self._in_use)
        format, dialect = (reader.format, reader.dialect) if reader else ("tsv", None)
        if how.safe_csv and output_format(options.output, how, format) not in (
            "tsv",
            "csv",
            "xlsx",
        ):
            raise UsageError("--safe-csv is for CSV or TSV output")
        workbook = reader and reader.workbook
        writer = open_writer(
            options.output, how, input_format=format, input_dialect=dialect, workbook=workbook
        )
        return self.enter_context(_with_notes(writer))

    def _checked_inputs(self, inputs: Sequence[str]) -> Sequence[str]:
        if not inputs and (sys.stdin is None or sys.stdin.isatty()):
            raise UsageError("name a file to read, or pipe one in")
        inputs = list(inputs or [STDIN])
        for path in filter(is_index, inputs):
            raise UsageError(
                f"{path} is an index, which only `search` and `dedupe --against` look in"
            )
        self.protect(inputs)
        return inputs

    def _open_rejects(self, inputs: Sequence[str]) -> Rejects | None:
        """A command that reads several inputs keeps one rejects file for each."""
        if self.options.on_error != "skip":
            return None
        output = self.options.output
        source = "stdin" if inputs[0] == STDIN else os.path.basename(expand(inputs, [])[0])
        usual = (output if is_plain_file(output) else source) + REJECTS_SUFFIX
        path = self.options.rejects or usual
        self._rejects_files += 1
        if self._rejects_files > 1:
            path = f"{path.removesuffix(REJECTS_SUFFIX)}.{self._rejects_files}{REJECTS_SUFFIX}"
        if path == STDOUT:
            raise UsageError("--rejects needs a file")
        self.check_extra_output(path)
        return self.enter_context(_keeping_rejects(path))


@contextmanager
def _with_notes(opening: AbstractContextManager[Writer]) -> Iterator[Writer]:
    with opening as writer:
        yield writer
    for note in writer.notes:
        say(note)


@contextmanager
def _keeping_rejects(path: str) -> Iterator[Rejects]:
    with Rejects(path) as rejects:
        yield rejects
    rejects.remove_stale()
    if rejects.count:
        say(f"skipped {counted(rejects.count, 'bad row')}, kept in {path}")
