"""The figures for `same` in docs/model-card.md: `python -m recipes.matcher.report`."""

import warnings

import numpy as np
from sklearn.metrics import roc_auc_score

import fastsim
from fastsim._engine.pipeline import Pipeline
from fastsim._scoring.same import SAME_FROM
from recipes.matcher.checks import TEST_YEAR
from recipes.matcher.texts import rows
from recipes.sts_data import load_year


def checks() -> dict[str, list[tuple[bool, str, str]]]:
    found = {}
    for name in ("rewordings", "real-text", "reported"):
        found[name] = [(label == "same", a, b) for _, label, a, b in rows(f"probes/{name}.tsv")[1:]]
    for name in ("coding-tasks", "bank-requests"):
        found[name] = [(label == "1", a, b) for label, a, b in rows(f"duplicates/{name}-check.tsv")]
    return found


def main() -> None:
    warnings.simplefilter("ignore", fastsim.LanguageWarning)
    for name, pairs in checks().items():
        labels, left, right = zip(*pairs, strict=True)
        is_same, chances = np.array(labels), fastsim.same(left, right)
        merged = chances >= SAME_FROM
        print(
            f"{name:16} AUC {roc_auc_score(is_same, chances):.3f}; merged:",
            f"{merged[is_same].sum()} of {is_same.sum()} same pairs,",
            f"{merged[~is_same].sum()} of {(~is_same).sum()} different ones",
        )
    matcher = Pipeline(["matcher"])
    each = [
        np.corrcoef(matcher.features(s.left, s.right)[:, 0].clip(0, 5), s.gold)[0, 1]
        for s in load_year(TEST_YEAR)
    ]
    print(f"the matcher's own score on STS {TEST_YEAR}: mean Pearson {np.mean(each):.3f}")


if __name__ == "__main__":
    main()
