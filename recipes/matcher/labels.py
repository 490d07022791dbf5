"""The committed pairs and labels, as LABELS.md describes them."""

import functools
import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from recipes.matcher.checks import is_allowed
from recipes.matcher.texts import SOURCES, source_texts, text_hash

FOLDER = Path(__file__).parent
UNKNOWN = math.nan
WRITTEN = "written"


class Pair(NamedTuple):
    """A label is UNKNOWN where the source doesn't give it."""

    left: str
    right: str
    score: float = UNKNOWN
    same: float = UNKNOWN
    #: Whether the right text says all of the left one.
    left_covered: float = UNKNOWN
    right_covered: float = UNKNOWN


#: Pairs by where they come from.
Sources = dict[str, list[Pair]]


def related(left: str, right: str, relation: str, score: float = UNKNOWN) -> Pair:
    """`relation` is a mark of LABELS.md."""
    return Pair(left, right, score, relation == "=", relation in "=+", relation in "=-")


@functools.cache
def written_families() -> dict[str, list[list[Pair]]]:
    """By subject. A family's pairs share their left text."""
    subjects = {}
    for path in sorted(FOLDER.glob("written/*.txt")):
        families: list[list[Pair]] = []
        for line in filter(str.strip, path.read_text("utf-8").splitlines()):
            if line.startswith("* "):
                first = line[2:]
                families.append([])
                continue
            relation, score, text = line.split(" ", 2)
            if is_allowed(first, text):
                families[-1].append(related(first, text, relation, float(score)))
        subjects[path.stem] = families
    return subjects


def implied_pairs(family: list[Pair]) -> Iterator[Pair]:
    """A text that can stand in for the first one has its relations to the others."""
    for at, twin in enumerate(family):
        for other_at, other in enumerate(family):
            if twin.same and (other_at > at or not other.same):
                yield other._replace(left=twin.right)


def texts_of(source: str) -> list[str]:
    """The distinct texts of a public source, or of `written/`."""
    if source != WRITTEN:
        return source_texts(source)
    families = (family for subject in written_families().values() for family in subject)
    return sorted({t for family in families for pair in family for t in pair[:2]}, key=text_hash)


def label_files(source: str) -> list[Path]:
    return sorted(FOLDER.glob(f"labelled/{source}-[0-9]*.tsv"))


@functools.cache
def labelled_pairs() -> Sources:
    """By the source of their texts."""
    sources: Sources = {}
    for source in (*SOURCES, WRITTEN):
        paths = label_files(source)
        texts = {text_hash(text): text for text in texts_of(source)} if paths else {}
        for line in (line for path in paths for line in path.read_text("utf-8").splitlines()):
            left, right, relation, score = line.split("\t")
            if left in texts and right in texts:
                pair = related(texts[left], texts[right], relation, float(score))
                sources.setdefault(source, []).append(pair)
    return sources
