"""Readers for a WordNet `dict` folder and for WordNet::Similarity's information-content files."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from fastsim._storage import PathLike
from fastsim.resources._lines import parse_lines

T = TypeVar("T")
_HYPERNYM_POINTERS = ("@", "@i")


def read_index(folder: PathLike, part: str) -> dict[str, list[int]]:
    """The synset offsets of each single-word lemma of a part: `noun`, `verb` or `adj`."""

    def parse(fields: list[str]) -> tuple[str, list[int]]:
        offsets = [int(offset) for offset in fields[6 + int(fields[3]) :]]
        if not offsets or len(offsets) != int(fields[2]):
            raise ValueError
        return fields[0].lower(), offsets

    rows = _parse(Path(folder, f"index.{part}"), parse, "a lemma, its counts and its synsets")
    return {lemma: offsets for lemma, offsets in rows if "_" not in lemma}


def read_exceptions(folder: PathLike, part: str) -> dict[str, list[str]]:
    """The base forms of each irregular single word. As in NLTK, a form's last line counts."""

    def parse(fields: list[str]) -> tuple[str, list[str]]:
        return fields[0].lower(), [base.lower() for base in (fields[1], *fields[2:])]

    rows = _parse(Path(folder, f"{part}.exc"), parse, "a word and its base forms")
    return {form: bases for form, bases in rows if "_" not in form}


def read_hypernyms(folder: PathLike, part: str) -> dict[int, list[int]]:
    """The hypernyms of each synset, by offset."""

    def parse(fields: list[str]) -> tuple[int, list[int]]:
        count_at = 4 + 2 * int(fields[3], 16)
        pointers = range(count_at + 1, count_at + 1 + 4 * int(fields[count_at]), 4)
        parents = [int(fields[i + 1]) for i in pointers if fields[i] in _HYPERNYM_POINTERS]
        return int(fields[0]), parents

    return dict(_parse(Path(folder, f"data.{part}"), parse, "a synset, its words and pointers"))


def read_information_content(path: PathLike) -> dict[tuple[str, int], float]:
    """-ln(count / total of the roots) by (`n` or `v`, offset); infinite for a count of 0."""

    def parse(fields: list[str]) -> tuple[str, int, float, bool] | None:
        if fields[0].startswith("wnver::"):
            return None
        part, count = fields[0][-1], float(fields[1])
        if part not in "nv" or not 0 <= count < math.inf or fields[2:] not in ([], ["ROOT"]):
            raise ValueError
        return part, int(fields[0][:-1]), count, len(fields) == 3

    wanted = "a synset and its count, such as '1740n 1915712 ROOT'"
    rows = list(_parse(path, parse, wanted))
    totals = {part: sum(c for p, _, c, root in rows if root and p == part) for part in "nv"}
    content = {}
    for part, offset, count, _ in rows:
        if count > totals[part]:
            raise ValueError(f"{path}: {offset}{part} counts more than all the ROOT lines together")
        content[part, offset] = math.log(totals[part] / count) if count else math.inf
    return content


def _parse(path: PathLike, parse: Callable[[list[str]], T | None], wanted: str) -> Iterator[T]:
    def parse_line(line: str) -> T | None:
        try:
            # The licence at the top of each file is indented.
            return None if line.startswith("  ") else parse(line.split())
        except (ValueError, IndexError):
            raise ValueError(f"expected {wanted}") from None

    return parse_lines(path, parse_line)
