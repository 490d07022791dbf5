"""Pairs in every language, each with its English version."""

import random
import re
from dataclasses import dataclass

import numpy as np

import fastsim
from fastsim._engine.pipeline import Pipeline
from recipes.matcher import texts
from recipes.matcher.checks import is_allowed
from recipes.multilingual import parallel
from recipes.multilingual.spelling import LANGUAGES

Sentence = tuple[str, str]  # in English, and translated
NEIGHBOUR_RANKS = (0, 1, 3, 9, 60)
LONGEST_NOT = 5  # in letters; a longer word holds its verb too
AUXILIARY = r"\b(is|are|was|were|am|can|will|should|would|could|must|did|does)\b"


@dataclass
class Pairs:
    left: list[str]
    right: list[str]
    english_left: list[str]
    english_right: list[str]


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


def _affirmed(sentence: Sentence, reader: Pipeline) -> Sentence | None:
    """The sentence without its "not", in both languages, if that is one word or letter in each."""
    plain, found = re.subn(r" not\b|(?<![ao])n't\b", "", sentence[0])
    text = sentence[1]
    if found != 1:
        return None
    words = [*re.finditer(r"\S+", text), *re.finditer("[不没]", text)]
    shorter = [text[: word.start()] + text[word.end() :].lstrip() for word in words]
    probes = [text, *shorter]
    column = reader.columns.index("translated_left_is_negated")
    is_negated = reader.features(probes, probes, workers=1)[:, column]
    for word, rest, stays in zip(words, shorter, is_negated[1:], strict=False):
        if is_negated[0] == 1 and stays == 0 and len(word[0]) <= LONGEST_NOT:
            return plain, rest
    return None


def _joined(first: Sentence, second: Sentence) -> Sentence:
    return f"{first[0]} {second[0]}", f"{first[1]} {second[1]}"


def _in_english(text: str) -> Sentence:
    return text, text


def make_pairs(part: parallel.Part, most: int, seed: int = 0) -> Pairs:
    """Pairs around `most` sentences of each language. The glossary never saw the left ones."""
    rng, reader = random.Random(seed), Pipeline(["translated"])
    rows: list[tuple[Sentence, Sentence]] = []
    elsewhere: dict[str, Sentence] = {}
    for language in LANGUAGES[1:]:
        own = parallel.translations(language, part)
        queries = rng.sample(own, min(most, len(own)))
        pool = own + parallel.translations(language, "glossary")
        negated = pool[0]
        for query, near in zip(queries, _neighbours(queries, pool), strict=True):
            rows += [(query, other) for other in (*near[:2], rng.choice(near[2:]))]
            rows += [(query, _in_english(other[0])) for other in (query, *near[::2])]
            rows.append((query, _in_english(_edit_english(query[0], near[2][0], rng))))
            # Most of the sentences are short, so join two to get longer pairs that share a part.
            rows.append((_joined(query, near[3]), _joined(query, rng.choice(near))))
            if rng.random() < 0.3:
                rows.append((query, rng.choice(pool)))
            if changed := _change_figure(query, rng):
                rows += [(query, changed), (query, _in_english(changed[0]))]
            if affirmed := _affirmed(query, reader):
                rows += [(query, affirmed), (affirmed, _in_english(query[0]))]
                # One "not" of two is as easily missed.
                rows.append((_joined(negated, query), _joined(negated, affirmed)))
                negated = query
            third = (elsewhere.get(other[0]) for other in (query, near[1]))
            rows += [(query, other) for other in third if other and rng.random() < 0.5]
        elsewhere |= {sentence[0]: sentence for sentence in pool}
    return _as_pairs([(left, right) for left, right in rows if left[1] != right[1]])


def _as_pairs(rows: list[tuple[Sentence, Sentence]]) -> Pairs:
    return Pairs(*([row[side][text] for row in rows] for text in (1, 0) for side in (0, 1)))


def english_pairs(most: int, seed: int = 0) -> Pairs:
    """Captions, encyclopedia text and questions, of which the parallel text has little."""
    rng = random.Random(seed)
    pairs = [
        (left, right)
        for name in ("english/snli-train.tsv.gz", "english/paws-train.tsv")
        for _, left, right in texts.rows(name)
    ]
    pairs = rng.sample(pairs, most // 2)
    questions = texts.source_texts("questions")
    for source in (questions, [text for pair in pairs for text in pair]):
        pool = [_in_english(text) for text in rng.sample(sorted(set(source)), most // 4)]
        queries = pool[: len(pool) // 3]
        for (text, _), near in zip(queries, _neighbours(queries, pool), strict=True):
            pairs += [(text, other) for other, _ in near[:3]]
    return _as_pairs([(_in_english(a), _in_english(b)) for a, b in pairs if is_allowed(a, b)])
