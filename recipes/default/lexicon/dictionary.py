"""The words that the aligner knows, and their common misspellings."""

import gzip
import itertools
import re
from collections import Counter

from recipes.dictionary import dictionary_words, frequencies, meant_word
from recipes.paths import data_dir

LETTERS = re.compile(r"[a-z]{3,24}")
# Names and new words are in no dictionary, so this many of the commonest strings count too.
FREQUENT_STRINGS = 130_000


def real_words() -> list[str]:
    """Dictionary words, and the frequent or medical strings that are no typo of one."""
    medical = gzip.decompress((data_dir() / "text" / "medical.txt.gz").read_bytes()).decode()
    counts = Counter(re.findall(r"\w+", medical.lower()))
    others = {*list(frequencies())[:FREQUENT_STRINGS], *(w for w in counts if counts[w] > 1)}
    others = {word for word in others - dictionary_words() if LETTERS.fullmatch(word)}
    words = dictionary_words() | {word for word in others if not meant_word(word)}
    return sorted(filter(LETTERS.fullmatch, words))


def common_misspelling_of(string: str) -> str | None:
    """As `meant_word`, but surer. Names differ from words at their ends, or in a consonant."""

    def consonants(word: str) -> list[str]:
        return [letter for letter, _ in itertools.groupby(word) if letter not in "aeiou"]

    meant = meant_word(string) if len(string) > 6 and LETTERS.fullmatch(string) else None
    if not meant or meant[-2:] != string[-2:]:
        return None
    return meant if consonants(meant) == consonants(string) or len(string) > 8 else None
