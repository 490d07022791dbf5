"""WordNet's nouns and verbs with their information content, for Jiang-Conrath similarity."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsim._storage import PathLike, Resource, word_array
from fastsim.resources._wordnet_files import (
    read_exceptions,
    read_hypernyms,
    read_index,
    read_information_content,
)

_PARTS = {"n": "noun", "v": "verb"}
_Synset = tuple[str, int]


def import_wordnet(wordnet: PathLike, information_content: PathLike) -> Resource:
    """Read a WordNet `dict` folder and an information-content file, such as ic-brown.dat.

    Only single words are kept, since a token never holds a space.
    """
    content = read_information_content(information_content)
    index = {part: read_index(wordnet, name) for part, name in _PARTS.items()}
    exceptions = {part: read_exceptions(wordnet, name) for part, name in _PARTS.items()}
    words = sorted(set(chain(*index.values(), *exceptions.values())))
    row_of = {word: row for row, word in enumerate(words)}

    senses, bases = [], []
    for word in words:
        for part in _PARTS:
            senses.append([(part, offset) for offset in index[part].get(word, ())])
            listed = exceptions[part].get(word, [])
            # A listed word is exempt from the suffix rules even if none of its bases is a lemma.
            known = [base for base in listed if base in index[part]] or [word] * bool(listed)
            bases.append([row_of[base] for base in known])

    hypernyms = _hierarchy(wordnet, set(chain(*senses)))
    # As in NLTK, a synset that the file omits was never seen. Many mean that the offsets differ.
    missing = len(hypernyms.keys() - content.keys())
    if missing > len(hypernyms) / 2:
        raise ValueError(
            f"{information_content}: no count for {missing} of the {len(hypernyms)} synsets of "
            f"{wordnet}; the file must be made for the same version of WordNet"
        )
    id_of = {synset: i for i, synset in enumerate(sorted(hypernyms))}
    arrays: dict[str, ArrayLike] = {
        "words": word_array(words),
        "information_content": np.array([content.get(s, np.inf) for s in id_of], np.float32),
        **_ragged("sense", [[id_of[synset] for synset in row] for row in senses]),
        **_ragged("base", bases),
        **_ragged("hypernym", [[id_of[up] for up in hypernyms[synset]] for synset in id_of]),
    }
    return Resource("wordnet", arrays, {"information_content": Path(information_content).name})


def _hierarchy(wordnet: PathLike, synsets: set[_Synset]) -> dict[_Synset, list[_Synset]]:
    """The hypernyms of `synsets` and of everything above them."""
    listed = {part: read_hypernyms(wordnet, name) for part, name in _PARTS.items()}
    hierarchy: dict[_Synset, list[_Synset]] = {}
    pending = sorted(synsets)
    while pending:
        part, offset = synset = pending.pop()
        if offset not in listed[part]:
            raise ValueError(f"{Path(wordnet, 'data.' + _PARTS[part])}: no synset {offset:08}")
        if synset not in hierarchy:
            hierarchy[synset] = [(part, parent) for parent in listed[part][offset]]
            pending += hierarchy[synset]
    return hierarchy


def _ragged(name: str, rows: Sequence[Sequence[int]]) -> dict[str, NDArray[np.integer]]:
    counts = np.array([len(row) for row in rows], np.int64)
    if counts.max(initial=0) > 255:
        raise ValueError(f"an entry of this WordNet has {counts.max()} {name}s; the limit is 255")
    return {
        f"{name}_counts": counts.astype(np.uint8),
        f"{name}s": np.fromiter(chain(*rows), np.uint32),
    }
