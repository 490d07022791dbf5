"""Aligns the words of the parallel text: IBM Model 1 (Brown et al. 1993), with the priors."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from fastsim._engine.texts import as_batch
from fastsim._native import _core
from fastsim._storage import Resource
from fastsim._storage.resource import word_array
from recipes.multilingual import english, parallel
from recipes.multilingual.entries import blank_entries, glossary
from recipes.multilingual.priors import cosines
from recipes.multilingual.spelling import LANGUAGES
from recipes.multilingual.words import Word

ROUNDS, PRIOR_OCCURRENCES = 5, 2.0
VERB_LAST = {"bn", "fa", "hi", "ja", "ko", "tr"}
CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not"}


@dataclass
class Sentences:
    """Sequences of numbers, end to end."""

    items: NDArray[np.intp]
    sizes: NDArray[np.intp]

    def owners(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def starts(self) -> NDArray[np.intp]:
        return np.cumsum(self.sizes) - self.sizes

    def positions(self) -> NDArray[np.float32]:
        """Of each item, from 0 to 1 along its sentence."""
        owners = self.owners()
        steps = np.arange(len(owners)) - self.starts()[owners] + 0.5
        return (steps / self.sizes[owners]).astype(np.float32)


def _english_records(text: str, translation: str) -> list[int]:
    """Leaves out the names and figures that the translation copies."""
    text = re.sub("|".join(CONTRACTIONS), lambda m: CONTRACTIONS[m[0]], text.replace("’", "'"))
    copied = set(re.findall(r"[A-Z][A-Za-z]{2,}|\d+", translation))
    words = [word.lower() for word in re.findall(r"'?[^\W_]+", text) if word not in copied]
    return [english.records()[word] for word in words if word in english.records()]


def read_parallel(
    words: list[Word], identifier: Resource, part: parallel.Part = "glossary"
) -> tuple[Sentences, Sentences]:
    """One language's sentences as places in its `words`, and their English records."""
    language, keys = words[0].language, [word.key for word in words]
    pairs = parallel.translations(language, part)
    entries = blank_entries(keys, [word.frequency for word in words])
    resource, order = glossary(keys, 0, entries, load=3)
    texts, numbers = (
        _core.LanguageIdentifier(identifier)
        .glossary_pieces(
            resource,
            word_array(english.words()),
            as_batch([other for _, other in pairs]),
            LANGUAGES.index(language),
        )
        .T
    )
    records = [_english_records(*pair) for pair in pairs]
    return (
        Sentences(order[numbers], np.bincount(texts, minlength=len(pairs))),
        Sentences(np.array([r for row in records for r in row]), np.array([*map(len, records)])),
    )


def align(
    language: str, own: Sentences, translated: Sentences, vectors: NDArray[np.float32]
) -> sparse.csr_array:
    """How often each word, whose prior vector is given, is translated by each English record."""
    owners = translated.owners()
    fan = own.sizes[owners]
    target = np.repeat(np.arange(len(owners)), fan)  # a link for each pair of words in a sentence
    source = np.arange(len(target)) - np.repeat(np.cumsum(fan) - fan - own.starts()[owners], fan)
    pairs, pair_of = np.unique(
        own.items[source] * len(english.words()) + translated.items[target], return_inverse=True
    )
    words, records = np.divmod(pairs, len(english.words()))
    unigrams = np.bincount(translated.items, minlength=len(english.words())) / len(owners)
    likeness = np.exp(11 * np.minimum(cosines(vectors, words, records) - 0.75, 0))
    prior = (PRIOR_OCCURRENCES * (0.5 * likeness + 0.2 * unigrams[records]))[pair_of]
    apart = np.abs(own.positions()[source] - translated.positions()[target])
    occurrences = np.bincount(own.items, minlength=len(vectors))[words][pair_of]
    reach = np.exp((-0.5 if language in VERB_LAST else -2.5) * apart)
    reach /= occurrences - 1 + PRIOR_OCCURRENCES
    # English words that nothing translates, such as articles, are nearly all common ones.
    unexplained = 0.003 + 0.6 * unigrams[translated.items] * np.sqrt(fan)

    shares = np.zeros(len(target))
    counts = 0.15 * np.bincount(pair_of)
    for done in range(ROUNDS):
        # Without its own sentence's evidence, a rare word can't claim whatever stands near it.
        others = np.maximum(counts[pair_of] - (shares if done else 0.15), 0)
        shares = (others + prior) * reach
        shares /= (np.bincount(target, shares, len(owners)) + unexplained)[target]
        counts = np.bincount(pair_of, shares)
    kept = counts > 0.1
    places = (words[kept], records[kept])
    return sparse.csr_array(
        (counts[kept].astype("f4"), places), (len(vectors), len(english.words()))
    )
