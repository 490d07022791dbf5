"""What adapting `default` to a few labelled pairs gains: `python -m recipes.sick_adaptation`.

Pairs are drawn from SICK's training file and the figures come from its test file. Nothing is saved.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.stats import pearsonr
from sklearn.metrics import roc_auc_score

import fastsim
from recipes.papers.report import figure, print_table
from recipes.paths import data_lines

SIZES = (30, 100, 300, 1000)
DRAWS = 5


def read_sick(name: str) -> tuple[NDArray[np.object_], NDArray[np.float64], NDArray[np.bool_]]:
    """The pairs, their relatedness from 1 to 5, and whether the first entails the second."""
    lines = data_lines(f"sick/{name}")[1:]
    cells = np.array([line.split("\t") for line in lines], object)
    return cells[:, 1:3], cells[:, 3].astype(float), cells[:, 4] == "ENTAILMENT"


def main() -> None:
    pairs, *labels = read_sick("SICK_train.txt")
    test_pairs, *test_labels = read_sick("SICK_test_annotated.txt")
    tasks: list[tuple[tuple[int, int], Callable[..., float]]] = [
        ((1, 5), lambda gold, scores: pearsonr(gold, scores).statistic),
        ((0, 1), roc_auc_score),
    ]
    unadapted = fastsim.score(*test_pairs.T)
    columns = []
    for (gold_range, judge), gold, test_gold in zip(tasks, labels, test_labels, strict=True):
        regressor = fastsim.SimilarityRegressor(gold_range=gold_range)
        columns.append([figure(judge(test_gold, unadapted), 3)])
        for size in SIZES:
            found = []
            for seed in range(DRAWS):
                drawn = np.random.default_rng(seed).permutation(len(pairs))[:size]
                scores = regressor.fit(pairs[drawn], gold[drawn]).predict(test_pairs)
                found.append(judge(test_gold, scores))
            columns[-1].append(f"{figure(np.mean(found), 3)} ({figure(min(found), 3)})")
    print_table(
        f"Adapting to SICK: the mean (and worst) of {DRAWS} draws",
        ["Labelled pairs", "Relatedness, Pearson", "Entailment as yes/no, ROC AUC"],
        zip(["none", *(f"{size:,}" for size in SIZES)], *columns, strict=True),
    )


if __name__ == "__main__":
    main()
