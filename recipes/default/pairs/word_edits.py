"""Pairs that differ in one word: by a prefix, by its spelling, or by being another word."""

import random
import re
import string
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._storage import array_words
from recipes.default import records
from recipes.default.pairs.labels import ANTONYM, RESPELT, UNKNOWN, Label, changed, harmless
from recipes.default.pairs.tagged import Sentence, plain
from recipes.default.unknown_words import nonsense_word
from recipes.default.word_sets import WORD_SETS
from recipes.dictionary import dictionary_words, lemma, wordnet

# The tags of the place in a sentence, the two words that go there, and the label.
Swap = tuple[str, str, str, Label]

EDITIONS = WORD_SETS["products"]["editions"].split()
NOUN, CONTENT = "NNS?", "NNS?|JJ|VB[DGN]?"
NEGATING, OTHER = (WORD_SETS["prefixes"][kind].split() for kind in ("negating", "other"))


class WordSwaps:
    """Each public method but `pair` draws one `Swap`."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]], rng: random.Random) -> None:
        self.rng, self.words = rng, array_words(arrays["words"])
        self.rare = array_words(arrays["rare_words"])
        self.numbers = {word: at for at, word in enumerate(self.words)}
        self.real = self.numbers.keys() | set(self.rare)
        self.common = [w for w in self.words[600:25_000] if len(w) > 3 and w in dictionary_words()]
        self.vectors = records.unpack(arrays["records"])["vector"].astype(np.float32) / 173
        self.related = defaultdict(list)
        for (a, b), kind in zip(arrays["related_pairs"], arrays["related_kinds"], strict=True):
            if b < len(self.words) and min(len(self.words[a]), len(self.words[b])) > 2:
                self.related[records.RELATIONS[kind]].append((self.words[a], self.words[b]))
        alike = ("synonym", "spelling", "paraphrase", "derived")
        self.alike = {frozenset(pair) for name in alike for pair in self.related[name]}
        self.same = {frozenset(pair) for name in alike[:2] for pair in self.related[name]}
        self.in_order = sorted(set(self.common + self.rare[::3]) & dictionary_words())
        by_stem = defaultdict(list)
        for word in sorted(self.real & dictionary_words()):
            for prefix in ("", *NEGATING, *OTHER):
                if len(prefix) != 1 and word.startswith(prefix) and len(word) - len(prefix) > 3:
                    by_stem[word.removeprefix(prefix)].append(word)
        self.families = [family for family in by_stem.values() if len(family) > 1]
        adjectives = set(wordnet().all_lemma_names("a"))
        self.negated = [
            (stem, prefix + stem)
            for stem in self.common
            for prefix in ("un", "in", "im", "il", "ir", "non", "dis")
            if prefix + stem in adjectives and frozenset((stem, prefix + stem)) not in self.same
        ]
        self.families += 4 * [f for f in self.families if sum(w in self.numbers for w in f) > 1]

    def pair(self, draw: Callable[[], Swap], sentence: Sentence) -> tuple[str, str, Label] | None:
        tags, first, second, label = draw()
        places = sentence.places(tags)
        if not places or first == second:
            return None
        place = self.rng.choice(places)
        return sentence.with_words({place: first}), sentence.with_words({place: second}), label

    def real_prefixes(self) -> Swap:
        a, b = self.rng.sample(self.rng.choice(self.families), 2)
        if frozenset((lemma(a), lemma(b))) in self.same:
            a = b
        return CONTENT, a, b, changed(UNKNOWN, 2.4)

    def new_prefix(self) -> Swap:
        stem = self.rng.choice(self.rng.choice([self.common, self.common, self.rare]))
        if self.rng.random() < 0.7:
            prefix = self.rng.choice(["un", "non", "non-", "de", "dis", "anti", "anti-", "mis"])
            return CONTENT, stem, prefix + stem, changed(ANTONYM, 2.4)
        if self.rng.random() < 0.2:
            return "JJ", stem + "less", stem + self.rng.choice(["", "ful"]), changed(ANTONYM, 2.4)
        first, second = self.rng.sample(["", "", *OTHER[:24]], 2)
        return CONTENT, first + stem, second + stem, changed(UNKNOWN)

    def prefix_for_not(self) -> Swap:
        choice, stem = self.rng.random(), self.rng.choice(self.common)
        if choice < 0.5:
            stem, negated = self.rng.choice(self.negated)
        elif choice < 0.85:
            negated = self.rng.choice(["un", "non", "non-"]) + stem
        else:
            lacking = stem + self.rng.choice(["less", "-free"])
            return "JJ", self.rng.choice(["without ", "with no "]) + stem, lacking, harmless(4.5)
        be = self.rng.choice(["is", "is", "are", "was", "were"])
        denied = be + self.rng.choice([" not", " not", "n't"])
        if self.rng.random() < 0.25:
            other = self.rng.choice([f"{denied} {stem}", f"{be} {negated}"])
            return "VB[DPZ]", f"{denied} {negated}", other, changed(UNKNOWN)
        return "VB[DPZ]", f"{denied} {stem}", f"{be} {negated}", harmless(4.7)

    def antonym(self) -> Swap:
        return CONTENT, *self.rng.choice(self.related["antonym"]), changed(ANTONYM, 2.4)

    def sibling(self) -> Swap:
        return NOUN, *self.rng.choice(self.related["sibling"]), changed()

    def synonym(self) -> Swap:
        a, b = self.rng.choice(self.related[self.rng.choice(["synonym"] * 9 + ["spelling"])])
        return CONTENT, a, b, harmless(4.6) if self._cosine(a, b) > 0.5 else Label(4.3)

    def other_word(self) -> Swap:
        first, second = self.rng.choices([self.common, self.common, self.rare], k=2)
        return CONTENT, self.rng.choice(first), self.rng.choice(second), changed(score=2.5)

    def neighbour(self) -> Swap:
        """Words that are used alike, and that no table calls alike, are mostly alternatives."""
        word = self.rng.choice(self.common[:12_000])
        near = np.argpartition(-self.vectors[:16_000] @ self.vectors[self.numbers[word]], 8)[:8]
        other = self.words[self.rng.choice(near)]
        is_alike = frozenset((lemma(word), lemma(other))) in self.alike or word[:4] == other[:4]
        return CONTENT, word, word if is_alike else other, Label(3.5, high=3.95)

    def suffixes(self) -> Swap:
        """Where one word can take another's place, another ending makes another thing."""
        if self.rng.random() < 0.4:
            a, b = self.rng.choice(self.related["derived"])
            return NOUN, a, b, Label(3.4, high=3.9)
        while True:
            at = self.rng.randrange(len(self.in_order) - 4)
            a, b = self.in_order[at], self.in_order[at + self.rng.randint(1, 4)]
            lemmas = frozenset((lemma(a), lemma(b)))
            if a[:5] == b[:5] and len(lemmas) == 2 and lemmas not in self.same:
                return NOUN, a, b, Label(3.2, high=3.8)

    def broader(self) -> Swap:
        return NOUN, *self.rng.choice(self.related["broader"]), Label(3.7)

    def qualifier(self) -> Swap:
        name = f"{self.rng.choice(self.rare).title()} {self.rng.choice(['', '5 ', '12 ', 'X2 '])}"
        return "NNP?", name.strip(), name + self.rng.choice(EDITIONS).title(), Label(3.5, high=3.9)

    def look_alike(self) -> Swap:
        """Two real words one edit apart."""
        for _ in range(60):
            word = self.rng.choice(self.common)
            other = typo(word, self.rng)
            if other not in dictionary_words() or other not in self.real:
                continue
            lemmas = frozenset((lemma(word), lemma(other)))
            if len(lemmas) == 2 and lemmas not in self.alike:
                return CONTENT, word, other, changed(score=2.5)
        return CONTENT, word, word, RESPELT

    def names(self) -> Swap:
        def name() -> str:
            kind = self.rng.random()
            if kind < 0.15:
                return "".join(self.rng.choices(string.ascii_uppercase, k=self.rng.randint(2, 5)))
            return (nonsense_word(self.rng) if kind < 0.5 else self.rng.choice(self.rare)).title()

        first = name()
        if self.rng.random() < 0.3:
            ending = self.rng.choice(string.ascii_lowercase if first.istitle() else "ABCDPSTX")
            return "NNP?", first, first[:-1] + ending, Label(3.2, high=3.8)
        return "NNP?", first, name(), changed()

    def joined(self) -> Swap:
        words = self.rng.sample(self.common[:5000], self.rng.choice([2, 2, 3]))
        if self.rng.random() < 0.5:
            splits = (
                (w[:at], w[at:]) for w in self.rng.sample(self.common, 40) for at in (3, 4, 5)
            )
            words = next((s for s in splits if all(self._is_common(w) for w in s)), words)
        forms = [mark.join(words) for mark in (" ", " ", "-", "_", "")]
        forms.append(words[0] + "".join(map(str.title, words[1:])))
        return NOUN, *self.rng.sample(forms, 2), harmless(4.85)

    def misspelt(self, sentence: Sentence) -> str | None:
        places = [at for at in sentence.places(r"\S+") if len(plain(sentence.item(at))) > 3]
        wrong = {at: typo(plain(sentence.item(at)), self.rng) for at in places}
        places = [at for at in places if wrong[at].lower() not in self.real]
        chosen = self.rng.sample(places, min(len(places), self.rng.choice([1, 1, 2, 3])))
        return sentence.with_words({at: wrong[at] for at in chosen}) if chosen else None

    def _is_common(self, word: str) -> bool:
        return len(word) > 2 and self.numbers.get(word, 10**6) < 8000

    def _cosine(self, a: str, b: str) -> float:
        return float(self.vectors[self.numbers[a]] @ self.vectors[self.numbers[b]])


def typo(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word) - 1)
    one, two, letter = word[at], word[at + 1], rng.choice("aeiosnrtlmdc")
    slips = [two + one, two + one, two, one * 2 + two, letter + two, one + letter + two, one]
    return word[:at] + rng.choice(slips) + word[at + 2 :]


def restyled(text: str, rng: random.Random) -> str:
    """The same words with other case, punctuation or markup."""
    words, choice = text.split(), rng.random()
    if choice < 0.15:
        return rng.choice([str.lower, str.upper, string.capwords])(text)
    if choice < 0.3:
        return re.sub(r"[,'!]|[.?]$", "", rng.choice([text, text.lower()])) or text
    if choice < 0.4:
        return text.rstrip(".?!") + rng.choice([".", "!", "!!!", "...", " .", "!?", ";", ":"])
    if choice < 0.55:
        return rng.choice(["# {}", "## {}", "- {}", "* {}", "> {}", "• {}", "<p>{}</p>"]).format(
            text
        )
    marks = ["**{}**", "*{}*", "_{}_", "`{}`", '"{}"', "({})", "<b>{}</b>", '<a href="#">{}</a>']
    for _ in range(rng.choice([1, 1, 2, 3])):
        first = rng.randrange(len(words))
        last = first + rng.choice([1, 1, 2, 9])
        words[first:last] = [rng.choice(marks).format(" ".join(words[first:last]))]
    return " ".join(words)
