"""Familiarity, concreteness and imagery, on MRC's scale of 100 to 700."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from fastsim._engine.word_tables import lookup_form
from fastsim._storage import PathLike, Resource, word_array
from fastsim.resources._lines import parse_lines

_RATINGS = (slice(25, 28), slice(28, 31), slice(31, 34))
_WORD_STARTS = 51


def import_mrc(path: PathLike) -> Resource:
    """Read familiarity, concreteness and imagery from the MRC database (mrc2.dct).

    A word's entries are averaged. A missing rating, or a missing word, counts as 0.
    """
    entries: dict[str, list[list[int]]] = {}
    for word, ratings in parse_lines(path, _parse_entry):
        if any(ratings):
            entries.setdefault(word, []).append(ratings)
    if not entries:
        raise ValueError(f"{path}: no word has a familiarity, concreteness or imagery rating")
    means = [
        np.sum(rows, axis=0) / np.count_nonzero(rows, axis=0).clip(1) for rows in entries.values()
    ]
    return from_ratings(entries, means, unknown=[0, 0, 0])


def from_ratings(words: Iterable[str], ratings: ArrayLike, *, unknown: ArrayLike) -> Resource:
    table = np.rint(np.vstack([ratings, unknown])).astype(np.uint16)
    return Resource("norms", {"words": word_array(words), "ratings": table}, {})


def _parse_entry(line: str) -> tuple[str, list[int]]:
    word, bar, _ = line[_WORD_STARTS:].partition("|")
    fields = [line[columns] for columns in _RATINGS]
    # The numbers end at column 43. Checking them all catches a line that has slipped sideways.
    if not (bar and word.strip() and line[:43].isascii() and line[:43].isdigit()):
        raise ValueError("expected 43 digits, then a word and a '|' from column 52, as in mrc2.dct")
    return lookup_form(word.strip()), [int(field) for field in fields]
