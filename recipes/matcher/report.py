"""The figures of docs/model-card.md: `python -m recipes.matcher.report [MODEL...]`."""

import sys
import warnings
from collections.abc import Sequence

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score, roc_auc_score

import fastsim
from fastsim._scoring.same import SAME_FROM
from recipes.accurate.opinions import accurate_for_reports
from recipes.matcher.checks import TEST_YEAR
from recipes.matcher.texts import rows
from recipes.sts_data import Subset, load_year

MODELS = ("default", "fast", "accurate")
THRESHOLDS = ((4.5, 4), (4.0, 4), (3.5, 4), (3.0, 3), (1.0, 1))
SAME_SCORE = 4.0

Figures = dict[str, float]


def sts_figures(model: fastsim.Model) -> Figures:
    subsets = load_year(TEST_YEAR)
    scored = [(model.score(subset.left, subset.right), subset.gold) for subset in subsets]
    figures = {s.name: np.corrcoef(*both)[0, 1] for s, both in zip(subsets, scored, strict=True)}
    scores, gold = map(np.concatenate, zip(*scored, strict=True))
    figures |= {
        "mean Pearson": np.mean(list(figures.values())),
        "mean Spearman": np.mean([spearmanr(*both)[0] for both in scored]),
        "mean absolute error": np.abs(scores - gold).mean(),
        **{f"mean score at gold {end}": scores[gold == end].mean() for end in (0, 5)},
    }
    for threshold, meant in THRESHOLDS:
        found, wanted = scores >= threshold, gold >= meant
        figures[f"precision at {threshold}"] = wanted[found].mean()
        figures[f"recall at {threshold}"] = found[wanted].mean()
    return {f"STS {TEST_YEAR}, {name}": value for name, value in figures.items()}


def probe_figures(model: fastsim.Model) -> Figures:
    """The share of rows that are right."""
    kinds, expected, left, right = np.array(rows("probes/real-text.tsv")[1:]).T
    right_rows = (model.score(left, right) >= SAME_SCORE) == (expected == "same")
    figures = {"real text": right_rows.mean()}
    figures |= {f"real text, {kind}": right_rows[kinds == kind].mean() for kind in sorted({*kinds})}
    _, texts, *others = np.array(rows("probes/contrasts.tsv")[1:]).T
    reworded, changed, harmless = (model.score(texts, other) for other in others)
    figures["contrasts"] = (np.minimum(reworded, harmless) > changed).mean()
    figures["contrasts, harmless edits at 4 or more"] = (harmless >= SAME_SCORE).mean()
    return figures


def check_figures(model: fastsim.Model) -> Figures:
    figures = {}
    for name in ("paws", "abt-buy", "amazon-google", "parade"):
        labels, left, right = zip(*rows(f"english/{name}-check.tsv"), strict=True)
        both = np.float64(labels), model.score(left, right)
        figures[name] = spearmanr(*both)[0] if name == "parade" else average_precision_score(*both)
    return figures


def held_out_figures(model: fastsim.Model) -> Figures:
    """Pearson on sets that nothing is trained on, and on which settings are chosen."""
    _, left, right, gold, _ = zip(*rows("sick/SICK_train.txt")[1:], strict=True)
    subsets: Sequence[Subset] = [
        Subset("", "SICK", list(left), list(right), np.float64(gold)),
        *(s for s in load_year(2012) if s.folder == "2012" and s.name[:3] in ("MSR", "SMT")),
        *(s for s in load_year(2013) if s.name == "FNWN"),
    ]
    return {s.name: np.corrcoef(model.score(s.left, s.right), s.gold)[0, 1] for s in subsets}


def print_report(models: Sequence[fastsim.Model]) -> None:
    parts = probe_figures, check_figures, sts_figures, held_out_figures
    columns = [{name: v for part in parts for name, v in part(m).items()} for m in models]
    print(f"{'':42}", *(f"{model.name:>9}" for model in models))
    for name in columns[0]:
        print(f"{name:42}", *(f"{column[name]:9.4f}" for column in columns))


def same_checks() -> dict[str, list[tuple[bool, str, str]]]:
    found = {}
    for name in ("rewordings", "real-text", "reported"):
        found[name] = [(label == "same", a, b) for _, label, a, b in rows(f"probes/{name}.tsv")[1:]]
    for name in ("coding-tasks", "bank-requests"):
        found[name] = [(label == "1", a, b) for label, a, b in rows(f"duplicates/{name}-check.tsv")]
    return found


def print_same_report(model: fastsim.Model) -> None:
    print(f"same, by {model.name}")
    for name, pairs in same_checks().items():
        labels, left, right = zip(*pairs, strict=True)
        is_same, chances = np.array(labels), model.same(left, right)
        merged = chances >= SAME_FROM
        print(
            f"{name:16} AUC {roc_auc_score(is_same, chances):.3f}; merged:",
            f"{merged[is_same].sum()} of {is_same.sum()} same pairs,",
            f"{merged[~is_same].sum()} of {(~is_same).sum()} different ones",
        )


def main() -> None:
    warnings.simplefilter("ignore", fastsim.LanguageWarning)
    names = sys.argv[1:] or MODELS
    models = [accurate_for_reports() if n == "accurate" else fastsim.load(n) for n in names]
    print_report(models)
    for model in models:
        if model.name != "fast":
            print_same_report(model)


if __name__ == "__main__":
    main()
