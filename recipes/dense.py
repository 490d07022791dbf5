"""Builds fastsim/data/dense.fsr from WordLlama's subword vectors.

A word's vector is the sum of its pieces. The table holds every lower-case Latin piece; the core
splits other words by longest match, so the commonest words that WordLlama's own tokeniser splits
differently get a row as well.
"""

import re
from collections.abc import Container, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import wordllama
from wordfreq import iter_wordlist

from fastsim._engine.word_tables import dense_resource
from fastsim._storage import Resource
from recipes.paths import BUNDLED

ROWS = 24_000
START = "▁"  # marks a piece that begins a word
PIECE = re.compile(r"[a-z0-9\u00df-\u00f6\u00f8-\u017f]+|[!-@\[-~]")
CLITICS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'m": "am", "'d": "would"}


def build(rows: int = ROWS) -> Resource:
    folder = Path(wordllama.__file__).parent
    model = wordllama.WordLlama.load(cache_dir=folder, disable_download=True)
    vocabulary = dict(sorted(model.tokenizer.get_vocab().items(), key=lambda item: item[1]))

    endings = {piece: [i] for piece, i in vocabulary.items() if PIECE.fullmatch(piece)}
    starts = {piece[1:]: [i] for piece, i in vocabulary.items() if piece.startswith(START)}
    words = {word: ids for word, ids in starts.items() if PIECE.fullmatch(word)}
    # A name that is one piece when capitalised means more than its lower-case pieces.
    for word, ids in starts.items():
        if word.istitle() and PIECE.fullmatch(word.lower()):
            words.setdefault(word.lower(), ids)
    words |= {clitic: words[word] for clitic, word in CLITICS.items()}

    def missplit_words() -> Iterator[tuple[str, list[int]]]:
        for word in iter_wordlist("en"):
            if word not in words and word.isalpha() and PIECE.fullmatch(word):
                encoded = model.tokenizer.encode(word, add_special_tokens=False)
                if list(longest_match(word, words, endings)) != [
                    piece.removeprefix(START) for piece in encoded.tokens
                ]:
                    yield word, encoded.ids

    # Each new row is a new longest match for the words after it.
    for word, ids in islice(missplit_words(), max(rows - len(words) - len(endings), 0)):
        words[word] = ids
    embedding = model.embedding.astype(np.float32)
    vectors = np.array([embedding[ids].sum(axis=0) for ids in (*words.values(), *endings.values())])
    meta = {"source": "WordLlama l2_supercat"}
    return dense_resource(list(words), vectors, meta, endings=list(endings))


def longest_match(word: str, starts: Container[str], endings: Container[str]) -> Iterator[str]:
    pieces = starts
    while word:
        size = next((size for size in range(len(word), 0, -1) if word[:size] in pieces), 1)
        yield word[:size]
        word, pieces = word[size:], endings


if __name__ == "__main__":
    build().save(BUNDLED / "dense.fsr")
