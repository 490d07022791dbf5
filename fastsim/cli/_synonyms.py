"""The flag --synonyms, and its file: a group of terms on each line."""

from __future__ import annotations

import argparse
import csv
import re

import fastsim
from fastsim._scoring.synonyms import checked_terms
from fastsim.cli._parser import Options

# Terms may hold commas and semicolons, but hardly tabs.
_DELIMITERS = "\t;,"
_NO_TERMS = re.compile(r"# |sep=.$")  # a comment, or Excel's name for the delimiter
_OPEN_QUOTE = re.compile(r'(^|[\t;,])"[^"]*$')


def add_synonyms_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--synonyms",
        action="append",
        default=[],
        metavar="FILE",
        help="your own terms: on each line those that mean the same, between tabs or commas",
    )


def with_synonyms(options: Options, model: fastsim.Model) -> fastsim.Model:
    groups = [group for path in options.synonyms for group in read_synonyms(path)]
    return model.with_synonyms(groups) if groups else model


def read_synonyms(path: str) -> list[list[str]]:
    from fastsim.resources._lines import parse_lines

    groups = list(parse_lines(path, _terms))
    if not groups:
        raise ValueError(f"{path}: holds no synonyms")
    return groups


def _terms(line: str) -> list[str] | None:
    """A spreadsheet pads short rows with empty cells, and saves a blank row as delimiters."""
    if _NO_TERMS.match(line):
        return None
    if _OPEN_QUOTE.search(line):
        raise ValueError("a quote never closes; a term must fit on its line")
    try:
        rows = [next(csv.reader([line], delimiter=d, skipinitialspace=True)) for d in _DELIMITERS]
    except csv.Error as error:
        raise ValueError(error) from None
    terms = [cell for cell in next((row for row in rows if len(row) > 1), [line]) if cell.strip()]
    return checked_terms(terms) if terms else None
