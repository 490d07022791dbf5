"""The arrays of csrc/matcher/lexicon.hpp that are not learnt."""

import functools
from collections.abc import Mapping

import numpy as np

from fastsim._native import _core
from fastsim._storage import Resource, word_array
from recipes.matcher.cache import checkpointed
from recipes.matcher.export import layer_arrays
from recipes.matcher.layout import KIND, MAY_START_VALUE, RECORD, SILENT, SPECIAL, Arrays, Reader
from recipes.matcher.network import Layers
from recipes.matcher.relations import relations
from recipes.matcher.vocabulary import SILENT_MARKS, name_tokens, vocabulary

TOKENIZER = 2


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
    for tokens in (tokens for tokens in map(name_tokens, ids) if len(tokens) > 1):
        first = records[ids[tokens[0]]]
        first["followers"] |= np.uint64(1 << ids[tokens[1]] % 64)
        first["phrase_tokens"] = max(first["phrase_tokens"], len(tokens))
    by_key = {ids[a] << 16 | ids[b]: bits for (a, b), bits in relations().items()}
    return {
        "tokenizer": np.int32([TOKENIZER]),
        "words": word_array(words.names),
        "records": records.view(np.uint64).reshape(len(ids), -1),
        **_relation_table(by_key),
    }


@functools.cache
def blank_reader() -> Reader:
    """Reads with the lexicon alone, before there is a network."""
    return Reader(Resource(KIND, {**lexicon(), **layer_arrays(Layers())}))


def _spelling(word: str) -> int:
    letters = [0, *word.encode(), 0]
    pairs = (a << 8 | b for a, b in zip(letters, letters[1:], strict=False))
    return sum({1 << ((pair * 0x9E3779B1) % 2**32 >> 26) for pair in pairs})


def _relation_table(by_key: Mapping[int, int]) -> Arrays:
    size = 1 << int(1.4 * len(by_key) + 1).bit_length()
    keys, bits = [0] * size, [0] * size
    for key, relation in sorted(by_key.items()):
        slot = ((key * 0x9E3779B97F4A7C15) % 2**64 >> 40) % size
        while keys[slot]:
            slot = (slot + 1) % size
        keys[slot], bits[slot] = key, relation
    return {"relations/keys": np.uint32(keys), "relations/bits": np.uint8(bits)}
