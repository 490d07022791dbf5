"""The sets of flags that commands share. `_files.Files` acts on them."""

from __future__ import annotations

import argparse
import codecs
import csv
import math
import os
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from fastsim.cli._messages import UsageError
from fastsim.cli._parser import Group, Once, Options
from fastsim.cli._synonyms import add_synonyms_flag
from fastsim.cli.tables._options import FORMATS, INPUT_FORMATS, ReadOptions
from fastsim.cli.tables._paths import lying_suffix

MODEL_HELP = "a model's name or file (default: default)"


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
    delimiter = "\t" if text.lower() in ("tab", r"\t") else text
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n':
        raise argparse.ArgumentTypeError(f"expected one ASCII character or 'tab', got {text!r}")
    return delimiter


def _encoding(text: str) -> str:
    try:
        "".encode(text)
    except (LookupError, UnicodeError):
        raise argparse.ArgumentTypeError(f"unknown encoding {text!r}") from None
    return codecs.lookup(text).name.removesuffix("-sig")


def add_run_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=at_least(1), metavar="N", help="default: all cores")
    parser.add_argument("-q", "--quiet", action="store_true", help="no progress bar, no notes")


def add_model_flags(parser: argparse.ArgumentParser, default: str | None = "default") -> None:
    parser.add_argument("--model", default=default, help=MODEL_HELP)
    add_synonyms_flag(parser)


def add_output_flags(parser: argparse.ArgumentParser) -> Group:
    """For a command that writes a table."""
    output = parser.add_argument_group("output")
    output.add_argument(
        "-o", "--output", default="-", metavar="OUT", help="its suffix gives the format"
    )
    output.add_argument(
        "--output-format", choices=FORMATS, help="if OUT's name doesn't say (default: as input)"
    )
    marks = output.add_mutually_exclusive_group()
    marks.add_argument(
        "--raw-text", action="store_true", help="in CSV and TSV, put no ' before text such as =1+1"
    )
    marks.add_argument(
        "--safe-csv", action="store_true", help="put that ' in a CSV's own rows too, and add a BOM"
    )
    return output


def add_input_flags(parser: argparse.ArgumentParser) -> Group:
    """How to read a table. The caller adds the flags that choose its columns."""
    inputs = parser.add_argument_group("input")
    parser.add_argument(
        "inputs", metavar="FILE", nargs="*", help="files, folders or globs; - or none for stdin"
    )
    inputs.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether the first row is a header"
    )
    inputs.add_argument("--format", choices=INPUT_FORMATS, help="if the file's name doesn't say")
    inputs.add_argument("--delimiter", type=_delimiter, metavar="D", help="one character, or 'tab'")
    inputs.add_argument("--quoting", choices=("csv", "none"), help='whether " encloses cells')
    inputs.add_argument(
        "--encoding", type=_encoding, metavar="E", help="such as utf-16, cp1251 or shift_jis"
    )
    inputs.add_argument(
        "--sheet", action=Once, metavar="S", help="the xlsx sheet: name, or number from 1"
    )
    inputs.add_argument(
        "--skip-lines", type=at_least(0), default=0, metavar="N", help="ignore the first N lines"
    )
    inputs.add_argument(
        "--keep-blank-rows", action="store_true", help="read blank rows as rows with no text"
    )
    inputs.add_argument(
        "--on-error",
        choices=("raise", "nan", "skip"),
        default="raise",
        help="for a bad row: stop (the default), keep it with no score, or move it to the rejects",
    )
    inputs.add_argument(
        "--rejects", metavar="PATH", help="where skipped rows go (default: OUT.rejects.jsonl)"
    )
    return inputs


def add_text_flags(parser: argparse.ArgumentParser) -> None:
    inputs = add_input_flags(parser)
    inputs.add_argument(
        "--column", "--columns", action=Once, metavar="C", help="the text: name or number"
    )


def add_pair_flags(parser: argparse.ArgumentParser) -> Group:
    inputs = add_input_flags(parser)
    inputs.add_argument(
        "--columns", action=Once, metavar="A,B", help="the two texts: names, or numbers from 1"
    )
    inputs.add_argument(
        "--parallel", action="store_true", help="the files hold one text a line, side by side"
    )
    return inputs


def add_gold_flags(parser: argparse.ArgumentParser) -> None:
    inputs = add_pair_flags(parser)
    inputs.add_argument(
        "--gold",
        action=Once,
        metavar="C",
        help="the column of gold scores, or a file of them",
    )
    inputs.add_argument(
        "--group",
        action=Once,
        metavar="C",
        help="a column that names each row's subset",
    )


def read_options(options: Options, **wanted: Any) -> ReadOptions:
    """What the flags of `add_input_flags` say, and the fields in `wanted`."""
    if options.rejects and options.on_error != "skip":
        raise UsageError("--rejects needs --on-error skip")
    check_suffix(options.rejects or "", ".jsonl", ".ndjson", ".json", ".txt")
    names = "header format delimiter encoding sheet skip_lines keep_blank_rows on_error"
    given = {name: getattr(options, name) for name in names.split()}
    return ReadOptions(quoted=options.quoting and options.quoting == "csv", **given, **wanted)


def text_options(options: Options, **wanted: Any) -> ReadOptions:
    columns = None if options.column is None else (options.column,)
    return read_options(options, text_count=1, columns=columns, **wanted)


def pair_options(options: Options) -> ReadOptions:
    names = _listed(options.columns)
    if names is not None and (len(names) != 2 or not all(names)):
        raise UsageError(
            f"--columns needs two names or numbers, as in A,B; got {options.columns!r}"
        )
    return read_options(options, columns=names, parallel=options.parallel, may_guess_encoding=True)


def gold_options(options: Options) -> ReadOptions:
    """--columns may name the gold score's column third."""
    names, gold = _listed(options.columns), options.gold
    if names and len(names) == 3 and not gold:
        how, gold = read_options(options, columns=names[:2], parallel=options.parallel), names[2]
    else:
        how = pair_options(options)
    # The names of groups are written out.
    wanted = {"gold": gold, "group": options.group, "may_guess_encoding": not options.group}
    return replace(how, needs_gold=True, **wanted)


def _listed(names: str | None) -> tuple[str, ...] | None:
    if names is None:
        return None
    return tuple(name.strip() for name in next(csv.reader([names], skipinitialspace=True), []))
