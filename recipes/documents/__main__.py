"""Prints the accuracy table of docs/documents.md: `python -m recipes.documents`."""

import gzip
import json
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from gensim.test.utils import datapath
from numpy.typing import NDArray
from scipy.stats import spearmanr

import fastsim
from recipes import minilm
from recipes.paths import data_file, data_lines

#: Gives the similarity of each text to each.
Scorer: TypeAlias = Callable[[list[str]], NDArray[np.float32]]


def gensim_lines(name: str) -> list[str]:
    return Path(datapath(name)).read_text("latin-1").splitlines()


def development_sets() -> dict[str, list[str]]:
    """None is much longer than the teacher reads. A paragraph is the opening of a news item."""
    rng, news = random.Random(0), list(dict.fromkeys(gensim_lines("lee_background.cor")))
    answers = [text for text in data_lines("text/medical.txt.gz") if 200 < len(text.split()) < 400]
    return {
        "Paragraphs": [" ".join(text.split()[: rng.randint(50, 100)]) for text in news[::2]],
        "News": [text for text in news if 200 < len(text.split()) < 400][:70],
        "Medical": rng.sample(list(dict.fromkeys(answers)), 50),
    }


def by_minilm(texts: list[str]) -> NDArray[np.float32]:
    vectors = minilm.embed(texts, quantized=True, most_pieces=256)
    return vectors @ vectors.T


def spearman_of_pairs(scores: NDArray[Any], labels: NDArray[Any]) -> Any:
    pairs = np.triu_indices(len(labels), 1)
    return spearmanr(scores[pairs], labels[pairs])[0]


def against_people(scorer: Scorer) -> Any:
    """The 50 news items of Lee, Pincombe and Welsh (2005), which gensim ships."""
    ratings = np.loadtxt(datapath("similarities0-1.txt"))
    return spearman_of_pairs(scorer(gensim_lines("lee.cor")), ratings)


def own_article_is_nearest(scorer: Scorer) -> Any:
    lines = gzip.decompress(data_file("documents/onestop.jsonl.gz").read_bytes()).splitlines()
    levels = "advanced", "intermediate", "elementary"
    matrix = scorer([row[level] for row in map(json.loads, lines) for level in levels])
    np.fill_diagonal(matrix, -1)
    return np.mean(matrix.argmax(axis=1) // 3 == np.arange(len(matrix)) // 3)


def main() -> None:
    sets = development_sets()
    labels = {name: by_minilm(texts) for name, texts in sets.items()}
    print("| |", " | ".join([*sets, "Lee", "OneStopEnglish"]), "|")
    for model in "default", "fast":

        def scorer(texts: list[str], model: str = model) -> NDArray[np.float32]:
            return fastsim.cdist(texts, texts, model=model)

        figures = [spearman_of_pairs(scorer(sets[name]), labels[name]) for name in sets]
        figures += [against_people(scorer), own_article_is_nearest(scorer)]
        print(f"| `{model}` |", " | ".join(f"{figure:.3f}" for figure in figures), "|", flush=True)
    print(f"MiniLM on Lee: {against_people(by_minilm):.3f}")


if __name__ == "__main__":
    main()
