"""Builds the `probabilities` resource from wordfreq's unigrams and SymSpell's bigrams."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import symspellpy
import wordfreq

from fastsim.kernels import tokenize
from fastsim.resources._probabilities import from_counts, read_counts
from recipes.paths import BUNDLED

WORDS = 40_000
BIGRAMS = Path(symspellpy.__file__).parent / "frequency_bigramdictionary_en_243_342.txt"
CORPUS_SIZE = 1e9  # wordfreq gives shares, not counts; its rarest words have a share of 1e-8
NUMBERS = 2100  # enough for the years


def word_shares() -> Iterator[tuple[list[str], float]]:
    """wordfreq's words as our tokens: "don't" is two."""
    shares = wordfreq.get_frequency_dict("en", "large")
    # wordfreq writes every number of two digits or more as zeros.
    words = [word for word in shares if "00" not in word and "." not in word]
    for word, tokens in zip(words, tokenize(words), strict=True):
        yield tokens["text"].tolist(), shares[word]
    for number in map(str, range(10, NUMBERS)):
        yield [number], wordfreq.word_frequency(number, "en")


def unigram_counts() -> dict[str, float]:
    counts: dict[str, float] = Counter()
    for tokens, share in word_shares():
        for token in tokens:
            counts[token] += share * CORPUS_SIZE
    return counts


def main() -> None:
    bigrams = list(read_counts(BIGRAMS, 2))
    total = sum(count for _, count in bigrams)
    # SymSpell has no clitics, so "do n't" and its like come from wordfreq.
    bigrams += [(pair, round(share * total)) for pair, share in word_shares() if len(pair) == 2]
    resource = from_counts(unigram_counts(), bigrams, max_words=WORDS, max_bigrams=220_000)
    resource.save(BUNDLED / "probabilities.fsr")


if __name__ == "__main__":
    main()
