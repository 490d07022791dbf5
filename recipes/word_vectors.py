"""The word vectors behind `dense`, `norms` and `reval`: their sums imitate all-MiniLM-L6-v2.

They are fitted as the matcher's first vectors are, but on no sentence of any STS year.
"""

import functools
import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from fastsim.kernels import tokenize
from recipes.matcher.layout import DIMENSIONS
from recipes.matcher.texts import source_texts
from recipes.matcher.vectors import fit_vectors
from recipes.matcher.vocabulary import vocabulary
from recipes.paths import cache_dir, made_once
from recipes.sts_data import YEARS, LeakFilter

WORD = re.compile(r"[a-z']+|[!-~]")
# The most sentences to take from each source.
SOURCES = {
    **dict.fromkeys(["examples", "tatoeba", "tldr"], 25_000),
    **dict.fromkeys(["questions", "multinli-part"], 16_000),
    **dict.fromkeys(
        ["banking77", "clinc150", "dialogues", "medical", "mqr", "comve-reasons"], 8000
    ),
    **dict.fromkeys(["wikipedia", "argkp", "hwu64", "spider"], 6000),
    **dict.fromkeys(["snli", "entailment-edit-premise", "gsm8k", "python-docs", "ntrex"], 4000),
}


def sentences(sources: Iterable[str] = SOURCES) -> list[str]:
    leaks = LeakFilter(YEARS)
    texts = (text for name in sources for text in source_texts(name)[: SOURCES[name]])
    return list(filter(leaks.allows, texts))


@functools.cache
def fitted_vectors() -> dict[str, NDArray[np.float32]]:
    """Of each word, phrase and ending. The spellings of a word share one."""
    vectors = made_once(cache_dir("dense") / "vectors.pickle", lambda: fit_vectors(sentences()))
    words = vocabulary()
    by_name = dict(zip(words.names, vectors, strict=True))
    return {name: by_name[words.usual.get(name, name)] for name in by_name}


@functools.cache
def word_vectors() -> dict[str, NDArray[np.float32]]:
    """Marks, and then words, the commonest first."""
    return {name: vector for name, vector in fitted_vectors().items() if WORD.fullmatch(name)}


def summed_vectors(texts: list[str]) -> NDArray[np.float32]:
    """The sum over the words of each text that have a vector."""
    known, nothing = word_vectors(), np.zeros(DIMENSIONS, np.float32)
    words = (tokens["text"].tolist() for tokens in tokenize([text.lower() for text in texts]))
    return np.array(
        [sum((known.get(w, nothing) for w in own if w.isalpha()), nothing) for own in words]
    )
