"""Phrases that are spellings, aliases or opposites of each other."""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from recipes.dictionary import frequencies, wordnet
from recipes.guards.words import FREQUENT, phrase_table

Pairs = Iterator[tuple[str, str]]

# Those that WordNet lacks, or keeps under a rare sense.
_OPPOSITES = Path(__file__).with_name("opposites.txt")
# An American ending, and the British one.
_ENDINGS = [
    (re.compile(r"(?<=\w{3}[iy])z(?=(e|ed|es|er|ers|ing|able|ation|ations)$)"), "s"),
    (re.compile(r"(?<=\w{4})em(?=(ia|ias|ic)$)"), "aem"),
    (re.compile(r"^hem(?=(at|o)\w{4})"), "haem"),
]
# These also turn words into others ("four", "advice"), so WordNet must agree.
_LIKELY_CHANGES = [
    ("our", "or"), ("re$", "er"), ("res$", "ers"), ("red$", "ered"), ("ce(?=s?$)", "se"),
    ("ogue(?=s?$)", "og"), ("c(?=s?$)", "k"), ("ey$", "y"), ("[ao]e(?=\\w\\w)", "e"),
]  # fmt: skip
_ADDRESS_PARTS = """
street_types unit_types_numbered directionals company_types personal_titles level_types_numbered
post_office toponyms synonyms
""".split()


def address_spellings() -> Pairs:
    """Street and St, Suite and Ste, Limited and Ltd."""
    for kind, full, short in phrase_table("libpostal"):
        if kind in _ADDRESS_PARTS and full.rstrip("s") != short.rstrip("s"):
            yield full, short


def british_spellings(words: Collection[str]) -> Pairs:
    for word in words:
        respelt = {rule.sub(new, word) for rule, new in _ENDINGS}
        yield from ((word, other) for other in respelt - {word} if other in frequencies())
        for other in {re.sub(old, new, word) for old, new in _LIKELY_CHANGES} - {word}:
            if other in words and len(other) > 3 and _share_most_senses(word, other):
                yield word, other
        if (single := re.sub(r"(?<=..[aeiou])ll(?=(ed|ing|ers?|ors?)$)", "l", word)) != word:
            stem = single[: single.rindex("l") + 1]
            if single in words and stem in words and stem + "l" not in words:
                yield word, single
    for kind, word, other in phrase_table("wiktionary-definitions"):
        is_known = word in words and other in words and min(len(word), len(other)) > 3
        if kind == "variant" and is_known and _mean_the_same(word, other):
            yield word, other


def _mean_the_same(word: str, other: str) -> bool:
    """Wiktionary lists a variant of any one sense, as "check" is of "cheque"."""
    is_unlisted = not (wordnet().synsets(word) and wordnet().synsets(other))
    return is_unlisted or _share_most_senses(word, other)


def _share_most_senses(word: str, other: str) -> bool:
    a, b = (set(wordnet().synsets(spelling)) for spelling in (word, other))
    return 2 * len(a & b) > max(len(a), len(b))


def nicknames() -> Pairs:
    """Only short forms that point to few names: Maria is not Mary."""
    pairs = [(name, short) for _, name, short in phrase_table("nicknames")]
    uses = Counter(short for _, short in pairs)
    return ((n, s) for n, s in pairs if len(s) <= min(len(n) - 2, 5) and uses[s] <= 4)


def other_names() -> Pairs:
    """US and America, France and French, TV and television."""
    for synset in wordnet().all_synsets():
        for a, b in itertools.combinations(synset.lemma_names(), 2):
            # A part of a name is no alias: a text may mean another York, or another Washington.
            is_part = {*a.split("_")} <= {*b.split("_")} or {*b.split("_")} <= {*a.split("_")}
            if not (a + b).islower() and not is_part:
                yield a, b
        for lemma in synset.lemmas():
            for other in [] if lemma.name().islower() else lemma.pertainyms():
                yield from ((lemma.name(), name) for name in other.synset().lemma_names())


def abbreviations() -> Pairs:
    for table in ("medical-abbreviations", "wiktionary-definitions", "wiktionary-glosses"):
        for kind, short, full in phrase_table(table):
            is_a_word = frequencies().get(short.lower(), 0) >= FREQUENT
            if kind == "abbreviation" and len(short) > 1 and not is_a_word:
                yield short, full


def opposites(words: Collection[str]) -> Pairs:
    for synset in wordnet().all_synsets():
        for lemma in synset.lemmas():
            yield from ((lemma.name(), other.name()) for other in lemma.antonyms())
    for pair in _OPPOSITES.read_text("utf-8").split():
        a, b = pair.split("/")
        yield a, b
    for word, prefix in itertools.product(words, ("un", "non")):
        if len(word) > 3 and prefix + word in words:
            yield word, prefix + word
