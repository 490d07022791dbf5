"""Finds a delimited file's delimiter from its first lines, and notices unannounced quoting.

`csv.Sniffer` splits a semicolon file at the commas of its prose and numbers, so it is not used.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from fastsim.cli.tables._arrays import concatenate, joined_bytes
from fastsim.cli.tables._batch import Origin
from fastsim.cli.tables._cells import present
from fastsim.cli.tables._names import is_known_name
from fastsim.cli.tables._options import Caution, Dialect, FileError, ReadOptions
from fastsim.cli.tables._paths import suffix_of
from fastsim.cli.tables._quotes import last_lines_if_sound
from fastsim.cli.tables._records import MAX_RECORD_BYTES, Records, TextFile

_CANDIDATES = ",;\t|"
_QUOTED_CELL = re.compile(r'(?<![^,;\t|\n])"[^"]*(?:""[^"]*)*"(?![^,;\t|\r\n])')
_QUOTED_TSV_CELL = re.compile(r'(?<![^\t\n])"[^"]*(?:""[^"]*)*"(?![^\t\r\n])')
_UNQUOTED_VALUES = re.compile(r"(?:[-+.,:/e\d\s]|nan?|true|false)*", re.IGNORECASE)
_PUNCTUATION = re.compile(r"[,;] |(?<=\d),(?=\d)")
_QUOTED_TSV = re.compile(
    r'(?<![^\t\n])"[^\t\n"]*(?:""[^\t\n"]*)+"(?![^\t\r\n])'  # a cell with doubled quotes
    r'|\A"[^\t\n"]*"(?:\t"[^\t\n"]*")+\r?\n'  # a first line with every cell in quotes
)
EXCEL_HINT = re.compile(r'"?sep=([^\n"])"?\r?$', re.MULTILINE)


def find_dialect(
    file: TextFile, name: str, format: str, options: ReadOptions, notes: list[str]
) -> Dialect:
    quoted = options.quoted
    if quoted is None:
        quoted = format == "csv" or _quotes_every_text(file, name)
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


def _quotes_every_text(file: TextFile, name: str) -> bool:
    """As R and pandas may write a TSV. Only numbers and the like stand outside the quotes."""
    rest, count = _QUOTED_TSV_CELL.subn("0", file.sample)
    if file.sample_is_cut:
        rest = re.sub(r'"[^"]*(?:""[^"]*)*\Z', "", rest).rpartition("\n")[0]
    lines = rest.split("\n")
    if "\t" in rest:  # A title is not a row.
        lines = [line for line in lines if "\t" in line.strip()]
    elif suffix_of(name) != ".tsv":
        return False
    return count > 1 and bool(lines) and all(map(_UNQUOTED_VALUES.fullmatch, lines))


def watch_for_quotes(
    runs: Iterator[Records], dialect: Dialect, origin: Origin, notes: list[str]
) -> Iterator[Records]:
    """Stops where quotes that are read as text hold line breaks, as those in pandas' TSV may.

    It watches only for as long as every quote is where CSV would put it.
    """
    delimiter, unclosed = dialect.delimiter or "\t", b""
    is_table, has_cautioned = bool(dialect.delimiter), False
    for run in runs:
        is_table = is_table or _starts_with_names(run)
        if unclosed or present(run.texts, '"'):
            block = unclosed + joined_bytes(concatenate(run.texts, "\n")).to_pybytes()
            breaks = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
            ends = last_lines_if_sound(block, breaks, delimiter)
            if ends is None or len(unclosed) > MAX_RECORD_BYTES:
                yield run
                break
            starts, offsets = np.r_[0, ends + 1], np.r_[0, breaks[ends] + 1]
            for at in np.flatnonzero(np.diff(starts) > 1):
                place = origin.place(run.lines[-1] + 1 - len(breaks) + starts[at])
                doubt = (
                    f"{place}: a quoted cell seems to go on over the next line; "
                    "if so, use --quoting csv, and if quotes are plain text, --quoting none"
                )
                lines = filter(None, block[offsets[at] : offsets[at + 1]].split(b"\n"))
                counts = {line.count(ord(delimiter)) for line in lines}
                if is_table and (len(counts) > 1 or 0 in counts):  # The lines are not whole rows.
                    raise FileError(doubt)
                if not has_cautioned:
                    notes.append(Caution(doubt))
                    has_cautioned = True
            unclosed = block[offsets[-1] :]
        yield run
    yield from runs


def _starts_with_names(run: Records) -> bool:
    return bool(run.lines[0] == 1 and is_known_name(run.texts[0].as_py()[:200]))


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
