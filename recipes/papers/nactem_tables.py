"""Prints NaCTeM's Tables 1, 2 and 3 beside ours: `python -m recipes.papers.nactem_tables`."""

import numpy as np

from fastsim import SimilarityRegressor
from fastsim.resources import bundled
from recipes.papers.models import fit, train
from recipes.papers.report import correlations, figure, print_table
from recipes.sts_data import training_subsets

MODELS = ("macro", "micro", "hybrid")

# The published figures (Przybyła et al. 2016).
IMPORTANCES = {
    "macro": {
        "Paraphrase DB score": 8083,
        "METEOR": 4612,
        "Average max. cosine": 2263,
        "Compositional sem. cosine": 1895,
        "LDA (800 topics)": 968,
        "LDA (675 topics)": 907,
        "LDA (600 topics)": 853,
        "Smoothed BLEU": 754,
        "LDA (525 topics)": 736,
        "Translation Edit Rate": 706,
    },
    "micro": {
        "Alignment ratio": 9351,
        "Prob. of aligned words": 4809,
        "Mean similarity": 2361,
        "Unaligned nouns": 1692,
        "Prob. of unaligned words": 1576,
        "Aligned nouns": 1259,
        "Fam. of aligned words": 1224,
        "Im. of aligned words": 1074,
        "Fam. of unaligned words": 905,
        "Con. of unaligned words": 875,
    },
}
CORRELATIONS = {
    2015: {
        "images": (0.8022, 0.8129, 0.8457),
        "headlines": (0.7963, 0.8183, 0.8263),
        "belief": (0.7107, 0.7031, 0.7455),
        "answers-students": (0.6994, 0.7264, 0.7378),
        "answers-forums": (0.6186, 0.6797, 0.7108),
        "Mean": (0.7254, 0.7481, 0.7732),
    },
    2016: {
        "headlines": (0.7976, 0.7914, 0.8046),
        "plagiarism": (0.7895, 0.8313, 0.8148),
        "postediting": (0.8261, 0.8266, 0.8286),
        "answer-answer": (0.5848, 0.5521, 0.6024),
        "question-question": (0.6704, 0.6124, 0.6937),
        "Mean": (0.7337, 0.7228, 0.7488),
    },
}


def print_importances(number: int, name: str) -> None:
    """The paper's measure: the fall in the residual sum of squares, averaged over the trees."""
    fitted = train(name)
    trees = [estimator.tree_ for estimator in fitted.regressor_.estimators_]
    falls = [
        tree.compute_feature_importances(normalize=False) * tree.weighted_n_node_samples[0]
        for tree in trees
    ]
    columns = fitted.feature_names_[fitted.support_]
    ours = sorted(zip(np.mean(falls, axis=0), columns, strict=True), reverse=True)
    print_table(
        f"NaCTeM's Table {number}: the ten most useful {name.title()} features",
        ["Ours", "Impurity decrease", "Paper", "Impurity decrease"],
        [
            [f"`{column}`", round(fall), *published]
            for (fall, column), published in zip(ours, IMPORTANCES[name].items(), strict=False)
        ],
    )


def print_correlations() -> None:
    """2015 needs models that have not seen it; 2016 is scored by the shipped ones."""
    rows = []
    for year, published in CORRELATIONS.items():
        ours = [correlations(train(name, year) if year < 2016 else name, year) for name in MODELS]
        for subset, theirs in published.items():
            cells = [figure(r) for i, own in enumerate(ours) for r in (own[subset], theirs[i])]
            rows.append([f"**{year} mean**" if subset == "Mean" else f"{year} {subset}", *cells])
    header = ["Data set", *(label for name in MODELS for label in (f"`{name}`", "Paper"))]
    print_table("NaCTeM's Table 3: Pearson", header, rows)


def print_other_regressors() -> None:
    """Those that the paper tried before it chose the forest."""
    rows = []
    for name in ("linear", "tree", "mars", "gam"):
        means = [correlations(fit("hybrid", name, year), year)["Mean"] for year in CORRELATIONS]
        rows.append([f"`{name}`", *map(figure, means)])
    print_table("Other regressors on Hybrid's features", ["Regressor", "2015", "2016"], rows)


def plain_hybrid() -> SimilarityRegressor:
    """Hybrid as a user would fit it: all of 2012-2014, with no option."""
    subsets = training_subsets(2015)
    pairs = [pair for subset in subsets for pair in subset.pairs]
    return SimilarityRegressor(features="hybrid", validate=False).fit(
        pairs, np.hstack([s.gold for s in subsets])
    )


def main() -> None:
    print_importances(1, "macro")
    print_importances(2, "micro")
    print_correlations()
    print_other_regressors()
    plain = figure(correlations(plain_hybrid(), 2015)["Mean"])
    print(f'A plain `SimilarityRegressor(features="hybrid")` on 2012-2014 gives {plain} on 2015.')
    held_out = figure(bundled("word_regression").meta["held_out_r"])
    print(f"The word regression's held-out r is {held_out}; the paper's is .8964.")


if __name__ == "__main__":
    main()
