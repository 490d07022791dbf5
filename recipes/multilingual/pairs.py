"""Scored pairs in every language, model-labelled: `default` scores their English versions."""

import random
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import fastsim
from recipes.default.pairs import texts
from recipes.multilingual import english, parallel
from recipes.multilingual.spelling import LANGUAGES

Sentence = tuple[str, str]  # in English, and translated
NEIGHBOUR_RANKS = (0, 1, 3, 9, 60)
# Two translations of one sentence differ a little, as a rewording does.
SAME_ENGLISH = 4.8
AUXILIARY = r"\b(is|are|was|were|am|can|will|should|would|could|must|did|does)\b"


@dataclass
class Pairs:
    left: list[str]
    right: list[str]
    labels: NDArray[np.float32]
    is_within: NDArray[np.bool_]  # one language


def _neighbours(queries: list[Sentence], pool: list[Sentence]) -> list[list[Sentence]]:
    vectors = [fastsim.embed([text for text, _ in side], workers=1) for side in (queries, pool)]
    distances = -vectors[0] @ vectors[1].T
    near = np.argpartition(distances, NEIGHBOUR_RANKS[-1] + 1)[:, : NEIGHBOUR_RANKS[-1] + 2]
    near = np.take_along_axis(near, np.take_along_axis(distances, near, 1).argsort(), 1)
    others = (
        [pool[k] for k in row if pool[k] != own] for own, row in zip(queries, near, strict=True)
    )
    return [[row[min(rank, len(row) - 1)] for rank in NEIGHBOUR_RANKS] for row in others]


def _edit_english(text: str, neighbour: str, rng: random.Random) -> str:
    """Negates the text, or changes or drops some of its words."""
    if rng.random() < 0.35:
        affirmed = re.sub(r" not\b|(?<![ao])n't\b", "", text, count=1)
        return affirmed if affirmed != text else re.sub(AUXILIARY, r"\1 not", text, count=1)
    words, borrowed = text.split(), neighbour.split()
    at, start = rng.randrange(len(words)), rng.randrange(len(borrowed))
    size = 1 + int(rng.random() ** 2 * 0.5 * len(words))
    words[at : at + size] = borrowed[start : start + rng.choice((0, size, size))]
    return " ".join(words) or text


def _change_figure(sentence: Sentence, rng: random.Random) -> Sentence | None:
    figures = [set(re.findall(r"[0-9]+", text)) for text in sentence]
    if not (shared := sorted(figures[0] & figures[1])):
        return None
    old = rng.choice(shared)
    new = str(int(old) + rng.randint(1, 9))
    first, second = (re.sub(rf"(?<![0-9]){old}(?![0-9])", new, text) for text in sentence)
    return first, second


def _affirmed(sentence: Sentence, reader: fastsim.Model) -> Sentence | None:
    """The sentence without its "not", in both languages, if that is a word of its own in each."""
    plain, found = re.subn(r" not\b|(?<![ao])n't\b", "", sentence[0])
    text = sentence[1]
    for attempt in range(3 if found == 1 else 0):  # French has two words for it
        is_not = reader._inspector.units(text)["record"] == english.records()["not"]
        if not is_not.any():
            return (plain, text) if attempt else None
        words = reader._inspector.trace(text, ".")[: len(is_not)]
        start, end = words[is_not][0][["start", "end"]].tolist()
        if np.sum(words["start"] == start) > 1:
            break
        text = text[:start] + text[end:].lstrip(" '’")
        if not text.strip():
            break
    return None


def _joined(first: Sentence, second: Sentence) -> Sentence:
    return f"{first[0]} {second[0]}", f"{first[1]} {second[1]}"


def _in_english(text: str) -> Sentence:
    return text, text


def make_pairs(part: parallel.Part, most: int, reader: fastsim.Model, seed: int = 0) -> Pairs:
    """Pairs around `most` sentences of each language. The glossary never saw the left ones.

    `reader` finds their words; its scores are not used.
    """
    rng = random.Random(seed)
    rows: list[tuple[Sentence, Sentence, bool]] = []
    elsewhere: dict[str, Sentence] = {}
    for language in LANGUAGES[1:]:
        own = parallel.translations(language, part)
        queries = rng.sample(own, min(most, len(own)))
        pool = own + parallel.translations(language, "glossary")
        for query, near in zip(queries, _neighbours(queries, pool), strict=True):
            rows += [(query, other, True) for other in (*near[:2], rng.choice(near[2:]))]
            rows += [(query, _in_english(other[0]), False) for other in (query, *near[::2])]
            rows.append((query, _in_english(_edit_english(query[0], near[2][0], rng)), False))
            # Most of the sentences are short, so join two to get longer pairs that share a part.
            rows.append((_joined(query, near[3]), _joined(query, rng.choice(near)), True))
            if rng.random() < 0.3:
                rows.append((query, rng.choice(pool), True))
            if changed := _change_figure(query, rng):
                rows += [(query, changed, True), (query, _in_english(changed[0]), False)]
            if affirmed := _affirmed(query, reader):
                rows += [(query, affirmed, True), (affirmed, _in_english(query[0]), False)]
            third = (elsewhere.get(other[0]) for other in (query, near[1]))
            rows += [(query, other, False) for other in third if other and rng.random() < 0.5]
        elsewhere |= {sentence[0]: sentence for sentence in pool}
    rows = [row for row in rows if row[0][1] != row[1][1]]
    labels = fastsim.score([row[0][0] for row in rows], [row[1][0] for row in rows], workers=1)
    return Pairs(
        [row[0][1] for row in rows],
        [row[1][1] for row in rows],
        np.minimum(labels, SAME_ENGLISH),
        np.array([row[2] for row in rows]),
    )


def english_pairs(most: int, seed: int = 0) -> Pairs:
    """Captions, encyclopedia text and questions, of which the parallel text has little."""
    rng = random.Random(seed)
    pairs = [
        (texts.detokenised(left), texts.detokenised(right))
        for name in ("english/snli-train.tsv.gz", "english/paws-train.tsv")
        for _, left, right in texts.rows(name)
    ]
    pairs = rng.sample(pairs, most // 2)
    questions = [row[0] for row in texts.rows("text/questions.txt.gz")]
    for source in (questions, [text for pair in pairs for text in pair]):
        pool = [_in_english(text) for text in rng.sample(sorted(set(source)), most // 4)]
        queries = pool[: len(pool) // 3]
        for (text, _), near in zip(queries, _neighbours(queries, pool), strict=True):
            pairs += [(text, other) for other, _ in near[:3]]
    left, right = map(list, zip(*(p for p in pairs if all(map(texts.is_allowed, p))), strict=True))
    return Pairs(left, right, fastsim.score(left, right, workers=1), np.ones(len(left), bool))
