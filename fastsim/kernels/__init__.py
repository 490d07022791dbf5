"""The compiled building blocks of the models. Each takes a whole batch."""

from fastsim._engine.ragged import Ragged
from fastsim.kernels._alignment import crossings, greedy_alignment, kendall_tau
from fastsim.kernels._levenshtein import levenshtein, levenshtein_matrix, levenshtein_similarity
from fastsim.kernels._ngrams import ngram_overlap
from fastsim.kernels._tokenize import tokenize
from fastsim.kernels._word_similarity import word_similarity_matrix
from fastsim.kernels._words import jiang_conrath, lemmatize

__all__ = [
    "Ragged",
    "crossings",
    "greedy_alignment",
    "jiang_conrath",
    "kendall_tau",
    "lemmatize",
    "levenshtein",
    "levenshtein_matrix",
    "levenshtein_similarity",
    "ngram_overlap",
    "tokenize",
    "word_similarity_matrix",
]
