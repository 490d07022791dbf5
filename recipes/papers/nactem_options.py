"""What each option does to Pearson: `python -m recipes.papers.nactem_options`.

Each source of 2012-2014 is left out in turn, with all its years. No test year is scored.
"""

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestRegressor

from fastsim.features import MacroFeatures, MicroFeatures
from fastsim.features._base import PairFeatures
from fastsim.resources import paper_word_regression
from recipes.papers.report import figure, print_table
from recipes.sts_data import LeakFilter, Subset, training_subsets

WEIGHTS = {"importance_weights": True, "tag_weights": True}
# The first variant of each is what the others are compared with.
VARIANTS: dict[str, dict[str, PairFeatures]] = {
    "Macro": {"none": MacroFeatures(), "`stop_words`": MacroFeatures(stop_words=True)},
    "Micro": {
        "none": MicroFeatures(),
        "`stop_words`": MicroFeatures(stop_words=True),
        "`importance_weights`": MicroFeatures(importance_weights=True),
        "`tag_weights`": MicroFeatures(tag_weights=True),
        "both weights": MicroFeatures().set_params(**WEIGHTS),
        "all three": MicroFeatures(stop_words=True).set_params(**WEIGHTS),
        "the paper's coefficients": MicroFeatures(resources=paper_word_regression()),
    },
}


def left_out_pearson(features: PairFeatures, subsets: list[Subset]) -> NDArray[np.float64]:
    """For each source, from a small forest that was fitted on the others."""
    rows = features.transform([pair for subset in subsets for pair in subset.pairs])
    gold = np.concatenate([subset.gold for subset in subsets])
    source = np.concatenate([[subset.name] * len(subset.gold) for subset in subsets])
    forest = RandomForestRegressor(
        60, max_features=1 / 3, min_samples_leaf=5, max_samples=0.4, random_state=0
    )
    pearson = []
    for name in np.unique(source):
        out = source == name
        predicted = forest.fit(rows[~out], gold[~out]).predict(rows[out])
        pearson.append(np.corrcoef(predicted, gold[out])[0, 1])
    return np.array(pearson)


def main() -> None:
    leaks = LeakFilter()
    subsets = [leaks.clean(subset) for subset in training_subsets(2015)]
    rows = []
    for system, variants in VARIANTS.items():
        found = {name: left_out_pearson(features, subsets) for name, features in variants.items()}
        for name, pearson in found.items():
            gains = pearson - found["none"]
            change = f"{gains.mean():+.3f}".replace("0.", ".")
            effect = [change, f"{np.sum(gains > 0)} of {len(gains)}"] if gains.any() else ["", ""]
            rows.append([system, name, figure(pearson.mean(), 3), *effect])
    header = ["Features", "Option", "Pearson", "Change", "Sources that gain"]
    print_table("Options, on left-out sources", header, rows)


if __name__ == "__main__":
    main()
