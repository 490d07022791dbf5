"""Merges the languages' words into one table."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from fastsim._storage import Resource
from recipes.multilingual import english
from recipes.multilingual.entries import WHOLE_SHARE, Flag, blank_entries, glossary
from recipes.multilingual.meanings import Meanings
from recipes.multilingual.mixtures import mixtures
from recipes.multilingual.spelling import LANGUAGES
from recipes.multilingual.words import Word

MOST_ENTRIES, COMMON_ENTRIES, BATCH_ENTRIES = 545_000, 120_000, 4_000
SAME_MEANING = 0.75  # the cosine above which two languages share an entry


def _merge(words: list[Word], meanings: Meanings) -> tuple[list[int], list[int], set[int]]:
    """The words that get an entry, the variant of each, and those that have variants."""
    by_key = defaultdict(list)
    for place, word in enumerate(words):
        by_key[word.key].append(place)
    frequencies = np.array([word.frequency for word in words])
    claims = frequencies * np.minimum(meanings.evidence + 0.05, 2)
    kept, variants, varying = [], [], set()
    for places in by_key.values():
        main, *others = sorted(places, key=lambda place: -claims[place])
        kept.append(main)
        variants.append(0)
        for other in others:
            is_alike = (
                meanings.vectors[main].astype("f4") @ meanings.vectors[other] > SAME_MEANING
                and meanings.values[main] == meanings.values[other]
                and not (meanings.flags[main] ^ meanings.flags[other]) & Flag.NEGATED.value
            )
            if not is_alike and meanings.evidence[other] > 0.8:
                kept.append(other)
                variants.append(LANGUAGES.index(words[other].language))
                varying.add(main)
    return kept, variants, varying


def _write_meanings(
    entries: NDArray[np.void], meanings: Meanings, places: NDArray[np.intp], *, is_common: bool
) -> None:
    translations = np.c_[meanings.records[places], meanings.translations[places]]
    words, shares = mixtures(meanings.vectors[places], translations, is_common=is_common)
    # A share is of its word's weight, so the sum follows when the matcher's weights change.
    weights = english.weights()[words[:, 0]] * meanings.weights[places]
    steps = np.rint(WHOLE_SHARE * shares * weights[:, None] / english.weights()[words]).clip(0, 255)
    entries["english"], entries["weight"] = words[:, 0], steps[:, 0]
    order = 1 + np.argsort(-steps[:, 1:], kind="stable")
    entries["shares"] = np.take_along_axis(steps, order, 1)
    entries["others"] = np.take_along_axis(words, order, 1) * (entries["shares"] > 0)


def build_glossary(words: list[Word], meanings: Meanings) -> Resource:
    kept, variants, varying = _merge(words, meanings)
    # A variant is reached through its spelling's main entry, so that must not be dropped first.
    worth = [words[k].frequency * (3 if k in varying else 1) for k in kept]
    order = np.argsort(worth, kind="stable")[::-1][:MOST_ENTRIES]
    places, keys = np.array(kept)[order], [words[kept[k]].key for k in order]

    entries = blank_entries(keys, [words[place].frequency for place in places])
    entries["flags"] |= meanings.flags[places]
    entries["flags"][np.isin(places, list(varying))] |= Flag.HAS_VARIANTS.value
    for start in range(0, len(places), BATCH_ENTRIES):
        part = slice(start, start + BATCH_ENTRIES)
        _write_meanings(entries[part], meanings, places[part], is_common=start < COMMON_ENTRIES)
    is_numeral = meanings.values[places] >= 0
    numerals, which = np.unique(meanings.values[places][is_numeral], return_inverse=True)
    entries["detail"][is_numeral] = which + 1
    entries["flags"][is_numeral] |= Flag.NUMERAL.value
    return glossary(keys, np.array(variants)[order], entries, numerals)[0]
