"""The linear model that turns four word measures into the aligner's similarity."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsim._engine.pipeline import Pipeline
from fastsim._engine.syntax import annotate
from fastsim._storage import PathLike, Resource
from fastsim.kernels import jiang_conrath, lemmatize, levenshtein_similarity, tokenize
from fastsim.resources._chunk_alignments import ChunkAlignment, read_chunk_alignments

_TERMS = ("intercept", "levenshtein", "vector", "wordnet", "paraphrase")
_PAPER = (-0.3285, 1.3343, 0.8625, 0.9875, 2.1496)
_FOLDS = 5


def paper_word_regression() -> Resource:
    """Give the word-similarity coefficients of the NaCTeM paper, instead of our refit."""
    return _resource(_PAPER, {"source": "Przybyła et al. 2016"})


def fit_word_regression(
    alignments: PathLike | Sequence[PathLike],
    *,
    dense: Resource | PathLike | None = None,
    paraphrase: Resource | PathLike | None = None,
    wordnet: Resource | PathLike | None = None,
    lemmas: Resource | PathLike | None = None,
) -> Resource:
    """Fit the word-similarity coefficients to the chunk alignments of `.wa` files.

    The options name resources of your own that the model will be used with. The result's `meta`
    has the coefficients and `held_out_r`, from five folds of whole sentence pairs.
    """
    paths = [alignments] if isinstance(alignments, str | os.PathLike) else alignments
    own = {"dense": dense, "paraphrase": paraphrase, "wordnet": wordnet, "lemmas": lemmas}
    return fit_alignments(
        [alignment for path in paths for alignment in read_chunk_alignments(path)],
        {kind: resource for kind, resource in own.items() if resource is not None},
    )


def fit_alignments(
    alignments: Iterable[ChunkAlignment], resources: Mapping[str, Resource | PathLike]
) -> Resource:
    # The aligner never sees punctuation, and the task's files never align it.
    cases = [
        (number, a, b, score)
        for number, alignment in enumerate(alignments)
        for a, b, score in alignment.cases()
        if any(map(str.isalnum, a)) and any(map(str.isalnum, b))
    ]
    if len({case[-1] for case in cases}) < 2:
        raise ValueError("the alignments must hold chunk pairs with at least two different scores")
    pair_numbers, left, right, scores = zip(*cases, strict=True)
    inputs = np.column_stack([np.ones(len(cases)), chunk_measures(left, right, resources)])
    gold, folds = np.array(scores), np.array(pair_numbers) % _FOLDS

    def solve(rows: Any) -> NDArray[np.float64]:
        return np.linalg.lstsq(inputs[rows], gold[rows], rcond=None)[0]

    held_out = np.empty(len(gold))
    for fold in np.unique(folds):
        held_out[folds == fold] = inputs[folds == fold] @ solve(folds != fold)
    held_out_r = float(np.corrcoef(held_out, gold)[0, 1]) if held_out.std() else None
    return _resource(solve(slice(None)), {"cases": len(cases), "held_out_r": held_out_r})


def chunk_measures(
    left: Sequence[str], right: Sequence[str], resources: Mapping[str, Resource | PathLike]
) -> NDArray[np.float64]:
    """The paper's four measures for pairs of chunks; for single words, those of the aligner.

    Levenshtein reads the whole chunk, WordNet takes the best pair of words, and vectors and
    paraphrases are aggregated as for sentences.
    """
    pipeline = Pipeline(["dense", "paraphrase"], resources=resources)
    column = dict(zip(pipeline.columns, pipeline.features(left, right).T, strict=True))
    return np.column_stack(
        [
            levenshtein_similarity([a.lower() for a in left], [b.lower() for b in right]),
            column["dense_sum_cosine"].clip(0),
            _best_wordnet_pair(left, right, resources),
            (column["paraphrase_score"] + column["paraphrase_score_reverse"]) / 2,
        ]
    ).astype(np.float64)


def _best_wordnet_pair(
    left: Sequence[str], right: Sequence[str], resources: Mapping[str, Resource | PathLike]
) -> NDArray[np.float32]:
    chunks = sorted({*left, *right})
    words = [tokens["text"] for tokens in tokenize(chunks)]
    tags = [tag for chunk_tags in annotate(chunks) for tag in chunk_tags]
    flat = iter(lemmatize(np.concatenate(words), tags, lemmas=resources.get("lemmas")))
    lemmas = {chunk: [next(flat) for _ in own] for chunk, own in zip(chunks, words, strict=True)}

    pairs = [
        (case, *pair)
        for case, (a, b) in enumerate(zip(left, right, strict=True))
        for pair in product(lemmas[a], lemmas[b])
    ]
    cases, first, second = zip(*pairs, strict=True)
    best = np.array([a.lower() == b.lower() for a, b in zip(left, right, strict=True)], np.float32)
    np.maximum.at(best, list(cases), jiang_conrath(first, second, wordnet=resources.get("wordnet")))
    return best


def _resource(coefficients: ArrayLike, meta: dict[str, Any]) -> Resource:
    values = np.asarray(coefficients, np.float32)
    named = {term: round(float(value), 4) for term, value in zip(_TERMS, values, strict=True)}
    return Resource("word_regression", {"coefficients": values}, meta | {"coefficients": named})
