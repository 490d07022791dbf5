"""Which strings are English words, and what kind each is."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator

from recipes.default.lexicon.dictionary import frequencies, inflections, wordnet
from recipes.paths import data_lines

# Shares of running text. Wiktionary lists many words so rare that they are more often typos.
LEAST_FREQUENCY, COMMON_FREQUENCY, FREQUENT = 5e-8, 1e-6, 1e-4
_NO_WORD = re.compile(r"misspelling|eye dialect|pronunciation spelling|^obsolete", re.IGNORECASE)


def phrase_table(name: str) -> Iterator[list[str]]:
    """The rows of a table: a kind, and two phrases."""
    return (line.split("\t") for line in data_lines(f"training/phrases/{name}.tsv.gz"))


@functools.cache
def senses() -> dict[str, list[tuple[str, int]]]:
    """For each lower-cased lemma of WordNet, the spelling and the count of each of its senses."""
    found = defaultdict(list)
    for synset in wordnet().all_synsets():
        for lemma in synset.lemmas():
            found[lemma.name().lower()].append((lemma.name(), lemma.count()))
    return dict(found)


@functools.cache
def names() -> frozenset[str]:
    """Words that are mostly names, however they are written."""

    def is_name(word: str) -> bool:
        ordinary = [count for spelling, count in senses()[word] if spelling.islower()]
        titled = [count for spelling, count in senses()[word] if spelling.istitle()]
        if not ordinary:
            return not wordnet_forms().get(word)
        return sum(titled) > 2 * sum(ordinary) + 1

    listed = {word for word in senses() if word.isalpha() and is_name(word)}
    common = {word for word in given_names() if word in senses() or word in wordnet_forms()}
    return frozenset(listed | given_names() - common)


@functools.cache
def wordnet_forms() -> dict[str, str]:
    """The inflections of WordNet's ordinary words, with the lemma of each."""
    words = [w for w, found in senses().items() if any(s.islower() for s, _ in found)]
    return _forms(word for word in words if word.isalpha() and len(word) > 2)


@functools.cache
def given_names() -> frozenset[str]:
    return frozenset(
        name for _, *pair in phrase_table("nicknames") for name in pair if name.isalpha()
    )


def acronyms() -> set[str]:
    return {word for word, found in senses().items() if any(s.isupper() for s, _ in found)}


def lemmas() -> dict[str, str]:
    """Each word, with its lemma."""
    defined = {
        word
        for kind, word, meaning in phrase_table("wiktionary-definitions")
        if kind != "abbreviation" and word.islower() and not _NO_WORD.search(meaning)
    }
    defined = {word for word in defined if frequencies().get(word, 0) >= LEAST_FREQUENCY}
    words = sorted(
        w for w in defined | senses().keys() | given_names() if w.isalpha() and len(w) > 1
    )
    return {word: word for word in words} | _forms(words) | wordnet_forms()


def _forms(words: Iterator[str] | list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    # Where two words share a form, the commoner has it.
    for word in sorted(words, key=lambda word: (frequencies().get(word, 0), word)):
        if word not in frequencies():
            continue
        regular = {word + "s", word.removesuffix("e") + "ed", word.removesuffix("e") + "ing"}
        forms = inflections(word)
        if forms == {word + "s"} and len(word) > 3:
            forms |= regular
        for form in forms - {word}:
            is_degree = form.endswith(("er", "est")) or form in ("worse", "worst", "less", "more")
            if form in frequencies():
                found[form] = form if is_degree else word
    return found
