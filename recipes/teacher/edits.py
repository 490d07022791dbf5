"""Pairs made by editing a family's texts: contrasts, surface noise, cuts and substitutions."""

import random
import re
import string
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from recipes.teacher import rewrites
from recipes.teacher.contrasts import HARMFUL, HARMLESS, contrast
from recipes.teacher.generate import Family
from recipes.teacher.tagged import Sentence

MAX_EDITED_WORDS = 32
CUTS = [r"(?!^)<IN>@NP", r"<JJ>(?=<NN.*>)", r"<,>@ANY+?@END", r"(?!^)<CC|IN|WDT>@ANY{3,}?@END"]


class Edit(NamedTuple):
    family: int
    kind: str
    left: str
    right: str


def edit_families(families: list[tuple[int, Family]], lexicon: dict[str, Any]) -> list[Edit]:
    rng, made = random.Random(families[0][0]), Counter[str]()
    return [
        Edit(number, kind, left, right)
        for number, family in families
        for kind, left, right in _edits(family, lexicon, rng, made)
        if kind and left and right
    ]


def _edits(
    family: Family, lexicon: dict[str, Any], rng: random.Random, made: Counter[str]
) -> Iterator[tuple[str, str, str | None]]:
    text, partner = family.text, family.rewording
    if partner and rng.random() < 0.5:
        text, partner = partner, text
    if rng.random() < 0.12:
        yield "noise", text, _noisy(text, rng)
    if rng.random() < 0.08:
        yield "rewording_noise", partner, _noisy(text, rng)
    if rng.random() < 0.01:
        yield "gibberish", text, _gibberish(rng)
    if not 3 <= len(text.split()) <= MAX_EDITED_WORDS or "|" in text:
        return
    sentence = Sentence(text, lexicon, rng)
    if sentence.render(sentence.tagged) != text:
        return
    other = partner if partner and rng.random() < 0.6 else text
    if rng.random() < 0.15:
        yield "cut", other, sentence.edit(rng.choice(CUTS), [""])
    if rng.random() < 0.2:
        yield "substitution", other, _substituted(sentence)
    # Numbers and comparisons are scarce, so a text that has one is always used.
    if not re.search(r"\d|\b(than|from|two|three|five|ten)\b", text) and rng.random() < 0.4:
        return
    harmful_kind, harmful = contrast(sentence, HARMFUL, made)
    harmless_kind, harmless = contrast(sentence, HARMLESS, made)
    yield harmful_kind, text, harmful
    yield harmless_kind, text, harmless
    choice = rng.random()
    if choice < 0.15:
        yield harmful_kind, harmless, harmful
    elif choice < 0.3 and harmless:
        yield "two_harmless", text, contrast(Sentence(harmless, lexicon, rng), HARMLESS, made)[1]
    elif choice < 0.55:
        yield "rewording_harmful", partner, harmful
    elif choice < 0.7:
        yield "rewording_harmless", partner, harmless


def _substituted(sentence: Sentence) -> str | None:
    """The same frame with up to three other content words."""
    items, rng = sentence.tagged.split(), sentence.rng
    table = rng.choice(["sibling", "sibling", "synonym"])
    places = [i for i, item in enumerate(items) if item in sentence.lexicon[table]]
    places = [i for i in places if len(rewrites.plain(items[i])) > 3]
    for place in rng.sample(places, min(len(places), rng.randint(1, 3))):
        items[place] = sentence.substitute(table, items[place]) or items[place]
    return sentence.render(" ".join(items))


def _noisy(text: str, rng: random.Random) -> str:
    """A typo, other case or punctuation, a joined compound or an acronym."""
    shortened = re.sub(r"(?!^)\b[A-Z][a-z]+( [A-Z][a-z]+){2,}", _initials, text)
    joined = re.sub(r"(?<=[a-z])-(?=[a-z])", rng.choice(["", " "]), text)
    bare = re.sub(r"[,'?!]|\.$", "", text.lower())
    special = [form for form in (shortened, joined) if form != text]
    if special and rng.random() < 0.7:
        return special[0]
    if rng.random() < 0.3:
        return rng.choice([bare, bare, text.upper(), string.capwords(text)])
    for _ in range(rng.randint(1, 2)):
        places = [match.start() for match in re.finditer(r"(?<=[a-z]{2})[a-z]{2}", text)]
        if places:
            at = rng.choice(places)
            one, two = text[at : at + 2]
            typo = rng.choice([two, two + one, one * 2 + two, rng.choice("aeiosnrt") + two])
            text = text[:at] + typo + text[at + 2 :]
    return text


def _initials(match: re.Match[str]) -> str:
    return "".join(word[0] for word in match[0].split())


def _gibberish(rng: random.Random) -> str:
    lengths = rng.choices(range(3, 10), k=rng.randint(1, 10))
    return " ".join("".join(rng.choices(string.ascii_lowercase, k=size)) for size in lengths)
