"""Pairs that differ by a word or its spelling, and pairs joined from others."""

import functools
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from string import ascii_lowercase

import torch

from recipes.dictionary import dictionary_words, lemma, wordnet
from recipes.matcher.edits.labels import CHANGED
from recipes.matcher.labels import UNKNOWN, Pair, related
from recipes.matcher.relations import Relation, relations, thesaurus
from recipes.matcher.texts import rows
from recipes.matcher.vectors import first_vectors
from recipes.matcher.vocabulary import vocabulary

WORD = re.compile(r"\b[a-z]{4,}\b")
NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*")
HARMLESS = 4.9
COMMON_RECORDS, NEAR_WORDS = 20_000, 16

Edit = Callable[[str, random.Random], Pair | None]


def edited_pairs(texts: Sequence[str], count: int, rng: random.Random) -> Iterator[Pair]:
    others = _other_words()
    names = [name for text in texts for name in NAME.findall(text)]
    edits: list[Edit] = [
        _typo,
        _restyled,
        _respaced,
        _shortened,
        _other_number,
        _swapped,
        _swapped,
        lambda text, rng: _replaced(text, NAME, lambda _: [rng.choice(names)], rng),
        *3 * [lambda text, rng: _replaced(text, WORD, others.__getitem__, rng)],
    ]
    for _ in range(count):
        pair = rng.choice(edits)(rng.choice(texts), rng)
        if pair and pair.left != pair.right:
            yield pair


def joined_pairs(pairs: Sequence[Pair], count: int, rng: random.Random) -> Iterator[Pair]:
    """A pair among sentences that both sides say, or that one side says."""
    twins = [pair for pair in pairs if pair.same]
    for _ in range(count):
        pair, (extra, twin, *_), third = (
            rng.choice(pairs),
            rng.choice(twins),
            rng.choice(pairs).left,
        )
        kind, join = rng.random(), " ".join
        left, right = [pair.left, extra], [pair.right, twin if kind < 0.3 else extra]
        if kind < 0.6:
            if rng.random() < 0.5:
                left.reverse(), right.reverse()
            yield pair._replace(left=join(left), right=join(right), score=UNKNOWN)
        elif kind < 0.85:
            source = join(rng.sample([pair.left, extra, third], 3))
            yield Pair(source, pair.right, UNKNOWN, 0, 0, pair.right_covered)
        else:
            start, end = extra.split(), third.split()
            spliced = join(start[: len(start) // 2 + 1] + end[len(end) // 2 :])
            yield Pair(f"{extra} {third}", spliced, UNKNOWN, 0, 0, 0)


def glossed_pairs(texts: Sequence[str], count: int, rng: random.Random) -> Iterator[Pair]:
    """A word or phrase of one sense, against its short gloss or that of a word like it."""
    glosses = defaultdict(list)
    for kind, head, gloss in rows("training/phrases/wiktionary-glosses.tsv.gz"):
        if kind.endswith("gloss"):
            glosses[head].append(re.sub("^(to|an?|the) ", "", gloss))
    short = {
        head: found[0]
        for head, found in glosses.items()
        if len(found) == 1
        and re.fullmatch(r"[a-z]+( [a-z]+){0,3}", found[0])
        and head not in found[0]
    }
    others, places = _other_words(), defaultdict(list)
    for text in texts:
        words = re.findall(r"[a-z]+", text)
        for head in {" ".join(words[at : at + n]) for n in (1, 2, 3) for at in range(len(words))}:
            if head in short:
                places[head].append(text)
    heads = sorted(places)
    for head in rng.choices(heads, k=count):
        text, like = rng.choice(places[head]), [word for word in others[head] if word in short]
        meant = head if rng.random() < 0.5 else rng.choice(like or heads)
        glossed = re.sub(rf"\b{head}\b", short[meant], text, count=1)
        yield related(text, glossed, "=" if meant == head else "x")


@functools.cache
def _other_words() -> defaultdict[str, list[str]]:
    """For each word, its opposites, and the words near it that no source calls alike."""
    words, known, vectors = vocabulary(), relations(), torch.tensor(first_vectors())
    names = [name for name in words.names[:COMMON_RECORDS] if name in words.stems]
    ids = {name: at for at, name in enumerate(words.names)}
    vectors = torch.nn.functional.normalize(vectors[[ids[name] for name in names]])
    nearest = torch.cat(
        [(part @ vectors.T).topk(NEAR_WORDS).indices for part in vectors.split(2000)]
    )
    unlike, others = Relation.ANTONYM | Relation.SIBLING, defaultdict(list)
    for name, near in zip(names, nearest.tolist(), strict=True):
        for other in (names[at] for at in near):
            stems = words.stems[name], words.stems[other]
            is_like_form = (name == stems[0]) == (other == stems[1]) and name[:4] != other[:4]
            if is_like_form and not known.get(stems, 0) & ~unlike:
                others[name].append(other)
    for relation, word, other in thesaurus():
        if relation == Relation.ANTONYM and other:
            others[word] += 3 * [other]
            others[other] += 3 * [word]
    return others


def _replaced(
    text: str, pattern: re.Pattern[str], choices: Callable[[str], list[str]], rng: random.Random
) -> Pair | None:
    found = [(match, words) for match in pattern.finditer(text) if (words := choices(match[0]))]
    if not found:
        return None
    match, words = rng.choice(found)
    return related(text, text[: match.start()] + rng.choice(words) + text[match.end() :], "x")


def _other_number(text: str, rng: random.Random) -> Pair | None:
    return _replaced(text, re.compile(r"\d"), lambda old: list("123456789".replace(old, "")), rng)


def _typo(text: str, rng: random.Random) -> Pair | None:
    def slips(word: str) -> list[str]:
        at, letter = rng.randrange(1, len(word) - 1), rng.choice(ascii_lowercase)
        start, here, after, end = word[:at], word[at], word[at + 1], word[at + 2 :]
        middles = [after, after + here, here + here + after, letter + after]
        return [
            slip for middle in middles if (slip := start + middle + end) not in vocabulary().stems
        ]

    pair = _replaced(text, WORD, slips, rng)
    return pair and related(pair.left, pair.right, "=", HARMLESS)


def _restyled(text: str, rng: random.Random) -> Pair:
    styles = [text.upper(), text.lower(), text.title().replace("'S", "'s").replace("'T", "'t")]
    if names := [name for name in NAME.findall(text) if " " in name]:
        styles += 2 * [text.replace(names[0], names[0].replace(" ", ""))]
    return related(text, rng.choice(styles), "=", HARMLESS)


def _respaced(text: str, rng: random.Random) -> Pair | None:
    """Two words that are also written as one, or a word with its clitic, spelt the other way."""
    words = vocabulary().stems

    def other_way(found: str) -> list[str]:
        if "'" in found:
            return [found.replace("'", "")]
        joined = re.sub("[ -]", "", found)
        return [joined, found.replace("-", " ")] if "-" in found or joined in words else []

    pair = _replaced(text, re.compile(r"\b[a-z]{3,}[ -][a-z]{3,}\b|\w+'[a-z]+"), other_way, rng)
    return pair and related(pair.left, pair.right, "=", HARMLESS)


def _shortened(text: str, rng: random.Random) -> Pair | None:
    pair = _replaced(text, re.compile(r"\w{4,}"), lambda word: _short_forms()[word.lower()], rng)
    return pair and related(pair.left, pair.right, "=", HARMLESS)


@functools.cache
def _short_forms() -> defaultdict[str, list[str]]:
    """Those that a second source bears out."""
    forms = defaultdict(list)
    for (word, short), bits in relations().items():
        is_short = bits & Relation.SHORT_FORM and 1 < len(short) < len(word) and short[0] == word[0]
        if is_short and bits & (Relation.PARAPHRASE | Relation.SUBSTITUTE | Relation.SYNONYM):
            forms[word].append(short)
    return forms


def _swapped(text: str, rng: random.Random) -> Pair | None:
    """Two names, numbers or nouns change places, which is harmless only in a list."""
    pattern = rng.choice([rf"{NAME.pattern}|^[A-Z][a-z]+ [A-Z][a-z]+", r"\b\d+\b", r"(?<=the )\w+"])
    found = list(re.finditer(pattern, text))
    if len(found) < 2:
        return None
    at = rng.randrange(len(found) - 1)
    a, b = found[at : at + 2]
    between = text[a.end() : b.start()]
    swapped = text[: a.start()] + b[0] + between + a[0] + text[b.end() :]
    if re.fullmatch(r",? (and|or) (the )?", between):
        return related(text, swapped, "=", HARMLESS)
    return None if len(between) < 4 else related(text, swapped, "x")


def look_alike_pairs(texts: Sequence[str], count: int, rng: random.Random) -> Iterator[Pair]:
    """A real word is no typo, even if it is rare and a letter away; nor is a word with a prefix."""
    by_rest = defaultdict(set)
    for word in dictionary_words():
        for at in range(len(word) + 1):
            by_rest[word[:at] + word[at + 1 :]].add(word)

    def look_alikes(word: str) -> list[str]:
        if word not in dictionary_words():
            return []
        near = (
            other for at in range(len(word) + 1) for other in by_rest[word[:at] + word[at + 1 :]]
        )
        senses = set(wordnet().synsets(word))
        return sorted(
            other
            for other in near
            if other[0] == word[0] and lemma(other) != lemma(word) and len(other) > 3
            if senses.isdisjoint(wordnet().synsets(other))
        )

    def prefixed(word: str) -> list[str]:
        return [f"{prefix}-{word}" for prefix in ("pre", "post", "re", "co", "ex", "semi", "sub")]

    choices = [*4 * [functools.cache(look_alikes)], prefixed]
    pairs = (_replaced(text, WORD, rng.choice(choices), rng) for text in rng.sample(texts, count))
    return (CHANGED.of(*pair[:2]) for pair in pairs if pair)
