"""all-MiniLM-L6-v2's vectors of texts, each worked out once and kept in the cache."""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import HashingVectorizer

from recipes import minilm
from recipes.matcher.texts import text_hash
from recipes.paths import cache_dir

CHECKPOINT_TEXTS, WORDING_SIZE = 10_000, 512


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    known, hashes = _cached(), [text_hash(text) for text in texts]
    missing = list(
        {key: t for key, t in zip(hashes, texts, strict=True) if key not in known}.items()
    )
    for start in range(0, len(missing), CHECKPOINT_TEXTS):
        keys, part = zip(*missing[start : start + CHECKPOINT_TEXTS], strict=True)
        vectors = minilm.embed(list(part), quantized=True, most_pieces=64).astype(np.float16)
        draft = cache_dir("matcher", "embeddings") / f"{keys[0]}.part"
        with draft.open("wb") as file:
            np.savez(file, hashes=keys, vectors=vectors)
        draft.replace(draft.with_suffix(".npz"))
        known.update(zip(keys, vectors, strict=True))
    return np.array([known[key] for key in hashes], np.float32)


def wordings(texts: Sequence[str]) -> NDArray[np.float32]:
    """Vectors whose cosines tell only how many words, and pairs of words, two texts share."""
    hashing = HashingVectorizer(token_pattern=r"\w+", ngram_range=(1, 2), n_features=WORDING_SIZE)
    return hashing.transform(texts).astype(np.float32).toarray()


@functools.cache
def _cached() -> dict[str, NDArray[np.float16]]:
    known = {}
    for path in cache_dir("matcher", "embeddings").glob("*.npz"):
        with np.load(path) as part:
            known.update(zip(part["hashes"].tolist(), part["vectors"], strict=True))
    return known
