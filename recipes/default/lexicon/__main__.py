"""Remakes the lexicon of the bundled `default`: `python -m recipes.default.lexicon`.

The result is a starting point for `python -m recipes.default --start`, since the judge has to
learn what the new tables say.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

import fastsim
from fastsim._engine.pipeline import Pipeline
from fastsim._storage import Resource, array_words, word_array
from recipes.default import records as record_format
from recipes.default.lexicon.dictionary import common_misspelling_of, real_words
from recipes.default.lexicon.rare_words import rare_parts
from recipes.default.lexicon.relations import LEAST_COSINE, is_slip, related_words
from recipes.default.lexicon.spellings import british_lemmas
from recipes.default.word_sets import WORD_SETS
from recipes.dictionary import dictionary_words, lemma
from recipes.paths import cache_dir

Arrays = dict[str, NDArray[Any]]

TYPO_TARGETS = 34_000  # what a table of 2 MB holds


def lexicon_arrays(aligner: Mapping[str, NDArray[Any]]) -> Arrays:
    words = array_words(aligner["words"])
    records = record_format.unpack(aligner["records"])
    vectors = records["vector"] / np.linalg.norm(records["vector"], axis=1, keepdims=True)
    vectors = vectors.astype(np.float32)
    numbers = {word: record for record, word in enumerate(words)}

    rare = [word for word in real_words() if word not in numbers]
    listed = numbers.keys() | set(rare)
    lemmas = {word: lemma(word) if lemma(word) in listed else word for word in sorted(listed)}
    rare_lemmas = sorted({lemmas[word] for word in rare} - numbers.keys())
    numbers |= {word: len(words) + at for at, word in enumerate(rare_lemmas)}
    lemma_of = {word: numbers.get(lemmas[word], numbers.get(word)) for word in lemmas}

    british = british_lemmas(lemma_of, set(words))
    rare, lemma_of = sorted({*rare, *british}), lemma_of | british

    weights = records["weights"][:, 0] / np.float32(record_format.WORD_WEIGHT_STEPS)
    parts, shares = rare_parts(rare_lemmas, words, vectors, weights)
    summed = np.einsum("wp,wpd->wd", shares / np.float32(255), vectors[parts])
    vectors = np.vstack([vectors, summed / np.linalg.norm(summed, axis=1, keepdims=True)])

    records["lemma_and_marker"] = [lemma_of[word] for word in words]
    for marker, members in WORD_SETS["markers"].items():
        for word in members.split():
            records["lemma_and_marker"][numbers[word]] |= record_format.MARKERS.index(marker) << 24
    for record, word in enumerate(words):
        if numbers.get(meant := common_misspelling_of(word), len(words)) < len(words):
            records[record] = records[numbers[meant]]
    targets = [n for n, w in enumerate(words) if len(w) > (2 if w in dictionary_words() else 5)]
    targets = [record for record in targets if words[record].isalpha()]
    return {
        "records": record_format.pack(records),
        "rare_words": word_array(rare),
        "rare_lemmas": np.uint32([lemma_of[word] for word in rare]),
        "rare_parts": parts,
        "rare_shares": shares,
        "typo_targets": np.uint16(targets[:TYPO_TARGETS]),
        "switch/lexicon": np.uint8([1]),
        **_prefix_arrays(),
        **_relation_arrays(lemma_of, vectors),
    }


def _prefix_arrays() -> Arrays:
    negating, other = (WORD_SETS["prefixes"][kind].split() for kind in ("negating", "other"))
    kinds = [1] * len(negating) + [2] * len(other)  # Prefix in csrc/aligner/lexicon.hpp
    return {"prefixes": word_array(negating + other), "prefix_kinds": np.uint8(kinds)}


def _relation_arrays(lemma_of: Mapping[str, int], vectors: NDArray[Any]) -> Arrays:
    order, found = list(LEAST_COSINE), {}
    for name, a, b in related_words(lemma_of.keys()):
        if name == "paraphrase" and is_slip(a, b):
            continue
        if a in lemma_of and b in lemma_of and lemma_of[a] != lemma_of[b]:
            pair = tuple(sorted((lemma_of[a], lemma_of[b])))
            if vectors[pair[0]] @ vectors[pair[1]] >= LEAST_COSINE[name]:
                found[pair] = min(found.get(pair, len(order)), order.index(name))
    pairs = sorted(found)
    kinds = [record_format.RELATIONS.index(order[found[pair]]) for pair in pairs]
    return {"related_pairs": np.uint32(pairs), "related_kinds": np.uint8(kinds)}


if __name__ == "__main__":
    model, path = fastsim.load(), cache_dir("default") / "lexicon.fsm"
    arrays = model._pipeline.resources["aligner"].arrays
    aligner = Resource("aligner", {**arrays, **lexicon_arrays(arrays)})
    model._with_pipeline(Pipeline(model._pipeline.groups, resources={"aligner": aligner})).save(
        path
    )
    print(path)
