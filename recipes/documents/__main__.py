"""Prints the accuracy table of docs/documents.md: `python -m recipes.documents`.

It takes three minutes, and five more on its first run, to label the documents.
"""

import gzip
import json
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from gensim.test.utils import datapath
from numpy.typing import NDArray
from scipy.stats import spearmanr

import fastsim
from recipes import minilm
from recipes.documents.labels import document_sets, gensim_lines, graded_pairs, teacher_cosines
from recipes.paths import data_file

#: Gives the similarity of each text to each.
Scorer: TypeAlias = Callable[[list[str]], NDArray[np.float32]]


def by_minilm(texts: list[str]) -> NDArray[np.float32]:
    vectors = minilm.embed(texts, quantized=True, most_pieces=256)
    return vectors @ vectors.T


SCORERS: dict[str, Scorer] = {
    "`default`": lambda texts: fastsim.cdist(texts, texts),
    "`fast`": lambda texts: fastsim.cdist(texts, texts, model="fast"),
    "MiniLM": by_minilm,
}


def against_teacher(scorer: Scorer, name: str, texts: list[str]) -> Any:
    labels = teacher_cosines(name, texts)
    pairs = graded_pairs(labels)
    return spearmanr(scorer(texts)[pairs], labels[pairs])[0]


def against_people(scorer: Scorer) -> Any:
    """The 50 news items of Lee, Pincombe and Welsh (2005), which gensim ships."""
    ratings = np.loadtxt(datapath("similarities0-1.txt"))
    pairs = np.triu_indices(len(ratings), 1)
    return spearmanr(scorer(gensim_lines("lee.cor"))[pairs], ratings[pairs])[0]


def own_article_is_nearest(scorer: Scorer) -> Any:
    lines = gzip.decompress(data_file("documents/onestop.jsonl.gz").read_bytes()).splitlines()
    levels = "advanced", "intermediate", "elementary"
    matrix = scorer([row[level] for row in map(json.loads, lines) for level in levels])
    np.fill_diagonal(matrix, -1)
    return np.mean(matrix.argmax(axis=1) // 3 == np.arange(len(matrix)) // 3)


def main() -> None:
    sets = document_sets()
    print("| |", " | ".join([*sets, "Lee", "OneStopEnglish"]), "|")
    for label, scorer in SCORERS.items():
        figures = [against_teacher(scorer, name, texts) for name, texts in sets.items()]
        figures += [against_people(scorer), own_article_is_nearest(scorer)]
        print(f"| {label} |", " | ".join(f"{figure:.3f}" for figure in figures), "|", flush=True)


if __name__ == "__main__":
    main()
