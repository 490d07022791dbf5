"""Gives each word of each language a vector, an English record to borrow from, and a weight."""

import re
from collections import Counter
from dataclasses import dataclass, fields
from functools import cache

import numpy as np
from num2words import num2words
from numpy.typing import NDArray
from scipy import sparse

from fastsim._storage import Resource
from recipes.multilingual import alignment, english, negation, parallel, units
from recipes.multilingual.entries import Flag
from recipes.multilingual.priors import Priors, scale_rows
from recipes.multilingual.words import Word

# The priors count as this many aligned occurrences.
PRIOR_COUNT, TEACHER_COUNT = 2.0, 1.0
SHARPNESS, LOOSE_COSINE, FUNCTION_WORDS, OTHER_TRANSLATIONS = 1.5, 0.6, 150, 7


@dataclass
class Meanings:
    vectors: NDArray[np.float16]
    records: NDArray[np.intp]
    translations: NDArray[np.uint16]  # the next likeliest records, then zeros
    weights: NDArray[np.float32]  # times those of the record
    flags: NDArray[np.uint8]
    values: NDArray[np.float64]  # negative but for numerals
    evidence: NDArray[np.float32]  # in occurrences


def _numbers_of_records() -> NDArray[np.float64]:
    named = {num2words(value): value for value in [*range(21), *range(30, 100, 10)]}
    named |= {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
    named |= {"millions": 10**6, "billions": 10**9}
    return np.array([named.get(word, -1) for word in english.words()], "f8")


@cache
def _names_among_records() -> NDArray[np.bool_]:
    """The English words that mostly have a capital inside a sentence."""
    texts = {
        text for code in ("de", "es", "ru") for text, _ in parallel.translations(code, "glossary")
    }
    inner = Counter(word for text in texts for word in re.findall(r"(?<=[a-z,] )\w{2,}", text))
    return np.array([inner[word.capitalize()] > 2 * inner[word] for word in english.words()])


def _likeliest(shares: sparse.csr_array, count: int) -> NDArray[np.uint16]:
    """The columns of each row's largest values, then zeros."""
    rows = np.repeat(np.arange(shares.shape[0]), np.diff(shares.indptr))
    order = np.lexsort((-shares.data, rows))
    ranks = np.arange(len(rows)) - shares.indptr[rows]
    kept = (ranks < count) & (shares.data[order] > 0)
    found = np.zeros((shares.shape[0], count), np.uint16)
    found[rows[kept], ranks[kept]] = shares.indices[order][kept]
    return found


def _learn_language(
    words: list[Word], priors: Priors, identifier: Resource, numbers: NDArray[np.float64]
) -> Meanings:
    taught = priors.vectors.astype(np.float32)
    first_guess = english.unit(priors.meanings @ english.vectors() + 0.5 * taught)
    own, translated = alignment.read_parallel(words, identifier)
    counts = alignment.align(words[0].language, own, translated, first_guess)
    occurrences = np.bincount(own.items, minlength=len(words))
    importance = 1e-3 / (1e-3 + english.frequencies())
    evidence = sparse.csr_array(counts + PRIOR_COUNT * priors.meanings)
    total = evidence.sum(1)

    shares = evidence.copy()
    is_negated, is_affirmative = negation.judge(words, priors.meanings, evidence, own, translated)
    rows = np.repeat(np.arange(len(words)), np.diff(shares.indptr))
    # A rarer word seldom means "it" or "out", and an article never means "Tom".
    is_common = np.array([word.rank < FUNCTION_WORDS and not word.stem_of for word in words])
    shares.data *= importance[shares.indices] ** np.where(is_common[rows], 0.25, 0.7)
    shares.data *= np.where(is_common[rows] & _names_among_records()[shares.indices], 0.01, 1)
    shares.data *= ~((is_negated | is_affirmative)[rows] & negation.of_records()[shares.indices])
    shares = scale_rows(shares.power(SHARPNESS), 1.0)

    known = english.unit(shares @ english.vectors()) * total[:, None]
    vectors = english.unit(known + TEACHER_COUNT * taught)
    likeliest = _likeliest(shares, 1 + OTHER_TRANSLATIONS)
    records, others = likeliest[:, 0].astype(np.intp), likeliest[:, 1:]
    for place, record in units.misread(words, records):
        records[place], vectors[place] = record, english.vectors()[record]
    share = shares.max(1).toarray().ravel()
    nearness = np.einsum("ij,ij->i", vectors, english.vectors()[records])

    # A particle that translates nothing weighs little, whatever its record.
    explained = (counts @ importance) / importance[records]
    weights = np.clip((1.15 * explained + 8) / (occurrences + 8), 0.1, 1.3).astype(np.float32)

    listed = np.array([word.value for word in words], np.float64)
    as_number = (counts @ (numbers >= 0).astype(np.float32)) / np.maximum(counts.sum(1), 1)
    listed[(counts.sum(1) >= 8) & (as_number < 0.3)] = -1  # Italian "sei" is mostly "you are"
    is_sure = (share > 0.6) & (total > 0.9 * PRIOR_COUNT)
    is_sure &= (numbers[records] != 1) | (counts.sum(1) >= 5)  # dictionaries' "one" is often "man"
    values = np.where(listed >= 0, listed, np.where(is_sure, numbers[records], -1))
    flags = (
        Flag.NEGATED.value * is_negated
        | Flag.LOOSE.value * ((nearness < LOOSE_COSINE) | (total < 0.4 * PRIOR_COUNT))
        | Flag.NO_STEM.value * ((values >= 0) | is_common & (importance[records] < 0.6))
    )
    return Meanings(
        vectors.astype("f2"), records, others, weights, flags.astype("u1"), values, total
    )


def learn_meanings(words: list[Word], priors: Priors, identifier: Resource) -> Meanings:
    numbers, parts, places = _numbers_of_records(), [], []
    languages = np.array([word.language for word in words])
    for language in dict.fromkeys(languages):
        rows = np.flatnonzero(languages == language)
        own = Priors(priors.meanings[rows], priors.vectors[rows])
        parts.append(_learn_language([words[k] for k in rows], own, identifier, numbers))
        places.append(rows)
    order = np.argsort(np.concatenate(places))
    meanings = Meanings(
        *(np.concatenate([getattr(p, f.name) for p in parts])[order] for f in fields(Meanings))
    )
    meanings.flags[_names_among_records()[meanings.records]] |= Flag.NAME.value
    return meanings
