"""Fits `accurate` and bundles it: `python -m recipes.accurate MATCHER`. Nothing is random.

MATCHER is a file of `python -m recipes.matcher --hold-out`. The bundled matcher has learnt the
pairs that are used here, and would look too good beside the transformers.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold, cross_val_predict

from fastsim._scoring.accurate.cascade import Floats, Mask, SameStep, ScoreStep, term
from fastsim._scoring.accurate.model import cascade_entry
from recipes.accurate.bundle import bundle
from recipes.accurate.sample import Table, evidence, rows

SCORE_TERMS = ("score", "cosine", "less_entailed", "more_entailed", "more_opposed")
SAME_TERMS = ("same", "stopped", "less_entailed", "more_entailed", "less_opposed")
TEACHER_TERMS = ("cosine", "less_entailed", "more_entailed", "less_opposed", "more_opposed")
# Together, these gates cost about .002 of Pearson on STS 2015.
SCORE_GATES = {"low": 0.6, "high": 4.6, "small_edit": 0.95, "most_move": 1.25}
SURE_CHANCE = 0.8
#: The share of different pairs that may merge, among the written and among the real neighbours.
WRONG_MERGES = 0.025
#: The share of merges that each of the two bars may cost.
MERGES_BARRED = 0.02
WEIGHT_OF_MODEL_LABELS = 0.3


def terms(table: Table, names: Sequence[str]) -> Floats:
    return np.column_stack([term(name, table) for name in names])


def is_sts(table: Table) -> Mask:
    return np.char.startswith(table["source"], "sts")


def named(names: Sequence[str], weights: Floats, constant: float) -> dict[str, float]:
    pairs = [*zip(names, weights, strict=True), ("constant", constant)]
    return {name: round(float(weight), 3) for name, weight in pairs}


def fit_score(table: Table) -> ScoreStep:
    """Each source has its own offset, as each was labelled on its own scale. People's is kept."""
    inputs, moves = terms(table, SCORE_TERMS), table["gold"] - table["score"]
    offsets = table["source"][:, None] == np.unique(table["source"])
    trust = np.where(is_sts(table), 1, WEIGHT_OF_MODEL_LABELS)
    weights = Ridge(0.3).fit(np.hstack([inputs, offsets]), moves, trust).coef_[: len(SCORE_TERMS)]
    constant = np.median((moves - inputs @ weights)[is_sts(table)])
    return ScoreStep(**SCORE_GATES, weights=named(SCORE_TERMS, weights, constant))


def fit_same(table: Table) -> SameStep:
    inputs, is_same = terms(table, SAME_TERMS), table["is_same"] == 1
    weights = LogisticRegression(C=10).fit(inputs, is_same).coef_[0]
    logits = np.where(table["stopped"], -100, inputs @ weights)
    threshold = max(
        np.quantile(logits[~is_same & (table["source"] == source)], 1 - WRONG_MERGES)
        for source in ("written", "labelled")
    )
    merged = rows(table, is_same & (logits > threshold))
    least = (np.quantile(merged[name], MERGES_BARRED) for name in ("same", "core_cosine"))
    gates = np.quantile(table["same"][is_same], 0.005), SURE_CHANCE, *least
    low, high, merging_from, radius = (round(float(gate), 2) for gate in gates)
    return SameStep(low, high, merging_from, radius, named(SAME_TERMS, weights, -threshold))


def report(table: Table, score: ScoreStep, same: SameStep) -> None:
    """The teacher is the two transformers without `default`, and is cross-validated."""
    folds, labelled = KFold(shuffle=True, random_state=0), rows(table, ~is_sts(table))
    scores = {
        "default": table["score"],
        "teacher": cross_val_predict(Ridge(), terms(table, TEACHER_TERMS), table["gold"], cv=folds),
        "accurate": np.where(table["settled"], table["score"], score.apply(table)),
    }
    for name, values in scores.items():
        each = [
            np.corrcoef(values[own], table["gold"][own])[0, 1]
            for own in table["source"] == np.unique(table["source"][is_sts(table)])[:, None]
        ]
        print(f"{name:9} STS 2015, mean Pearson {np.mean(each):.3f}")
    taught = terms(labelled, TEACHER_TERMS), labelled["is_same"]
    judged = {
        "default": labelled["same"],
        "teacher": cross_val_predict(
            LogisticRegression(C=10), *taught, cv=folds, method="decision_function"
        ),
        "accurate": same.apply(labelled),
    }
    for source in np.unique(labelled["source"]):
        own = labelled["source"] == source
        aucs = (
            f"{n} {roc_auc_score(labelled['is_same'][own], v[own]):.3f}" for n, v in judged.items()
        )
        print(f"{source:9} AUC:", ", ".join(aucs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matcher", type=Path)
    parser.add_argument("--more", type=int, default=0, help="new pairs of each source to ask about")
    options = parser.parse_args()
    table = evidence(options.matcher, options.more)
    table = rows(table, np.isfinite(table["same"]))
    steps = fit_score(table), fit_same(rows(table, ~is_sts(table)))
    print(*steps, sep="\n")
    report(table, *steps)
    bundle(cascade_entry(*steps))


if __name__ == "__main__":
    main()
