"""Decides which columns of one table are compared with which of the other."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fastsim._linking.kinds import ID_NAMES, KINDS, kind_of, name_words, read_cells, sample_of
from fastsim._linking.tables import TEXT, Columns, row_count

#: A column name, a list of names and (left, right) pairs, or a dict from left to right. Either
#: side of a pair may be several columns, which are joined.
On: TypeAlias = Any

_WORDY = ("text", "name", "address")
_BOOKKEEPING_NAMES = {"created", "updated", "modified", "inserted", "imported"}
_LEAST_OVERLAP = 0.2
_PROFILE_CELLS = 20_000


class Field(NamedTuple):
    left: tuple[str, ...]
    right: tuple[str, ...]
    kind: str

    @property
    def name(self) -> str:
        return "+".join(self.left)


class _Profile:
    """A column's kind, and the words in it."""

    def __init__(self, name: str, cells: pa.Array) -> None:
        self.name, self.kind, self.label = name, kind_of(name, cells), set(name_words(name))
        sample = sample_of(cells, _PROFILE_CELLS)
        words = read_cells(sample, self.kind).words.to_pylist()
        self.words = Counter(" ".join(words).replace("-", " ").split())
        self.length = self.words.total() / max(len(sample), 1)
        self.is_key = bool(self.label & ID_NAMES) and len(set(words)) == len(words)

    def overlap(self, other: "_Profile") -> float:
        """The Bhattacharyya coefficient of the two columns' words."""
        shared = self.words.keys() & other.words.keys()
        total = sum((self.words[word] * other.words[word]) ** 0.5 for word in sorted(shared))
        return float(total / max(self.words.total() * other.words.total(), 1) ** 0.5)

    def share_in(self, other: "_Profile") -> float:
        found = sum(count for word, count in self.words.items() if word in other.words)
        return found / max(self.words.total(), 1)


def choose_fields(left: Columns, right: Columns | None, on: On) -> list[Field]:
    """`right` is None where a table is linked with itself."""
    if on is not None:
        pairs = _named_pairs(on)
    elif right is None:
        pairs = [((c.name,), (c.name,)) for c in _profiles(left) if not c.is_key or len(left) == 1]
    else:
        pairs = _pair_columns(_profiles(left), _profiles(right))
    other = left if right is None else right
    if not pairs and not (row_count(left) and row_count(other)):
        pairs = [(tuple(left)[:1], tuple(other)[:1])]  # nothing can be linked, which is no error
    if not pairs:
        raise ValueError(
            "found no columns to compare, by name or by content; name some with on= or --on"
        )
    fields = []
    for first, second in pairs:
        kinds = [
            kind_of(" ".join(names), joined(columns, names, side))
            for columns, names, side in ((left, first, "left"), (other, second, "right"))
        ]
        is_mixed = "code" in kinds and not {"text", "name"}.isdisjoint(kinds)
        fields.append(Field(first, second, "text" if is_mixed else min(kinds, key=KINDS.index)))
    return fields


def joined(columns: Columns, names: Sequence[str], side: str) -> pa.Array:
    for name in names:
        if name not in columns:
            listing = ", ".join(map(repr, columns))
            raise ValueError(f"the {side} table has no column {name!r}; it has {listing}")
    cells = pc.binary_join_element_wise(*map(columns.get, names), pa.scalar(" ", TEXT))
    return pc.utf8_trim_whitespace(cells)


def _named_pairs(on: On) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    def names(side: Any) -> tuple[str, ...]:
        return tuple(map(str, side)) if isinstance(side, list | tuple) else (str(side),)

    items = on.items() if isinstance(on, Mapping) else [on] if isinstance(on, str | int) else on
    pairs = [item if isinstance(item, list | tuple) else (item, item) for item in items]
    if not pairs or any(len(pair) != 2 or not all(map(names, pair)) for pair in pairs):
        raise ValueError(f"on: expected column names or (left, right) pairs of them, got {on!r}")
    return list(dict.fromkeys((names(first), names(second)) for first, second in pairs))


def _profiles(columns: Columns) -> list[_Profile]:
    """Less blank columns, and those that only number the rows or say when they were written."""
    profiles = (_Profile(name, cells) for name, cells in columns.items())
    return [
        p
        for p in profiles
        if len(columns) == 1
        or (p.words and not p.label & _BOOKKEEPING_NAMES and not _counts_rows(p, columns))
    ]


def _counts_rows(profile: _Profile, columns: Columns) -> bool:
    """Two tables that each count from 1 agree on those numbers by accident."""
    cells = columns[profile.name]
    if not pc.all(pc.match_substring_regex(cells, r"^\D{0,8}\d{1,15}$")).as_py():
        return False
    numbers = pc.replace_substring_regex(cells, r"\D", "").cast(pa.int64()).to_numpy()
    if profile.is_key:
        return bool(np.ptp(numbers) < 10 * len(numbers) or numbers.max() < 1000)
    return len(numbers) > 2 and bool((np.diff(numbers) == 1).all())


def _pair_columns(
    left: list[_Profile], right: list[_Profile]
) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    if len(left) == len(right) == 1:
        return [((left[0].name,), (right[0].name,))]
    groups: list[tuple[list[_Profile], list[_Profile]]] = []
    free = {*left, *right}
    ranked = sorted(((_fit(a, b), a, b) for a in left for b in right), key=lambda it: -it[0])
    for fit, a, b in ranked:
        if fit >= _LEAST_OVERLAP and {a, b} <= free:
            groups.append(([a], [b]))
            free -= {a, b}
    # A column that is left over may be part of a longer one, as a surname is of a full name.
    for side, columns in enumerate((left, right)):
        for column in (c for c in columns if c in free and not c.is_key):
            homes = [g for g in groups if _may_hold(g[1 - side][0], column)]
            if homes:
                shares = [column.share_in(home[1 - side][0]) for home in homes]
                homes[int(np.argmax(shares))][side].append(column)
    groups.sort(key=lambda group: left.index(group[0][0]))
    return [
        (tuple(c.name for c in left if c in first), tuple(c.name for c in right if c in second))
        for first, second in groups
    ]


def _fit(a: _Profile, b: _Profile) -> float:
    overlap = a.overlap(b)
    if (a.is_key or b.is_key) and not a.words.keys() & b.words.keys():
        return 0
    is_named = not (a.name.isdecimal() or b.name.isdecimal())
    named_alike = is_named * len(a.label & b.label) / max(len(a.label | b.label), 1)
    is_alike = a.kind == b.kind or (a.kind in _WORDY and b.kind in _WORDY)
    is_telling = a.kind == b.kind and a.kind in ("date", "phone", "address")
    if not is_alike:
        overlap /= 2
    return overlap + named_alike**2 * (1 if is_alike else 0.5) + 0.2 * is_telling


def _may_hold(whole: _Profile, part: _Profile) -> bool:
    is_shorter = part.length + 0.5 < whole.length
    return whole.kind in _WORDY and is_shorter and part.share_in(whole) > 0.3
