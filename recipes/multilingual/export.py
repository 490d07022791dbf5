"""Merges the languages' words into one table, and packs each vector into its signs."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from fastsim._storage import Resource
from recipes.multilingual import english
from recipes.multilingual.entries import WEIGHT_STEPS, Flag, blank_entries, glossary
from recipes.multilingual.meanings import Meanings
from recipes.multilingual.spelling import LANGUAGES
from recipes.multilingual.words import Word

MOST_ENTRIES, FINER_ENTRIES = 545_000, 65_535
SAME_MEANING = 0.75  # the cosine above which two languages share an entry
NEAR_RECORD = 0.96  # the cosine above which a rarer word has its record's own vector
VECTOR_LENGTH, STEP_SCALE = 173, 8  # as csrc/aligner/languages/offset_kernels.inc has them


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


def _pack(
    vectors: NDArray[np.float16], records: NDArray[np.intp], is_fine: bool
) -> tuple[NDArray[np.uint8], NDArray[np.uint8], NDArray[np.uint8]]:
    """Each vector's way from its record's, in levels of -3, -1, 1 and 3: two signs and a step."""
    own, base = english.unit(vectors), english.vectors()[records]
    along = np.einsum("ij,ij->i", own, base).clip(min=0.02)
    rest = own - along[:, None] * base
    signs = finer = rest > 0
    if is_fine:
        finer = signs == (np.abs(rest) > rest.std(1, keepdims=True))
    levels = 4 * signs.astype(np.float32) + 2 * finer.astype(np.float32) - 3
    size = np.einsum("ij,ij->i", rest, levels) / np.einsum("ij,ij->i", levels, levels)
    if not is_fine:  # so short a way is not worth its bytes in a download
        is_near = along > NEAR_RECORD
        signs[is_near], size[is_near] = False, 0
    odds = size * VECTOR_LENGTH / along / STEP_SCALE
    step = np.rint(255 * odds / (1 + odds)).astype(np.uint8)
    return np.packbits(signs, 1, "little"), np.packbits(finer, 1, "little"), step


def build_glossary(words: list[Word], meanings: Meanings) -> Resource:
    kept, variants, varying = _merge(words, meanings)
    # A variant is reached through its spelling's main entry, so that must not be dropped first.
    worth = [words[k].frequency * (3 if k in varying else 1) for k in kept]
    order = np.argsort(worth, kind="stable")[::-1][:MOST_ENTRIES]
    places, keys = np.array(kept)[order], [words[kept[k]].key for k in order]

    entries = blank_entries(keys, [words[place].frequency for place in places])
    entries["record"] = meanings.records[places]
    entries["weight"] = np.rint(meanings.weights[places] * WEIGHT_STEPS)
    entries["flags"] |= meanings.flags[places]
    entries["flags"][np.isin(places, list(varying))] |= Flag.HAS_VARIANTS.value
    finer_signs = []
    for start in range(0, len(places), FINER_ENTRIES):
        part = slice(start, start + FINER_ENTRIES)
        packed = _pack(meanings.vectors[places[part]], meanings.records[places[part]], start == 0)
        entries["signs"][part], finer, entries["step"][part] = packed
        finer_signs.append(finer)
    entries["detail"][:FINER_ENTRIES] = np.arange(len(finer_signs[0])) + 1
    is_numeral = meanings.values[places] >= 0
    numerals, which = np.unique(meanings.values[places][is_numeral], return_inverse=True)
    entries["detail"][is_numeral] = which + 1
    entries["flags"][is_numeral] |= Flag.NUMERAL.value
    return glossary(keys, np.array(variants)[order], entries, finer_signs[0], numerals)[0]
