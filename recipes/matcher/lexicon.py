"""The arrays of csrc/matcher/lexicon.hpp that are not learnt."""

import functools
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from fastsim._native import _core
from fastsim._storage import Resource, word_array
from recipes.dictionary import dictionary_words
from recipes.matcher.cache import checkpointed
from recipes.matcher.export import layer_arrays
from recipes.matcher.layout import (
    KIND,
    MAY_BE_WEEKDAY,
    MAY_START_VALUE,
    RECORD,
    SILENT,
    SPECIAL,
    Arrays,
    Reader,
)
from recipes.matcher.network import Layers
from recipes.matcher.relations import relations
from recipes.matcher.vocabulary import SILENT_MARKS, name_tokens, vocabulary

TOKENIZER = 2
SHORT_WEEKDAYS = "mon tue tues wed thu thurs fri sat sun".split()
CORRECTED_WORDS, SLIP_SLOTS = 16_000, 1 << 18
RELATIONS_A_LINE = 16


@checkpointed
def lexicon() -> Arrays:
    words = vocabulary()
    ids = {name: at for at, name in enumerate(words.names)}
    records, triggers = np.zeros(len(ids), RECORD), set(_core.value_trigger_words())
    records["weight"] = 1
    records["spelling"] = [_spelling(name.lower()) for name in ids]
    records["identity"] = [ids[words.usual.get(name, name)] for name in ids]
    records["stem"] = [ids[words.stems.get(name, name)] for name in ids]
    records["stem"] = records["stem"][records["identity"]]
    records["stem"][: len(SPECIAL)] = 0
    records["flags"] = [
        SILENT * (name in set(SILENT_MARKS)) | MAY_START_VALUE * (name in triggers) for name in ids
    ]
    records["flags"][[ids[day] for day in SHORT_WEEKDAYS if day in ids]] |= MAY_BE_WEEKDAY
    for tokens in (tokens for tokens in map(name_tokens, ids) if len(tokens) > 1):
        first = records[ids[tokens[0]]]
        first["phrase_tokens"] = max(first["phrase_tokens"], len(tokens))
    by_pair = {
        ids[a] << 16 | ids[b]: bits for (a, b), bits in relations().items() if ids[a] < ids[b]
    }
    return {
        "tokenizer": np.int32([TOKENIZER]),
        "words": word_array(words.names),
        "records": records.view(np.uint64).reshape(len(ids), -1),
        "relations": _relation_table(by_pair),
        "slips": _slip_table(words.names),
        "rare_words": _rare_words(words.names),
    }


@functools.cache
def blank_reader() -> Reader:
    """Reads with the lexicon alone, before there is a network."""
    return Reader(Resource(KIND, {**lexicon(), **layer_arrays(Layers())}))


def _spelling(word: str) -> int:
    letters = [0, *word.encode(), 0]
    pairs = (a << 8 | b for a, b in zip(letters, letters[1:], strict=False))
    return sum({1 << ((pair * 0x9E3779B1) % 2**32 >> 26) for pair in pairs})


def _relation_table(by_pair: Mapping[int, int]) -> NDArray[np.uint32]:
    size = 1 << int(1.4 * len(by_pair) + 1).bit_length()
    entries = [0] * size
    for pair, bits in sorted(by_pair.items()):
        key = pair * 0x9E3779B1 % 2**32
        slot = (key * size >> 32) & -RELATIONS_A_LINE
        while entries[slot]:
            slot = (slot + 1) % size
        entries[slot] = key % 2**24 << 8 | bits
    return np.uint32(entries)


def _slip_table(names: Sequence[str]) -> NDArray[np.uint32]:
    """As find_meant_word() in csrc/matcher/unknown_words.cpp. The commoner word keeps a slot."""
    entries = np.zeros(SLIP_SLOTS, np.uint32)
    for at, name in reversed(list(enumerate(names[:CORRECTED_WORDS]))):
        if len(name) > 3 and name.isalpha():
            for form in _less_a_letter(name):
                key = _slip_hash(form) * 0x9E3779B1 % 2**32
                entries[key * SLIP_SLOTS >> 32] = key % 2**16 << 16 | at
    return entries


def _rare_words(names: Sequence[str]) -> NDArray[np.uint32]:
    near = {form for name in names[:CORRECTED_WORDS] for form in _less_a_letter(name)}
    rare = dictionary_words().difference(names)
    return np.unique(np.uint32([_slip_hash(w) for w in rare if near & _less_a_letter(w)]))


def _less_a_letter(word: str) -> set[str]:
    """The word itself too."""
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}


def _slip_hash(word: str) -> int:
    return functools.reduce(lambda summed, byte: summed * 0x01000193 + byte, word.encode()) % 2**32
