"""The sets of flags that commands share. `_files.Files` acts on them."""

from __future__ import annotations

import argparse
import codecs
import csv
import math
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from fastsim.cli._messages import UsageError, say
from fastsim.cli._options import Flags, flag, switch
from fastsim.cli._synonyms import SynonymFlags
from fastsim.cli.tables._options import FORMATS, INPUT_FORMATS, Caution, ReadOptions
from fastsim.cli.tables._paths import lying_suffix

MODEL_HELP = "a model's name or file (default: default)"
_DELIMITER_NAMES = {"tab": "\t", r"\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}

input_flag = partial(flag, section="input")
output_flag = partial(flag, section="output")


def score_limit(text: str) -> float:
    if not 0 <= (value := number(text)) <= 5:
        raise argparse.ArgumentTypeError(f"expected a score from 0 to 5, got {text!r}")
    return value


def at_least(minimum: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < minimum:
            raise argparse.ArgumentTypeError(
                f"expected a whole number from {minimum}, got {text!r}"
            )
        return int(text)

    return whole_number


def number(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def text_argument(argument: str) -> str:
    """Under an ASCII locale, Python hands over the bytes of UTF-8 as lone surrogates."""
    try:
        return argument.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise argparse.ArgumentTypeError("the text is not valid UTF-8") from None


def check_suffix(path: str, *true_suffixes: str) -> None:
    """Refuses an output that is named for another format than it would hold."""
    if complaint := lying_suffix(path, true_suffixes):
        raise UsageError(f"{path}: {complaint}")


def plot_format(path: str) -> str:
    format = os.path.splitext(path)[1][1:].lower()
    if format not in ("png", "svg", "pdf"):
        raise UsageError(f"--plot writes a .png, .svg or .pdf file; got {path!r}")
    return format


def model_names(text: str) -> list[str]:
    return [text] if os.path.exists(text) else text.split(",")


def _delimiter(text: str) -> str:
    delimiter = _DELIMITER_NAMES.get(text.lower(), text)
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n':
        raise argparse.ArgumentTypeError(f"expected one ASCII character or 'tab', got {text!r}")
    return delimiter


def _is_quoted(text: str) -> bool:
    """Also takes the names that Python's csv module and pandas use."""
    if text not in ("csv", "minimal", "all", "none"):
        raise argparse.ArgumentTypeError(f"expected 'csv' or 'none', got {text!r}")
    return text != "none"


def _encoding(text: str) -> str:
    try:
        "".encode(text)
    except (LookupError, UnicodeError):
        raise argparse.ArgumentTypeError(f"unknown encoding {text!r}") from None
    return codecs.lookup(text).name.removesuffix("-sig")


@dataclass(frozen=True, kw_only=True)
class RunFlags(Flags):
    workers: int | None = flag(
        "--workers", type=at_least(1), metavar="N", help="default: all cores"
    )
    quiet: bool = switch("-q", "--quiet", help="no progress bar, no notes")
    output: str = output_flag(
        "-o", "--output", default="-", metavar="OUT", help="its suffix gives the format"
    )

    def report(self, message: str) -> None:
        """`say`; under --quiet, only for cautions."""
        if isinstance(message, Caution) or not self.quiet:
            say(message)


@dataclass(frozen=True, kw_only=True)
class ScoringFlags(SynonymFlags, RunFlags):
    """For a command that loads a model, however it names it."""


@dataclass(frozen=True, kw_only=True)
class ModelFlags(ScoringFlags):
    model: str = flag("--model", default="default", names_file=True, help=MODEL_HELP)


@dataclass(frozen=True, kw_only=True)
class OutputFlags(RunFlags):
    """For a command that writes a table."""

    output_format: str | None = output_flag(
        "--output-format", choices=FORMATS, help="if OUT's name doesn't say (default: as input)"
    )
    safe_csv: bool = switch(
        "--safe-csv", section="output", help="write CSV that no spreadsheet runs as formulas"
    )


@dataclass(frozen=True, kw_only=True)
class InputFlags(RunFlags):
    """How to read a table. Subclasses add the flags that choose its columns."""

    inputs: tuple[str, ...] = flag(
        default=(), metavar="FILE", nargs="*", help="files, folders or globs; - or none for stdin"
    )
    header: bool | None = input_flag(
        "--header", action=argparse.BooleanOptionalAction, help="whether the first row is a header"
    )
    format: str | None = input_flag(
        "--format", choices=INPUT_FORMATS, help="if the file's name doesn't say"
    )
    delimiter: str | None = input_flag(
        "--delimiter", type=_delimiter, metavar="D", help="one character, or 'tab'"
    )
    quoted: bool | None = input_flag(
        "--quoting", type=_is_quoted, metavar="{csv,none}", help='whether " encloses cells'
    )
    encoding: str | None = input_flag(
        "--encoding", type=_encoding, metavar="E", help="such as utf-16, cp1251 or shift_jis"
    )
    sheet: str | None = input_flag(
        "--sheet", once=True, metavar="S", help="the xlsx sheet: name, or number from 1"
    )
    skip_lines: int = input_flag(
        "--skip-lines", type=at_least(0), default=0, metavar="N", help="ignore the first N lines"
    )
    keep_blank_rows: bool = switch(
        "--keep-blank-rows", section="input", help="read blank rows as rows with no text"
    )
    on_error: str = input_flag(
        "--on-error",
        choices=("raise", "nan", "skip"),
        default="raise",
        help="for a bad row: stop (the default), keep it with no score, or move it to the rejects",
    )
    rejects: str | None = input_flag(
        "--rejects", metavar="PATH", help="where skipped rows go (default: OUT.rejects.jsonl)"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rejects and self.on_error != "skip":
            raise UsageError("--rejects needs --on-error skip")
        check_suffix(self.rejects or "", ".jsonl", ".ndjson", ".json", ".txt")

    def read_options(self) -> ReadOptions:
        return ReadOptions(
            header=self.header,
            format=self.format,
            delimiter=self.delimiter,
            quoted=self.quoted,
            encoding=self.encoding,
            sheet=self.sheet,
            skip_lines=self.skip_lines,
            keep_blank_rows=self.keep_blank_rows,
            on_error=self.on_error,
        )


@dataclass(frozen=True, kw_only=True)
class TextInputFlags(InputFlags):
    """One text a row."""

    column: str | None = input_flag(
        "--column", "--columns", once=True, metavar="C", help="the text: name or number"
    )

    def read_options(self) -> ReadOptions:
        columns = None if self.column is None else (self.column,)
        return replace(super().read_options(), text_count=1, columns=columns)


@dataclass(frozen=True, kw_only=True)
class PairInputFlags(InputFlags):
    """Two texts a row."""

    columns: str | None = input_flag(
        "--columns", once=True, metavar="A,B", help="the two texts: names, or numbers from 1"
    )
    parallel: bool = switch(
        "--parallel", section="input", help="the files hold one text a line, side by side"
    )

    def read_options(self) -> ReadOptions:
        return replace(super().read_options(), columns=self._text_columns(), parallel=self.parallel)

    def _text_columns(self) -> tuple[str, ...] | None:
        if self.columns is None:
            return None
        names = self._listed_columns()
        if len(names) != 2 or not all(names):
            raise UsageError(
                f"--columns needs two names or numbers, as in A,B; got {self.columns!r}"
            )
        return names

    def _listed_columns(self) -> tuple[str, ...]:
        names = next(csv.reader([self.columns or ""], skipinitialspace=True), [])
        return tuple(name.strip() for name in names)


@dataclass(frozen=True, kw_only=True)
class GoldInputFlags(PairInputFlags):
    """Two texts and a gold score a row. --columns may name the gold score's column third."""

    gold: str | None = input_flag(
        "--gold",
        "--gold-column",
        once=True,
        names_file=True,
        metavar="C",
        help="the column of gold scores, or a file of them",
    )
    group: str | None = input_flag(
        "--group",
        "--group-column",
        once=True,
        metavar="C",
        help="a column that names each row's subset",
    )

    def read_options(self) -> ReadOptions:
        gold = self._listed_columns()[2] if self._lists_gold() else self.gold
        return replace(super().read_options(), needs_gold=True, gold=gold, group=self.group)

    def _text_columns(self) -> tuple[str, ...] | None:
        return self._listed_columns()[:2] if self._lists_gold() else super()._text_columns()

    def _lists_gold(self) -> bool:
        return len(self._listed_columns()) == 3 and not self.gold
