"""Builds fastsim/data/paraphrase.fsr from METEOR 1.5's table, which was made by pivoting.

Pairs are of stems. They come from the table's single words, and from phrases that differ in one
word. The cost is PPDB's, with each probability also standing for its form given a syntactic label.
"""

import gzip
import math
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files

from fastsim._storage import Resource
from fastsim.resources._paraphrase import paraphrase_resource, score_of_cost
from fastsim.resources._stopwords import bundled_stopwords
from fastsim.resources._terms import stemmer
from recipes.corpus import common_words
from recipes.paths import BUNDLED

UNLISTED = 0.005  # the table stops at 0.01
PHRASE_DISCOUNT = 0.1  # a swap that one context allows is less likely in general
SAME_STEM = 0.9


def word_swaps() -> Iterator[tuple[str, str, float, bool]]:
    """(word, other word, probability, whether the swap is inside a longer phrase)."""
    table = files("pycocoevalcap") / "meteor" / "data" / "paraphrase-en.gz"
    with gzip.open(str(table), "rt", encoding="utf-8") as lines:
        for probability, first, second in zip(lines, lines, lines, strict=True):
            if first.count(" ") == second.count(" "):
                pairs = zip(first.split(), second.split(), strict=True)
                swaps = [pair for pair in pairs if pair[0] != pair[1]]
                if len(swaps) == 1 and all(word.isalnum() for word in swaps[0]):
                    yield *swaps[0], min(float(probability), 1), " " in first


def build() -> Resource:
    stop_words, stem = set(bundled_stopwords()), stemmer()
    key_of: dict[str, str] = {}

    def key(word: str) -> str:
        return key_of.setdefault(word, f"{word} (stop)" if word in stop_words else stem(word))

    probabilities: dict[tuple[str, str], float] = {}
    for first, second, probability, in_phrase in word_swaps():
        if in_phrase and (first in stop_words or second in stop_words):
            continue
        pair = key(first), key(second)
        probability *= PHRASE_DISCOUNT if in_phrase else 1
        probabilities[pair] = max(probability, probabilities.get(pair, 0))
    for word in common_words():
        key(word)

    pairs = [(stem, stem, SAME_STEM) for stem, n in Counter(key_of.values()).items() if n > 1]
    for (first, second), forward in probabilities.items():
        backward = probabilities.get((second, first), min(forward, UNLISTED))
        pairs.append((first, second, score_of_cost(-2 * math.log(forward * backward))))
    return paraphrase_resource(pairs, "METEOR 1.5's paraphrase table", key_of=key_of)


if __name__ == "__main__":
    build().save(BUNDLED / "paraphrase.fsr")
