"""Pearson by subset, and Markdown tables."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

import fastsim
from fastsim._scoring.catalog import ModelLike
from recipes.sts_data import load_year


def correlations(model: ModelLike, year: int) -> dict[str, float]:
    """Each subset's Pearson, their plain "Mean" (NaCTeM's) and size-weighted "All" (SemEval's)."""
    subsets = load_year(year)
    found = [
        float(np.corrcoef(fastsim.score(subset.left, subset.right, model=model), subset.gold)[0, 1])
        for subset in subsets
    ]
    return {subset.name: r for subset, r in zip(subsets, found, strict=True)} | {
        "Mean": float(np.mean(found)),
        "All": float(np.average(found, weights=[len(subset.gold) for subset in subsets])),
    }


def figure(value: float, decimals: int = 4) -> str:
    return re.sub(r"\b0\.", ".", f"{value:.{decimals}f}")


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"### {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
