"""Scores many pairs that are less than alike, of which the labelled neighbours hold few.

The teacher is a regressor on all-MiniLM-L6-v2's cosine and the words that two texts share. It is
blind to small changes, so it is not asked about near pairs.
"""

import random
import re
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingRegressor

from recipes.dictionary import frequencies
from recipes.matcher.cache import checkpointed
from recipes.matcher.embeddings import embed, wordings
from recipes.matcher.labels import UNKNOWN, Pair, labelled_pairs
from recipes.matcher.published import published_pairs
from recipes.matcher.vectors import sentences, sentences_by_source

# A text meets its nearest among so many others, which spreads the pairs over the scale.
GROUP_SIZES, WORDED_GROUP_SIZES = (4, 100, 1500, 6000), (1500, 6000)
PAIRS_A_GROUP_SIZE = 4000
HIGHEST_COSINE, PEOPLES_WEIGHT = 0.85, 6


@checkpointed
def taught_pairs() -> list[Pair]:
    # STS 2015 is kept for choosing settings.
    peoples = [
        p for name, ps in published_pairs().items() if re.match("sts/201[234]", name) for p in ps
    ]
    labelled = [pair for pairs in labelled_pairs().values() for pair in pairs[::3]]
    teacher = HistGradientBoostingRegressor(max_depth=4, monotonic_cst=[1, 1, 1, 0, 0, -1])
    weights = [PEOPLES_WEIGHT] * len(peoples) + [1] * len(labelled)
    known = peoples + labelled
    teacher.fit(_measures(known), [pair.score for pair in known], weights)

    embed(sentences())  # at once, as each call that finds new texts loads the encoder
    rng = random.Random(0)
    pairs = [
        pair
        for texts in sentences_by_source().values()
        for sizes, vectors_of in ((GROUP_SIZES, embed), (WORDED_GROUP_SIZES, wordings))
        for pair in _neighbours(texts, sizes, vectors_of, rng)
    ]
    measures = _measures(pairs)
    scores = teacher.predict(measures).clip(0, 5).tolist()
    return [
        Pair(*pair[:2], score, *[0 if score < 2 else UNKNOWN] * 3)
        for pair, score, cosine in zip(pairs, scores, measures[:, 0], strict=True)
        if cosine <= HIGHEST_COSINE
    ]


def _neighbours(
    texts: list[str], sizes: Sequence[int], vectors_of: Callable, rng: random.Random
) -> Iterator[Pair]:
    for size in sizes:
        count = PAIRS_A_GROUP_SIZE // 3 if size < 100 else max(PAIRS_A_GROUP_SIZE, size)
        sample = rng.sample(texts, min(len(texts), count * (1 + (size > 2000))))
        for start in range(0, len(sample) - 1, size):
            group = sample[start : start + size]
            vectors = torch.tensor(vectors_of(group))
            cosines = vectors @ vectors.T
            nearest = cosines.masked_fill_(cosines > HIGHEST_COSINE, -1).argmax(1).tolist()
            found = {tuple(sorted(pair)) for pair in enumerate(nearest) if pair[0] != pair[1]}
            yield from (Pair(group[a], group[b]) for a, b in sorted(found))


def _measures(pairs: Sequence[Pair]) -> NDArray[np.float64]:
    cosines = [
        (embed([pair.left for pair in part]) * embed([pair.right for pair in part])).sum(1)
        for part in (pairs[start : start + 10_000] for start in range(0, len(pairs), 10_000))
    ]
    return np.column_stack([np.concatenate(cosines), [_shared(*pair[:2]) for pair in pairs]])


def _shared(left: str, right: str) -> list[float]:
    """The shares of each text's rarity that the other has, both sizes, and the unshared numbers."""

    def rarity(words: set[str]) -> float:
        return sum(1e-3 / (1e-3 + frequencies().get(word, 0)) for word in words)

    a, b = (set(re.findall(r"\w+", text.lower())) for text in (left, right))
    common, sizes = rarity(a & b), sorted([rarity(a) + 1e-6, rarity(b) + 1e-6])
    return [common / sizes[0], common / sizes[1], *sizes, sum(map(str.isdigit, a ^ b))]
