"""Builds fastsim/data/beer.fsr: BEER's function words, and its weights.

The original was fitted to human rankings of translations, which we don't have. Ours is fitted to
model-labelled rankings: by the cosine of all-MiniLM-L6-v2, on STS 2012-2014 sentences. No gold
score is used.
"""

import hashlib
import random

import numpy as np
import wordfreq
from numpy.typing import NDArray
from scipy.optimize import minimize

from fastsim._engine.pipeline import Pipeline
from fastsim._scoring.accurate.files import REPOSITORY
from fastsim._storage import Resource, word_array
from recipes.minilm import embed
from recipes.paths import BUNDLED, cache_dir
from recipes.sts_data import RESEARCH_ONLY, LeakFilter, training_subsets

Pair = tuple[str, str]

NATURAL_PAIRS = 3000
RIDGE = 1e-3
CLITICS = ["'s", "'re", "'ve", "'ll", "'d", "'m", "n't"]

# In the order of csrc/metrics/beer.cpp.
MEASURES = [
    *(
        f"{unit}_{measure}"
        for unit in [*(f"char{n}" for n in range(1, 7)), "function", "content", "word"]
        for measure in ("precision", "recall", "f")
    ),
    *("kendall", "straight", "not_inverted", "not_four_way", "not_wider", "tree_share"),
]


def function_words() -> list[str]:
    """As METEOR defines them: those that make up over a thousandth of running text."""
    frequencies = wordfreq.get_frequency_dict("en")
    return [
        word for word, share in frequencies.items() if share > 1e-3 and word.isalpha()
    ] + CLITICS


def reordered(text: str, rng: random.Random) -> str:
    words = text.split()
    cuts = sorted(rng.sample(range(1, len(words)), rng.randrange(len(words))))
    pieces = [words[begin:end] for begin, end in zip([0, *cuts], [*cuts, None], strict=True)]
    rng.shuffle(pieces)
    return " ".join(word for piece in pieces for word in piece)


def contests(rng: random.Random) -> list[tuple[Pair, Pair]]:
    """Two pairs at a time, for the encoder to rank.

    STS pairs seldom differ in word order alone, so some meet a reordered copy of themselves.
    """
    leaks, subsets = LeakFilter(), training_subsets(2015, without=RESEARCH_ONLY)
    pool = sorted({pair for subset in subsets for pair in subset.pairs if leaks.allows(*pair)})
    natural = rng.sample(pool, NATURAL_PAIRS)
    of_content = list(zip(natural[::2], natural[1::2], strict=True))
    of_order = [((a, b), (reordered(a, rng), b)) for a, b in natural[::2]]
    # A pair's two contests stay side by side, so that a held-out slice shares no pair.
    mixed = [contest for both in zip(of_content, of_order, strict=True) for contest in both]
    return [(first, second) for first, second in mixed if leaks.allows(*first, *second)]


def label(pairs: list[Pair]) -> NDArray[np.float64]:
    path = cache_dir("beer") / f"{hashlib.sha256(repr(pairs).encode()).hexdigest()[:16]}.npy"
    if not path.exists():
        texts = sorted({text for pair in pairs for text in pair})
        vectors = dict(zip(texts, embed(texts), strict=True))
        np.save(path, [float(vectors[a] @ vectors[b]) for a, b in pairs])
    return np.load(path)


def resource(weights: NDArray[np.float64]) -> Resource:
    arrays = {"function_words": word_array(function_words()), "weights": weights.astype(np.float32)}
    return Resource("beer", arrays, {"measures": MEASURES, "labelled_by": REPOSITORY})


def measure(pairs: list[Pair]) -> NDArray[np.float64]:
    """The compiled measures: each is the score of a BEER that gives it all the weight."""
    left, right = zip(*pairs, strict=True)
    alone = [Pipeline(["beer"], resources={"beer": resource(w)}) for w in np.eye(len(MEASURES))]
    return np.hstack([pipeline.features(left, right) for pipeline in alone]).astype(float)


def fit(margins: NDArray[np.float64]) -> NDArray[np.float64]:
    """Logistic regression on the winner's measures less the loser's, as BEER was trained.

    The weights are not negative, and are scaled to sum to 1 so that equal texts score 1.
    """

    def loss(weights: NDArray[np.float64]) -> float:
        return np.logaddexp(0, -margins @ weights).mean() + RIDGE * weights @ weights

    size = len(MEASURES)
    weights = minimize(loss, np.ones(size), bounds=[(0, None)] * size).x
    return weights / weights.sum()


def main() -> None:
    pairs = [pair for contest in contests(random.Random(0)) for pair in contest]
    measures, labels = measure(pairs), label(pairs)
    signs = np.sign(labels[::2] - labels[1::2])
    margins = ((measures[::2] - measures[1::2]) * signs[:, None])[signs != 0]
    held_out = len(margins) // 5
    agreed = np.mean(margins[:held_out] @ fit(margins[held_out:]) > 0)
    print(f"{len(margins):,} contests; held out, {agreed:.1%} are ranked as the encoder does")
    weights = fit(margins)
    for name, weight in zip(MEASURES, weights, strict=True):
        print(f"{name:20}{weight:.4f}")
    resource(weights).save(BUNDLED / "beer.fsr")


if __name__ == "__main__":
    main()
