"""What column names tend to mean."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

PLAIN_TEXT_WORDS = frozenset({"text", "txt", "sentence", "sent", "s", "string", "question", "q"})
_TEXT_WORDS = PLAIN_TEXT_WORDS | frozenset(
    """anchor answer body candidate claim comment content description doc document headline hyp
    hypothesis left message original paraphrase passage phrase positive premise prompt query ref
    reference response right source src subject summary target tgt title translation tweet
    utterance""".split()  # noqa: SIM905
)
_PAIRED_WORDS = _TEXT_WORDS | frozenset(
    "col column company entity item keyword name product term word".split()  # noqa: SIM905
)
_GOLD_WORDS = frozenset(
    "gold gs label quality rating relatedness score sim similarity".split()  # noqa: SIM905
)
_ID_WORDS = frozenset({"id", "idx", "index", "key", "qid", "row", "uid", "uuid", "unnamed"})
_SIDE_MARKS = frozenset({"0", "1", "2", "a", "b", "x", "y", "one", "two", "first", "second"})
_SIDE_WORDS = frozenset({"left", "right"})


def words_of(name: str) -> list[str]:
    """ "Sentence A", "sentence_a" and "sentenceA" have the same words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def normal_form(name: str) -> str:
    return "".join(words_of(name)) or name.strip()


def stem_of(name: str) -> tuple[str, ...] | None:
    """The name without its mark of side, as in text1 and text2; None if it has no such mark."""
    words = words_of(name)
    stem = tuple(word for word in words if word not in _SIDE_MARKS | _SIDE_WORDS)
    return stem if len(stem) == len(words) - 1 else None


def twins(names: Sequence[str], columns: Iterable[int]) -> list[int]:
    """Those of `columns` whose names come in pairs, such as text1 and text2."""
    by_stem = defaultdict(list)
    for at in columns:
        by_stem[stem_of(names[at])].append(at)
    by_stem.pop(None, None)
    return [at for pair in by_stem.values() if len(pair) == 2 for at in pair]


def names_pair(names: Sequence[str]) -> bool:
    """Whether two of them are such as word1 and word2, or Name A and Name B."""
    stems = (stem_of(names[at]) or () for at in twins(names, range(len(names))))
    return any(len(stem) == 1 and stem[0] in _PAIRED_WORDS for stem in stems)


def names_id(name: str) -> bool:
    return not name.strip() or not _ID_WORDS.isdisjoint(words_of(name))


def names_text(name: str) -> bool:
    words = words_of(name)
    return not names_id(name) and any(word in _TEXT_WORDS for word in words)


def names_gold(name: str) -> bool:
    return not names_id(name) and not _GOLD_WORDS.isdisjoint(words_of(name))


def is_known_name(name: str) -> bool:
    """True when every word of it is one that headers use."""
    words = set(words_of(name)) - _SIDE_MARKS
    return bool(words) and words <= _TEXT_WORDS | _GOLD_WORDS | _ID_WORDS


def positions_named(wanted: str, names: Sequence[str]) -> list[int]:
    """Exact matches, or failing those, matches that ignore case, spaces and punctuation."""
    exact = [at for at, name in enumerate(names) if name == wanted]
    return exact or [at for at, n in enumerate(names) if normal_form(n) == normal_form(wanted)]
