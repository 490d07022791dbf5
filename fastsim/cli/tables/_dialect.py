"""Finds a delimited file's delimiter from its first lines."""

from __future__ import annotations

import re
from collections import Counter

from fastsim.cli.tables._options import Caution, Dialect, FileError, ReadOptions
from fastsim.cli.tables._paths import suffix_of
from fastsim.cli.tables._records import TextFile

_CANDIDATES = ",;\t|"
_QUOTED_CELL = re.compile(r'(?<![^,;\t|\n])"[^"]*(?:""[^"]*)*"(?![^,;\t|\r\n])')
_PUNCTUATION = re.compile(r"[,;] |(?<=\d),(?=\d)")
_QUOTED_TSV = re.compile(
    r'(?<![^\t\n])"[^\t\n"]*(?:""[^\t\n"]*)+"(?![^\t\r\n])'  # a cell with doubled quotes
    r'|\A"[^\t\n"]*"(?:\t"[^\t\n"]*")+\r?\n'  # a first line with every cell in quotes
)
EXCEL_HINT = re.compile(r'"?sep=([^\n"])"?\r?$', re.MULTILINE)


def find_dialect(
    file: TextFile, name: str, format: str, options: ReadOptions, notes: list[str]
) -> Dialect:
    quoted = format == "csv" if options.quoted is None else options.quoted
    if options.quoted is None and not quoted and _QUOTED_TSV.search(file.sample):
        advice = "if they enclose cells, use --quoting csv"
        notes.append(Caution(f"{name}: quotes are read as text; {advice}"))
    if options.delimiter:
        return Dialect(options.delimiter, quoted)
    if hint := EXCEL_HINT.match(file.sample):
        return Dialect(hint[1], quoted)
    text = _QUOTED_CELL.sub("x", file.sample) if quoted else file.sample
    lines = [line for line in text.split("\n") if line.strip(" \r")]
    if file.sample_is_cut and len(lines) > 1:
        lines.pop()
    if format == "csv":
        # A long title must not outvote a small table.
        marked = (at for at, line in enumerate(lines) if any(c in line for c in _CANDIDATES))
        start = next(marked, 0) if options.text_count > 1 else 0
        return Dialect(_find_delimiter(lines[start:], name), quoted)
    is_plain_text = options.text_count == 1 and not options.needs_gold and not quoted
    if is_plain_text and suffix_of(name) != ".tsv" and _agreement(lines, "\t") == 0:
        return Dialect(None, False)
    return Dialect("\t", quoted)


def _agreement(lines: list[str], delimiter: str) -> float:
    """The share of lines that have the usual number of delimiters, or 0 if that is none."""
    counts = Counter(line.count(delimiter) for line in lines)
    usual = max(counts, key=lambda count: (counts[count], count), default=0)
    return counts[usual] / len(lines) if usual else 0.0


def _find_delimiter(lines: list[str], name: str) -> str:
    # Commas in prose and in numbers are no evidence, unless there is no other.
    without_punctuation = [_PUNCTUATION.sub("", line) for line in lines]
    agreements = {mark: _agreement(lines, mark) for mark in _CANDIDATES}
    likely = [mark for mark in _CANDIDATES if agreements[mark]]
    likely = [m for m in likely if any(m in line for line in without_punctuation)] or likely
    best = [mark for mark in likely if agreements[mark] == max(agreements[m] for m in likely)]
    if len(best) > 1:
        best = [mark for mark in best if _agreement(without_punctuation, mark)] or best
    if len(best) > 1:
        raise FileError(
            f"{name}: the delimiter could be {' or '.join(map(repr, best))}; "
            "name it with --delimiter"
        )
    return best[0] if best else ","
