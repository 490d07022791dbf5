"""The figures of docs/model-card.md."""

from collections.abc import Mapping

import numpy as np
from scipy.stats import spearmanr

from fastsim import Model, load
from recipes.paths import data_dir
from recipes.sts_data import load_year


def print_report(models: Mapping[int, Model]) -> None:
    """Each model on its own test year, and the last on the probes."""
    for year, model in models.items():
        print_year(model, year)
    print_probes(models[max(models)])


def print_year(model: Model, year: int) -> None:
    subsets = load_year(year)
    scored = [(model.score(subset.left, subset.right), subset.gold) for subset in subsets]
    table = np.array([(np.corrcoef(*both)[0, 1], spearmanr(*both)[0]) for both in scored])
    rows = dict(zip((subset.name for subset in subsets), table, strict=True))
    rows["mean"] = table.mean(0)
    rows["weighted by size"] = np.average(table, 0, [len(gold) for _, gold in scored])
    print(f"\n{year:<20}Pearson Spearman")
    for name, (pearson, spearman) in rows.items():
        print(f"{name:20}{pearson:7.4f} {spearman:8.4f}")
    scores, gold = map(np.concatenate, zip(*scored, strict=True))
    print(f"mean absolute error {np.abs(scores - gold).mean():.3f}")
    print("mean score by gold:", *(f"{g}: {scores[gold == g].mean():.2f}" for g in range(6)))
    for threshold, meant in ((4.5, 4), (4.0, 4), (3.5, 4), (3.0, 3), (2.5, 3), (1.0, 1)):
        found, wanted = scores >= threshold, gold >= meant
        precision, recall = wanted[found].mean(), found[wanted].mean()
        print(f"{threshold} finds gold >= {meant}: precision {precision:.2f}, recall {recall:.2f}")


def print_probes(model: Model) -> None:
    lines = (data_dir() / "probes" / "contrasts.tsv").read_text("utf-8").splitlines()[1:]
    kinds, texts, *others = zip(*(line.split("\t") for line in lines), strict=True)
    reworded, changed, harmless = (model.score(texts, other) for other in others)
    passed = (reworded > changed) & (harmless > changed)
    print(
        f"\nprobes: {passed.mean():.0%}; harmless edits at 4 or more: {(harmless >= 4).mean():.0%}"
    )
    for kind in dict.fromkeys(kinds):
        print(f"{kind:20}{passed[np.array(kinds) == kind].mean():.0%}")


if __name__ == "__main__":
    print_report({2016: load("default")})
