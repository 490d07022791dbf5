"""Every pair whose label follows from the rule that made it."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from recipes.default.pairs import contexts, texts
from recipes.default.pairs.contrasts import HARMFUL, HARMLESS, contrast
from recipes.default.pairs.labels import ANTONYM, NEGATION, RESPELT, VALUE, Label, Pair, harmless
from recipes.default.pairs.mild_edits import mild_pairs
from recipes.default.pairs.products import product_pairs
from recipes.default.pairs.structures import structure_pairs
from recipes.default.pairs.tagged import Sentence
from recipes.default.pairs.value_edits import value_pair
from recipes.default.pairs.word_edits import WordSwaps, restyled
from recipes.default.unknown_words import unknown_script_pairs, unknown_word_pairs

SENTENCES_A_SOURCE = 4500
# How often each of WordSwaps' kinds is drawn.
SWAPS = {
    "real_prefixes": 3,
    "new_prefix": 3,
    "prefix_for_not": 2,
    "antonym": 1.5,
    "sibling": 2,
    "synonym": 4,
    "other_word": 2,
    "neighbour": 1.5,
    "suffixes": 2,
    "broader": 0.5,
    "qualifier": 0.5,
    "look_alike": 2.5,
    "names": 2,
    "joined": 2,
}
LEAST_REWORDING = 4.25
PLAIN_CONFLICTS = (NEGATION, VALUE, ANTONYM)


def contrast_pairs(
    ordinary: Sequence[Pair], tables: dict[str, Any], rng: random.Random
) -> Iterator[Pair]:
    """A harmful and a harmless edit of each sentence, against itself or against its rewording."""
    made = Counter[str]()
    starts = [Pair(text, text, "", Label(5)) for text in _carriers(rng)] + _rewordings(ordinary)
    for partner, text, _, start in starts:
        if not (sentence := _tagged(text, tables, rng)):
            continue
        suffix = "" if partner == text else "/reworded"
        good_kind, good = contrast(sentence, HARMLESS, made)
        if good:
            label = HARMLESS[good_kind].label
            label = Label(start.score + label.score - 5) if suffix else label
            yield Pair(partner, good, good_kind + suffix, label)
        bad_kind, bad = contrast(sentence, HARMFUL, made)
        # Among a rewording's many differences, no reader could tell which swap of words was meant.
        if bad and (not suffix or HARMFUL[bad_kind].label.conflict in PLAIN_CONFLICTS):
            other = good if good and not suffix and rng.random() < 0.2 else partner
            yield Pair(other, bad, bad_kind + suffix, HARMFUL[bad_kind].label)


def word_pairs(
    arrays: Mapping[str, NDArray[Any]], tables: dict[str, Any], rng: random.Random
) -> Iterator[Pair]:
    """One word or value put into each sentence, in two ways."""
    swaps = WordSwaps(arrays, rng)
    for text in _carriers(rng):
        if not (sentence := _tagged(text, tables, rng)):
            continue
        (kind,) = rng.choices(list(SWAPS), SWAPS.values())
        if found := swaps.pair(getattr(swaps, kind), sentence):
            yield Pair(found[0], found[1], kind, found[2])
        yield Pair(*value_pair(sentence, rng))
        if rng.random() < 0.25:
            yield Pair(text, restyled(text, rng), "restyled", RESPELT)
        if rng.random() < 0.25 and (misspelt := swaps.misspelt(sentence)):
            yield Pair(text, misspelt, "typo", harmless(4.8))
    yield from product_pairs(swaps.common, swaps.rare, rng)


def mildly_edited_pairs(
    arrays: Mapping[str, NDArray[Any]], tables: dict[str, Any], rng: random.Random
) -> Iterator[Pair]:
    sentences = (_tagged(text, tables, rng) for text in _carriers(rng))
    return mild_pairs(filter(None, sentences), WordSwaps(arrays, rng), rng)


def restructured_pairs(arrays: Mapping[str, NDArray[Any]], rng: random.Random) -> Iterator[Pair]:
    prose = " ".join(texts.sentences()["everyday"] + texts.paragraphs())
    names = sorted(set(re.findall(r"(?<=[a-z,] )[A-Z][a-z]{2,}", prose)))
    return structure_pairs(WordSwaps(arrays, rng).common, names, rng)


def varied_pairs(
    ordinary: Sequence[Pair], contrasts: Sequence[Pair], words: Sequence[Pair], rng: random.Random
) -> Iterator[Pair]:
    """The other pairs again: cropped, restyled, in shared text, in paragraphs, in unknown words."""
    words = [pair for pair in words if pair.kind != "product"]
    edits, rewordings = [*contrasts, *words], _rewordings(ordinary)
    local = words + [pair for pair in contrasts if pair.kind in ("antonym", "synonym", "exchange")]
    yield from (contexts.cropped(pair, rng) for pair in rng.choices(local, k=35_000))
    for pair in rng.choices(edits, k=10_000) + rng.choices(ordinary, k=5000):
        yield pair._replace(right=restyled(pair.right, rng), kind=pair.kind + "/restyled")
    for pair in rng.choices(edits, k=30_000) + rng.choices(ordinary, k=14_000):
        yield contexts.in_shared_text(pair, rng.choice(texts.paragraphs()), rng)

    mild = [pair for pair in edits if pair.label.low > 4]
    facts = [pair for pair in edits if pair.label.conflict in PLAIN_CONFLICTS]
    unlike = [pair for pair in ordinary if pair.label.score < 2]
    for _ in range(5000):
        parts = contexts.rewrite(rng.choice([rewordings, rewordings, mild]), rng)
        yield contexts.joined(parts, None, rng)
        yield contexts.joined(parts, rng.choice(rng.choice([facts, facts, facts, unlike])), rng)
    by_score = sorted(ordinary, key=lambda pair: pair.label.score + rng.gauss(0, 0.7))
    for _ in range(4000):
        first = rng.randrange(len(by_score) - 8)
        yield contexts.loosely_joined(by_score[first : first + rng.randint(2, 8)])
    for _ in range(1000):
        yield Pair(*rng.sample(texts.paragraphs(), 2), "other_paragraph", Label(0.5, high=2.5))

    labelled = [(pair.left, pair.right, pair.label.score) for pair in ordinary]
    for left, right, score in (*unknown_word_pairs(labelled, 7000), *unknown_script_pairs(4000)):
        yield Pair(left, right, "unknown", Label(score))


def _rewordings(ordinary: Sequence[Pair]) -> list[Pair]:
    return [pair for pair in ordinary if pair.label.score >= LEAST_REWORDING]


def _carriers(rng: random.Random) -> list[str]:
    sources = texts.sentences().values()
    chosen = [
        t for every in sources for t in rng.sample(every, min(len(every), SENTENCES_A_SOURCE))
    ]
    rng.shuffle(chosen)
    return chosen


def _tagged(text: str, tables: dict[str, Any], rng: random.Random) -> Sentence | None:
    """None if the rules would spoil its spacing, and so make a second difference."""
    if "|" in text or not text.isascii() or len(text.split()) < 3:
        return None
    sentence = Sentence(text, tables, rng)
    return sentence if sentence.render(sentence.tagged) == text else None
