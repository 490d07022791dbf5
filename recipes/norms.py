"""Builds the `norms` resource: a regressor from word vectors, fitted on the Glasgow Norms.

Kernel ridge regression extends them to the commonest words, from each word's vectors (MiniLM's and
ours), that of its WordNet definitions, its WordNet categories and its frequency. The scale is
MRC's, 100 to 700. Other words get the mean of 2,000 rare ones.
"""

import csv
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from sklearn.compose import TransformedTargetRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.preprocessing import StandardScaler, normalize

from fastsim.resources._norms import from_ratings
from recipes.dictionary import wordnet
from recipes.matcher.embeddings import embed
from recipes.paths import BUNDLED, data_file
from recipes.probabilities import CORPUS_SIZE, WORDS, unigram_counts
from recipes.word_vectors import summed_vectors

NORMS = ("familiarity", "concreteness", "imageability")
SENSES = 4
LEXICOGRAPHER_FILES = 45
RARE_WORDS = 2000  # the mean of so many words past the cut stands for every unknown word


def glasgow_norms() -> dict[str, NDArray[np.float64]]:
    """Ratings times 100, MRC's scale. A word rated only by sense, "bark (dog)", gets the mean."""
    plain, by_sense = {}, defaultdict(list)
    with open(data_file("norms/glasgow.csv"), encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            word, sense, _ = row["word"].lower().partition(" (")
            ratings = 100 * np.array([float(row[f"{norm}_mean"]) for norm in NORMS])
            if sense:
                by_sense[word].append(ratings)
            else:
                plain[word] = ratings
    return {word: np.mean(ratings, axis=0) for word, ratings in by_sense.items()} | plain


def word_vectors(words: list[str], counts: dict[str, float]) -> NDArray[np.float32]:
    """The vectors of a word and of its definitions, its WordNet categories, and its frequency."""
    definitions, category_of = [], {}
    categories = np.zeros((len(words), LEXICOGRAPHER_FILES))
    for row, word in enumerate(words):
        senses = wordnet().synsets(word)[:SENSES]
        definitions.append(" ".join(sense.definition() for sense in senses) or word)
        for rank, sense in enumerate(senses, 1):
            categories[row, category_of.setdefault(sense.lexname(), len(category_of))] += 1 / rank
    categories /= categories.sum(axis=1, keepdims=True).clip(1)
    zipf = np.log10([[counts.get(word, 1) * 1e9 / CORPUS_SIZE] for word in words])
    vectors = [embed(words), *(normalize(summed_vectors(texts)) for texts in (words, definitions))]
    return np.hstack([*vectors, 0.7 * categories, 0.3 * zipf], dtype=np.float32)


def main() -> None:
    rated, counts = glasgow_norms(), unigram_counts()
    frequent = sorted(counts, key=counts.__getitem__, reverse=True)[: WORDS + RARE_WORDS]
    words = [*rated, *(word for word in frequent if word not in rated)]
    vectors, gold = word_vectors(words, counts), np.array([*rated.values()], np.float32)
    known, others = vectors[: len(gold)], vectors[len(gold) :]

    kernel_ridge = KernelRidge(alpha=0.2, kernel="rbf", gamma=0.25)
    model = TransformedTargetRegressor(kernel_ridge, transformer=StandardScaler())
    held_out = cross_val_predict(model, known, gold, cv=KFold(5, shuffle=True, random_state=0))
    for column, norm in enumerate(NORMS):
        print(f"{norm}: held-out r {np.corrcoef(held_out[:, column], gold[:, column])[0, 1]:.3f}")

    model.fit(known, gold)
    predicted = np.vstack([model.predict(part) for part in np.array_split(others, 20)])
    ratings = np.vstack([gold, predicted.clip(100, 700)])
    unknown = ratings[-RARE_WORDS:].mean(axis=0)
    resource = from_ratings(words[:-RARE_WORDS], ratings[:-RARE_WORDS], unknown=unknown)
    resource.save(BUNDLED / "norms.fsr")


if __name__ == "__main__":
    main()
