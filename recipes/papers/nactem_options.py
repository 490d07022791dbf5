"""Prints what each option of the Micro features does to Pearson on left-out training subsets.

Each source of 2012-2014 is left out in turn, with all its years. No test year is read.
"""

from collections.abc import Mapping

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from fastsim._pipeline import Pipeline
from fastsim.resources import Resource, paper_word_regression
from recipes.sts_data import LeakFilter, Subset, training_subsets

STOP_WORDS, IMPORTANCE, TAGS = {"stop_words": 1}, {"importance_weights": 1}, {"tag_weights": 1}
VARIANTS: dict[str, tuple[dict[str, int], dict[str, Resource]]] = {
    "no option": ({}, {}),
    "the paper's coefficients": ({}, {"word_regression": paper_word_regression()}),
    "stop_words": (STOP_WORDS, {}),
    "importance_weights": (IMPORTANCE, {}),
    "tag_weights": (TAGS, {}),
    "both weights": (IMPORTANCE | TAGS, {}),
    "all three": (STOP_WORDS | IMPORTANCE | TAGS, {}),
}


def left_out_pearson(pipeline: Pipeline, subsets: list[Subset]) -> Mapping[str, float]:
    rows = np.vstack([pipeline.features(subset.left, subset.right) for subset in subsets])
    gold = np.concatenate([subset.gold for subset in subsets])
    source = np.concatenate([[subset.name] * len(subset.gold) for subset in subsets])
    pearson = {}
    for name in np.unique(source):
        out = source == name
        forest = RandomForestRegressor(
            60, max_features=1 / 3, min_samples_leaf=5, max_samples=0.4, random_state=0
        )
        predicted = forest.fit(rows[~out], gold[~out]).predict(rows[out])
        pearson[str(name)] = np.corrcoef(predicted, gold[out])[0, 1]
    return pearson


def main() -> None:
    leaks = LeakFilter()
    subsets = [leaks.clean(subset) for subset in training_subsets(2015)]
    baseline = None
    for name, (options, resources) in VARIANTS.items():
        pearson = left_out_pearson(Pipeline(["micro"], options, resources), subsets)
        values = np.array([*pearson.values()])
        baseline = values if baseline is None else baseline
        print(
            f"{name:26} {values.mean():.4f} {(values - baseline).mean():+.4f}"
            f"  better on {np.count_nonzero(values > baseline)} of {len(values)} sources",
            flush=True,
        )


if __name__ == "__main__":
    main()
