"""The parallel text, in three parts: for the glossary, for the head, and for measuring."""

import zlib
from functools import cache
from typing import Literal

from recipes.matcher.checks import is_allowed
from recipes.multilingual.stages import stage
from recipes.paths import data_dir, data_lines
from recipes.sts_data import sentence_key

Part = Literal["glossary", "head", "check"]
CORPORA = ("tatoeba", "ntrex", "python-docs")
TECHNICAL_PAIRS, LONGEST_SENTENCE = 4_000, 300


def _part(english: str) -> Part:
    """Goes by the English side, so that no other language's copy of a sentence gives it away."""
    bucket = zlib.crc32(sentence_key(english).encode()) % 100
    return "check" if bucket < 5 else "head" if bucket < 10 else "glossary"


@cache
def _parts(language: str, corpus: str) -> dict[Part, list[tuple[str, str]]]:
    return stage(f"parallel-{corpus}-{language}", lambda: _read_parts(language, corpus))


def _read_parts(language: str, corpus: str) -> dict[Part, list[tuple[str, str]]]:
    parts: dict[Part, list[tuple[str, str]]] = {"glossary": [], "head": [], "check": []}
    name = f"parallel/{corpus}/{language}.tsv.gz"
    if corpus == "python-docs" and not (data_dir() / name).exists():
        return parts
    lines = data_lines(name)
    if corpus == "python-docs":
        lines = lines[:: len(lines) // TECHNICAL_PAIRS]
    for line in lines:
        english, other = line.split("\t")
        if len(english) <= LONGEST_SENTENCE and is_allowed(english, other):
            parts[_part(english)].append((english, other))
    return parts


def translations(
    language: str, part: Part, corpora: tuple[str, ...] = CORPORA
) -> list[tuple[str, str]]:
    """English sentences, each with its translation."""
    return [pair for corpus in corpora for pair in _parts(language, corpus)[part]]
