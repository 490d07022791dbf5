"""What speaks for and against each pair, as a row of numbers.

Saved linkers hold weights for these columns, so a change to any needs a new file version.
"""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from fastsim._linking.arrays import Floats, Ids, places_within
from fastsim._linking.candidates import Candidates
from fastsim._linking.records import Records
from fastsim._native import _core

#: The first columns, which mean the same in every table.
OF_ROWS = (
    "bias",
    "cosine",
    "crowd",
    "found",
    "shared",
    "conflict",
    "figures_conflict",
    "rare_code",
    "rare_conflict",
    "fields_agree",
    "fields_differ",
    "names_differ",
    "dates_differ",
    "numbers_close",
)
#: Then these for each field. All are 0 where it is blank.
OF_FIELDS = ("most_found", "least_found", "equal", "shared")

_WORDS_AT_ONCE = 2_000_000


class _Found(NamedTuple):
    """Sums of word weights, by pair, side and field."""

    total: Floats
    found: Floats
    figures_missed: Floats
    rare_code: Floats
    rare_missed: Floats


def width(field_count: int) -> int:
    return len(OF_ROWS) + field_count * len(OF_FIELDS)


def field_agreements(records: Records, i: Ids, j: Ids) -> Floats:
    """From 0 to 1 by pair and field, or NaN where a cell is blank."""
    evidence = gather_evidence(records, Candidates(i, j, np.zeros(len(i)), np.zeros(len(i))), 1)
    most, least, equal = (evidence[:, len(OF_ROWS) + at :: len(OF_FIELDS)] for at in range(3))
    return np.where(equal == 0, np.nan, (most + least) / 2 + 0.5).astype(np.float32)


def gather_evidence(records: Records, pairs: Candidates, workers: int) -> Floats:
    evidence = np.empty((len(pairs.i), width(len(records.fields))), np.float16)
    sizes = np.diff(records.starts) + len(records.fields)
    blocks = np.cumsum(sizes[pairs.i] + sizes[pairs.j]) // _WORDS_AT_ONCE
    bounds = [*np.flatnonzero(np.diff(blocks, prepend=-1)), len(blocks)]
    powers = _identifying_powers(records)
    ordered = [np.sort(cells.values[np.isfinite(cells.values)]) for cells in records.cells]
    for rows in map(slice, bounds, bounds[1:]):
        some = Candidates._make(column[rows] for column in pairs)
        words = _find_words(records, some.i, some.j, workers)
        evidence[rows] = _columns(records, some, words, powers, ordered)
    return evidence


def _identifying_powers(records: Records) -> Floats:
    """Near 1 for a field in which most records differ, and near 0 for one of a few values."""
    powers = []
    for words, _ in records.cells:
        counts = pc.value_counts(words.filter(pc.not_equal(words, ""))).field("counts").to_numpy()
        shares = counts / max(counts.sum(), 1)
        powers.append(-(shares * np.log(shares)).sum() / np.log(counts.sum() + 2))
    return np.array(powers) ** 2 + 0.01


def word_credits(records: Records, i: Ids, j: Ids, workers: int) -> tuple[Floats, Ids, Ids]:
    """How well each word of each pair's records is found in the other, its place in
    `records.words`, and how many words each of those records has."""
    r = records
    credits = _core.credit_words(
        r.vocabulary, r.starts, r.words, r.word_fields, r.short_credits, i, j, workers
    )
    rows = np.column_stack([i, j]).ravel()
    sizes = r.starts[rows + 1] - r.starts[rows]
    return credits, np.repeat(r.starts[rows], sizes) + places_within(sizes), sizes


def _find_words(r: Records, i: Ids, j: Ids, workers: int) -> _Found:
    credits, at, sizes = word_credits(r, i, j, workers)
    shape = len(i), 2, len(r.fields)
    cells = np.repeat(np.arange(len(sizes)) * len(r.fields), sizes) + r.word_fields[at]

    def summed(values: Floats) -> Floats:
        return np.bincount(cells, values, np.prod(shape)).astype(np.float32).reshape(shape)

    weights, has_digit, rare = r.weights[at], r.has_digit[at], r.rarities[at] ** 3
    missed = 1 - credits
    return _Found(
        summed(weights),
        summed(weights * credits),
        summed(weights * missed * has_digit),
        summed(rare * credits**2 * has_digit),
        summed(weights * rare * missed**2),
    )


def _columns(
    records: Records, pairs: Candidates, words: _Found, powers: Floats, ordered: list[Floats]
) -> Floats:
    kinds = np.array([field.kind for field in records.fields])
    is_wordy, is_number = np.isin(kinds, ("text", "name", "address")), kinds == "number"
    shares = words.found / np.maximum(words.total, 1e-9)
    most, least, in_both = _more(shares), _less(shares), _less(words.total) > 0
    # A value that faces a blank counts only if it is found in another column.
    is_known = in_both | (most > 0.6)
    least = np.where(in_both, least, most)
    for at in np.flatnonzero(np.isin(kinds, ("number", "date"))):
        a, b = (records.cells[at].values[rows] for rows in (pairs.i, pairs.j))
        if kinds[at] == "number":
            alike = _compare_numbers(a, b, ordered[at])
        else:
            alike = _compare_dates(a, b)
        are_values = np.isfinite(a + b)
        most[are_values, at], least[are_values, at] = (share[are_values] for share in alike)

    total, found = (part * is_known[:, None] for part in (words.total, words.found))
    row_shares = found.sum(axis=2) / np.maximum(total.sum(axis=2), 1e-9)
    power, agreement = is_known * powers, (most + least) / 2
    of_rows = {
        "bias": np.ones(len(most)),
        "cosine": pairs.cosines,
        "crowd": pairs.crowds,
        "found": row_shares.mean(axis=1),
        "shared": np.log(_less(found.sum(axis=2)) + 0.25) / 2,
        "conflict": np.log1p(_less(total - found) @ ~is_number) / 2,
        "figures_conflict": np.tanh(2 * _less(words.figures_missed) @ is_wordy),
        "rare_code": np.tanh(_less(words.rare_code @ ~is_number)),
        "rare_conflict": np.tanh(_less((words.rare_missed * is_known[:, None]) @ is_wordy)),
        "fields_agree": (agreement * power).sum(axis=1) / (power.sum(axis=1) + 0.1),
        "fields_differ": np.log1p(((1 - most) ** 2 * power) @ ~is_number),
        "names_differ": np.tanh(((1 - most) ** 3 * power) @ np.isin(kinds, ("name", "text"))),
        "dates_differ": np.tanh(((1 - most) ** 3 * power) @ (kinds == "date")),
        "numbers_close": np.tanh(((agreement - 0.5) * power) @ is_number),
    }
    of_fields = {
        "most_found": most - 0.5,
        "least_found": least - 0.5,
        "equal": (least > 0.89) - 0.5,
        "shared": np.tanh(_less(words.found) / 2),
    }
    by_field = np.stack([of_fields[name] * is_known for name in OF_FIELDS], axis=2)
    return np.column_stack([*(of_rows[name] for name in OF_ROWS), by_field.reshape(len(most), -1)])


def _less(sides: Floats) -> Floats:
    return np.asarray(np.minimum(sides[:, 0], sides[:, 1]))


def _more(sides: Floats) -> Floats:
    return np.asarray(np.maximum(sides[:, 0], sides[:, 1]))


def _compare_numbers(a: Floats, b: Floats, ordered: Floats) -> tuple[Floats, Floats]:
    """Two are close if few of the column's values lie between them, whatever its scale."""
    low, high = np.minimum(a, b), np.maximum(a, b)
    between = np.searchsorted(ordered, high, "right") - np.searchsorted(ordered, low)
    share = np.maximum(between - 1, 1) / (len(ordered) + 1)
    loosely, strictly = 0.85 * (1 - share) ** 4, 0.85 * np.minimum(-np.log(share) / 7, 1) ** 2
    return np.where(a == b, 1, np.maximum(loosely, strictly)), np.where(a == b, 1, strictly)


def _compare_dates(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    (year, month, day), (other_year, other_month, other_day) = (
        (date // 10000 % 100, date // 100 % 100, date % 100) for date in (a, b)
    )
    equal_parts = (year == other_year) * 1 + (month == other_month) + (day == other_day)
    is_swapped = (year == other_year) & (month == other_day) & (day == other_month)
    share = np.select([a == b, (equal_parts == 3) | is_swapped, equal_parts == 2], [1, 0.85, 0.45])
    return share, share
