"""The flags that commands share. `_files` and `_scoring` act on them."""

from __future__ import annotations

import argparse
import codecs
import math
import os
from collections.abc import Callable

from fastsim.cli.tables._options import FORMATS

_DELIMITER_NAMES = {"tab": "\t", r"\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}


def add_input_flags(
    parser: argparse.ArgumentParser, *, texts: int = 2, gold: bool = False, files: bool = True
) -> None:
    """For `texts` text columns (1 or 2); `gold` adds --gold and --group; `files` adds FILE..."""
    parser.set_defaults(text_count=texts, needs_gold=gold, gold=None, group=None, parallel=False)
    if files:
        parser.add_argument(
            "inputs", metavar="FILE", nargs="*", help="files, folders or globs; - or none for stdin"
        )
    add = parser.add_argument_group("input").add_argument
    if texts == 1:
        add("--column", "--columns", dest="columns", metavar="C", help="the text: name or number")
    else:
        add("--columns", metavar="A,B", help="the two texts: names, or numbers from 1")
        add("--parallel", action="store_true", help="the files hold one text a line, side by side")
    if gold:
        add(
            "--gold",
            "--gold-column",
            metavar="C",
            help="the column of gold scores, or a file of them",
        )
        add("--group", "--group-column", metavar="C", help="a column that names each row's subset")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row is a header")
    add("--format", choices=FORMATS, help="if the file's name doesn't say")
    add("--delimiter", type=_delimiter, metavar="D", help="one character, or 'tab'")
    add("--quoting", type=_is_quoted, metavar="{csv,none}", help='whether " encloses cells')
    add("--encoding", type=_encoding, metavar="E", help="such as utf-16, cp1251 or shift_jis")
    add("--sheet", metavar="S", help="the xlsx sheet: name, or number from 1")
    add("--skip-lines", type=at_least(0), default=0, metavar="N", help="ignore the first N lines")
    add("--keep-blank-rows", action="store_true", help="read blank rows as rows with no text")
    add(
        "--on-error",
        choices=("raise", "nan", "skip"),
        default="raise",
        help="for a bad row: stop (the default), keep it with no score, or move it to the rejects",
    )
    add("--rejects", metavar="PATH", help="where skipped rows go (default: OUT.rejects.jsonl)")


def add_output_flags(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("output")
    add = group.add_argument
    add("-o", "--output", default="-", metavar="OUT", help="its suffix gives the format")
    add("--output-format", choices=FORMATS, help="if OUT's name doesn't say (default: as input)")
    add("--safe-csv", action="store_true", help="write CSV that no spreadsheet runs as formulas")
    return group


def add_model_flags(parser: argparse.ArgumentParser, *, several: bool = False) -> None:
    """With `several`, `args.model` is a list, or None if the flag is not given."""
    about = "a model's name or file (default: default)"
    if several:
        about += "; repeat it, or use commas, to compare models"
        parser.add_argument("--model", "--models", action="extend", type=_models, help=about)
    else:
        parser.add_argument("--model", default="default", help=about)
    add_run_flags(parser)


def add_run_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=at_least(1), metavar="N", help="default: all cores")
    parser.add_argument("-q", "--quiet", action="store_true", help="no progress bar, no notes")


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


def _models(text: str) -> list[str]:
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
