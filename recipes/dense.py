"""Builds fastsim/data/dense.fsr: the commonest words, and the endings that make up other words.

Each fitted vector, which is good in a sum, is joined to paraphrase-MiniLM-L6-v2's vector of the
word alone, which is better at aligning words. The settings were chosen on STS 2012-2014.
"""

import re
import unicodedata

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.preprocessing import normalize
from transformers import AutoModel, AutoTokenizer
from wordfreq import top_n_list, word_frequency

from fastsim._engine.word_tables import dense_resource
from fastsim._storage import Resource
from recipes.matcher.vocabulary import vocabulary
from recipes.paths import BUNDLED, cache_dir, made_once
from recipes.word_vectors import fitted_vectors, word_vectors

WORDS, DIMENSIONS = 40_000, 128
ENDING = "##"
ENCODER, ENCODER_WEIGHT = "sentence-transformers/paraphrase-MiniLM-L6-v2", 0.7
# Each axis is divided by this power of its variance.
WHITENING = 0.25


@torch.inference_mode()
def encoded_alone(words: list[str]) -> NDArray[np.float32]:
    model = AutoModel.from_pretrained(ENCODER)
    pieces = AutoTokenizer.from_pretrained(ENCODER)(words)["input_ids"]
    lengths = np.array([len(ids) for ids in pieces])
    vectors = np.empty((len(words), model.config.hidden_size), np.float32)
    for length in np.unique(lengths):
        for rows in torch.tensor(np.flatnonzero(lengths == length)).split(128):
            hidden = model(torch.tensor([pieces[row] for row in rows])).last_hidden_state
            vectors[rows.numpy()] = hidden.mean(1).numpy()
    return vectors


def joined_vectors(names: list[str]) -> NDArray[np.float32]:
    """A row keeps the length of its fitted vector, which is the word's weight."""
    spellings = [vocabulary().usual.get(name, name).removeprefix(ENDING) for name in names]
    path = cache_dir("dense") / f"alone-{len(names)}.pickle"
    alone = made_once(path, lambda: encoded_alone(spellings))
    fitted, weights = normalize([fitted_vectors()[name] for name in names], return_norm=True)
    joined = np.hstack([fitted - fitted.mean(0), ENCODER_WEIGHT * normalize(alone - alone.mean(0))])

    # The axes are those of the words that weigh most in running text.
    shares = np.array([(ENDING not in name) * word_frequency(name, "en") for name in names])
    weighed = joined * (shares**0.25 * weights)[:, None]
    variances, axes = np.linalg.eigh(weighed.T @ weighed)
    projection = axes[:, -DIMENSIONS:] * variances[-DIMENSIONS:] ** -WHITENING
    return np.float32(normalize(joined @ projection) * weights[:, None])


def _accented(plain: dict[str, NDArray[np.float32]]) -> dict[str, NDArray[np.float32]]:
    """Common words with accents mean what they do without: café, naïve."""
    bare = {
        word: re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
        for word in top_n_list("en", 100_000)
        if not word.isascii() and len(word) > 3
    }
    return {word: plain[form] for word, form in bare.items() if form in plain}


def build(most_words: int | None = WORDS) -> Resource:
    names = list(word_vectors())[:most_words]
    endings = [name for name in fitted_vectors() if name.startswith(ENDING)]
    of_words, of_endings = np.split(joined_vectors(names + endings), [len(names)])
    words = dict(zip(names, of_words, strict=True))
    words |= _accented(words)
    return dense_resource(
        list(words),
        np.array([*words.values(), *of_endings]),
        {"source": "all-MiniLM-L6-v2 and paraphrase-MiniLM-L6-v2"},
        endings=[name.removeprefix(ENDING) for name in endings],
    )


if __name__ == "__main__":
    build().save(BUNDLED / "dense.fsr")
