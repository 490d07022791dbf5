"""Chooses the text, gold and group columns, or stops where the choice is not clear."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from fastsim.cli.tables import _names
from fastsim.cli.tables._nested import text_paths
from fastsim.cli.tables._options import FileError, ReadOptions

NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
NO_VALUE = ("", "na", "n/a", "nan", "null", "none", "#n/a")
YES, NO = ("yes", "y", "true"), ("no", "n", "false")
_LISTED_COLUMNS = 12


def is_number(cell: str) -> bool:
    return re.fullmatch(NUMBER, cell.strip()) is not None


@dataclass(frozen=True)
class Profile:
    """What the first values of a column look like."""

    values: tuple[str, ...]

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[str]], width: int) -> list[Profile]:
        columns = ([row[at].strip() for row in rows if len(row) == width] for at in range(width))
        return [cls(tuple(v for v in cells if v.lower() not in NO_VALUE)) for cells in columns]

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in self.values) / max(len(self.values), 1)

    @property
    def is_numeric(self) -> bool:
        return self.share(is_number) > 0.5

    @property
    def is_gradable(self) -> bool:
        return self.is_numeric or self.share(lambda value: value.lower() in YES + NO) > 0.9

    @property
    def is_wordy(self) -> bool:
        """Not numbers, codes, dates, links or a few labels."""
        if self.share(lambda value: "://" in value) > 0.9:
            return False
        is_label = len(set(self.values)) <= len(self.values) / 5 and not self.is_sentences
        return self.share(_has_words) > 0.2 and not is_label

    @property
    def is_sentences(self) -> bool:
        return self.share(lambda value: len(value.split()) >= 3) > 0.5

    @property
    def is_counter(self) -> bool:
        if len(self.values) < 7 or self.share(str.isdecimal) < 1:
            return False
        return len(set(self.values)) == len(self.values)


def _has_words(value: str) -> bool:
    if value.isascii():
        return re.search(r"[A-Za-z]\S*\s+\S|\s\S*[A-Za-z]{3}", value[:200]) is not None
    return " " in value or not any(letter.isascii() for letter in value[:4])


class Column(NamedTuple):
    """A column's position, and the keys or indices that lead to a value nested in it."""

    at: int
    path: tuple[str, ...] = ()


@dataclass(frozen=True)
class Choice:
    texts: tuple[Column, ...]
    gold: Column | None = None
    group: Column | None = None

    @property
    def columns(self) -> list[Column]:
        return list(filter(None, (*self.texts, self.gold, self.group)))

    def last_texts(self, count: int) -> tuple[Column, ...]:
        return self.texts[len(self.texts) - count :]


@dataclass(frozen=True)
class Head:
    """A file's column names (made up if it has no header), and its first rows as text."""

    file: str
    names: list[str]
    has_header: bool
    rows: Sequence[Sequence[str]]
    schema: Sequence[pa.Field] = ()

    def name(self, column: Column) -> str:
        return ".".join([self.names[column.at], *column.path])

    def label(self, column: Column) -> str:
        return repr(self.name(column)) if self.has_header else f"column {column.at + 1}"

    def paths(self) -> list[str]:
        nested = (field for field in self.schema if pa.types.is_nested(field.type))
        return [path for field in nested for path in text_paths(field.name, field.type)]

    def listing(self) -> str:
        if not self.has_header:
            return f"{len(self.names)} column{'s' * (len(self.names) != 1)} and no header"
        names = self.names + self.paths()
        more = ", ..." * (len(names) > _LISTED_COLUMNS)
        return ", ".join(repr(name[:40]) for name in names[:_LISTED_COLUMNS]) + more

    def find(self, wanted: str) -> Column:
        """A name may hold dots itself, so the longest one that fits is taken."""
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.names):
            return Column(int(wanted) - 1)
        steps = [] if wanted.isdecimal() else wanted.split(".")
        for length in range(len(steps), 0, -1):
            found = _names.positions_named(".".join(steps[:length]), self.names)
            if len(found) > 1:
                raise FileError(
                    f"{self.file}: several columns are called {wanted!r}; give a number"
                )
            if found:
                return Column(found[0], tuple(steps[length:]))
        raise self.missing(repr(wanted) + " (numbers start at 1)" * (wanted == "0"))

    def missing(self, label: str) -> FileError:
        return FileError(f"{self.file}: no column {label}; it has {self.listing()}")


def made_up_names(width: int) -> list[str]:
    return [f"column{number}" for number in range(1, width + 1)]


def choose_columns(head: Head, options: ReadOptions) -> Choice:
    profiles = Profile.of_rows(head.rows, len(head.names))
    gold = head.find(options.gold) if options.gold else None
    group = head.find(options.group) if options.group else None
    taken = [column.at for column in (gold, group) if column]
    free = [at for at in range(len(head.names)) if at not in taken]
    if options.columns:
        # Where any number of columns will do, "a,b" may be the name of one.
        joined = ",".join(options.columns)
        is_one_name = options.columns_flag == "--column" and joined in head.names
        texts = tuple(map(head.find, [joined] if is_one_name else options.columns))
    elif options.preferred_column and options.preferred_column in head.names + head.paths():
        texts = (head.find(options.preferred_column),)
    else:
        texts = tuple(map(Column, _find_texts(head, profiles, free, options)))
    if options.needs_gold and gold is None:
        others = [at for at in free if at not in (column.at for column in texts)]
        gold = Column(_find_gold(head, profiles, others))
    return Choice(texts, gold, group)


def _find_texts(
    head: Head, profiles: list[Profile], free: list[int], options: ReadOptions
) -> list[int]:
    names, count = head.names, options.text_count
    if len(free) < count and not head.paths():
        first = head.names if head.has_header or not head.rows else head.rows[0]
        if re.search(r"[,;|]\S", first[0]):
            advice = "if it is CSV, use --format csv or --delimiter"
        else:
            advice = "check --format and --delimiter, or use --parallel with a file for each text"
        raise FileError(
            f"{head.file}: {count} text columns are needed, but it has {head.listing()}; {advice}"
        )
    free = [at for at in free if not (head.schema and pa.types.is_nested(head.schema[at].type))]
    if len(free) == count and not _has_stray_column(head, profiles, free):
        return free
    textual = [at for at in free if not profiles[at].is_numeric]
    if head.has_header:
        textual = [at for at in textual if not _names.names_id(names[at])]
    wordy = [at for at in textual if profiles[at].is_wordy]
    single_words = [] if wordy else textual
    guesses = [wordy, single_words]
    if head.has_header:
        if not wordy:  # Then texts such as 007 may be all that the first rows hold.
            textual = [at for at in free if not _names.names_id(names[at])]
        named = [at for at in textual if _names.names_text(names[at])]
        twins = _names.twins(names, textual) if count == 2 else []
        plain = [at for at in named if _is_plain(names[at])]
        # A column of sentences under an unknown name casts doubt on short ones under known names.
        trusted = all(at in wordy for at in named) or not set(wordy) - set(named)
        guesses = [
            [at for at in twins if at in plain],
            plain,
            [at for at in twins if at in wordy or not wordy],
            named if trusted else [],
            wordy if set(named) <= set(wordy) or _all_labels(profiles, named, wordy) else [],
            single_words,
        ]
    for guess in guesses:
        if len(guess) == count:
            return guess
    example = "A,B" if count == 2 else "NAME"
    raise FileError(
        f"{head.file}: can't tell which text to use; it has {head.listing()}; "
        f"choose with {options.columns_flag} {example} (names, or numbers from 1)"
    )


def _has_stray_column(head: Head, profiles: list[Profile], columns: list[int]) -> bool:
    """True for an id or a label beside one text, which is not a pair."""
    beside_sentences = any(profiles[at].is_sentences for at in columns)
    for at in columns:
        name, profile = head.names[at], profiles[at]
        if head.has_header and (_names.names_id(name) or _names.names_gold(name)):
            if not (profile.is_wordy or _names.names_text(name)):
                return len(columns) > 1
        elif beside_sentences and len(profile.values) > 2 and profile.share(is_number) == 1:
            return True
    return False


def _is_plain(name: str) -> bool:
    words = _names.stem_of(name) or _names.words_of(name)
    return len(words) == 1 and words[0] in _names.PLAIN_TEXT_WORDS


def _all_labels(profiles: list[Profile], named: list[int], wordy: list[int]) -> bool:
    """A column such as "source" often holds a few labels, not texts."""
    others = [profiles[at].values for at in named if at not in wordy]
    return all(len(set(values)) <= len(values) / 2 for values in others)


def _find_gold(head: Head, profiles: list[Profile], free: list[int]) -> int:
    numeric = [at for at in free if profiles[at].is_gradable or not profiles[at].values]
    named = [at for at in free if head.has_header and _names.names_gold(head.names[at])]
    plausible = [
        at
        for at in numeric
        if profiles[at].values and not (profiles[at].is_counter or _names.names_id(head.names[at]))
    ]
    numbers = [at for at in plausible if profiles[at].is_numeric]
    for guess in ([at for at in named if at in numeric], numbers, plausible, named):
        if len(guess) == 1:
            return guess[0]
        if guess:
            break
    raise FileError(
        f"{head.file}: can't tell which column holds the gold scores; it has {head.listing()}; "
        "choose with --gold"
    )
