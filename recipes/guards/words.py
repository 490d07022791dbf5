"""Which strings are English words, and what kind each is."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from recipes.dictionary import frequencies, inflections, meant_word, wordnet
from recipes.paths import data_lines

# Shares of running text. Wiktionary lists many words so rare that they are more often typos.
LEAST_FREQUENCY, LEAST_NAME_FREQUENCY, COMMON_FREQUENCY, FREQUENT = 5e-8, 3e-7, 5e-7, 1e-4
# Text whose names have capitals.
_EDITED_TEXTS = ["tldr", "medical", "wikipedia", "wiktionary-examples", "nl2bash"]
_LETTERS = re.compile(r"[a-z]{3,24}")
_IRREGULAR_DEGREES = ("worse", "worst", "less", "least", "more", "most")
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
        return bool(titled) and (not ordinary or sum(titled) > 2 * sum(ordinary) + 1)

    listed = {word for word in senses() if word.isalpha() and is_name(word)}
    listed |= given_names() - senses().keys()
    return frozenset(listed - wordnet_forms().keys() - lower_case_words())


@functools.cache
def lower_case_words() -> frozenset[str]:
    """Words that edited text writes in lower case, and that are no typos. WordNet is from 2006."""
    counts: Counter[str] = Counter()
    for name in _EDITED_TEXTS:
        for line in data_lines(f"text/{name}.txt.gz"):
            counts.update(re.findall(r"(?<=[a-z,] )[A-Za-z]{3,}(?=[,.]?(?: |$))", line))
    return frozenset(
        word
        for word, count in counts.items()
        if word.islower()
        and count >= 2 + 2 * (counts[word.title()] + counts[word.upper()])
        and word in frequencies()
        and not meant_word(word)
    )


def other_frequent_strings(known: Collection[str]) -> set[str]:
    """Brands, mostly. To know them is to know that "paypal" is "PayPal", and no identifier."""
    frequent = (word for word, share in frequencies().items() if share >= LEAST_NAME_FREQUENCY)
    unlisted = (word for word in frequent if word not in known and _LETTERS.fullmatch(word))
    return {word for word in unlisted if len(word) > 4 and not meant_word(word)}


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
    """Those that name a place or a body, as WHO does, and not a kind of thing, as TV does."""
    named = (
        s for s in wordnet().all_synsets("n") if s.lexname() in ("noun.group", "noun.location")
    )
    return {name.lower() for synset in named for name in synset.lemma_names() if name.isupper()}


def verbs(lemmas: dict[str, str]) -> set[str]:
    """The forms of words that are mostly verbs, and any verb's form in -ing."""
    uses: Counter[str] = Counter()
    for synset in wordnet().all_synsets("v"):
        for lemma in synset.lemmas():
            uses[lemma.name()] += lemma.count() + 1
    mostly = {w for w in uses if 2 * uses[w] > sum(count + 1 for _, count in senses()[w.lower()])}
    return {
        word
        for word, lemma in lemmas.items()
        if lemma in mostly or (word.endswith("ing") and _verb_lemma(word) not in (None, word))
    }


def past_forms(lemmas: dict[str, str]) -> set[str]:
    inflected = (word for word in lemmas if not word.endswith(("s", "ing")))
    return {word for word in inflected if lemmas[word] != word and _verb_lemma(word)}


def _verb_lemma(word: str) -> str | None:
    lemma: str | None = wordnet().morphy(word, "v")
    return lemma


def lemmas() -> dict[str, str]:
    """Each word, with its lemma."""
    defined = {
        word
        for kind, word, meaning in phrase_table("wiktionary-definitions")
        if kind != "abbreviation" and word.islower() and not _NO_WORD.search(meaning)
    }
    defined = {
        word
        for word in defined & frequencies().keys()
        if frequencies()[word] >= LEAST_FREQUENCY or (len(word) > 6 and not meant_word(word))
    } | lower_case_words()
    words = sorted(
        w for w in defined | senses().keys() | given_names() if w.isalpha() and len(w) > 1
    )
    forms = {form: word for form, word in _forms(words).items() if form not in senses()}
    return {word: word for word in words} | forms | wordnet_forms()


def _forms(words: Iterable[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    # Where two words share a form, the commoner has it.
    for word in sorted(words, key=lambda word: (frequencies().get(word, 0), word)):
        if word not in frequencies():
            continue
        forms = inflections(word)
        if len(word) > 3:
            stem = word.removesuffix("e")
            forms |= {word + "s", re.sub("y$", "ies", word)}
            forms |= {stem + "ed", stem + "ing"} if forms == {word + "s", word} else set()
        for form in (forms - {word}) & frequencies().keys():
            is_degree = form.endswith(("er", "est")) or form in _IRREGULAR_DEGREES
            found[form] = form if is_degree else word
    return found
