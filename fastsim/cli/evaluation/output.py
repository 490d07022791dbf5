"""What the reports of `evaluate` and `compare` share."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable, Sequence
from typing import Any

from fastsim.cli._flags import (
    at_least,
    check_suffix,
)
from fastsim.cli._messages import printable
from fastsim.cli._parser import Group, Options
from fastsim.cli.tables._destination import STDOUT, open_destination
from fastsim.cli.tables._paths import suffix_of

_SHOWN_CHARACTERS = 200


def add_report_flags(parser: argparse.ArgumentParser) -> Group:
    output = parser.add_argument_group("output")
    output.add_argument(
        "-o", "--output", default=STDOUT, metavar="OUT", help="write the figures to a file"
    )
    output.add_argument("--json", action="store_true", help="JSON instead of a table")
    output.add_argument(
        "--seed", type=at_least(0), default=0, help="for the bootstrap (default: 0)"
    )
    return output


def check_report_flags(options: Options) -> None:
    check_suffix(options.output, ".txt", ".json")


def write_report(options: Options, lines: Iterable[str], document: dict[str, Any]) -> None:
    """Writes the lines, or the document as JSON."""
    if options.json or suffix_of(options.output) == ".json":
        text = json.dumps(document, indent=2, ensure_ascii=False)
    else:
        text = "\n".join(lines)
    with open_destination(options.output) as file:
        file.write(f"{text}\n".encode(errors="backslashreplace"))


def aligned(rows: Sequence[Sequence[str]], labels: int = 1) -> list[str]:
    """The first `labels` columns are flush left, and the others flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) if at < labels else cell.rjust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]


def shortened(text: str) -> str:
    return printable(text[:_SHOWN_CHARACTERS]) + "..." * (len(text) > _SHOWN_CHARACTERS)
