"""The figures as a table, and as JSON."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fastsim.cli.evaluation.bootstrap import CONFIDENCE, Interval
from fastsim.cli.evaluation.figures import Figure, Figures
from fastsim.cli.evaluation.output import aligned
from fastsim.cli.evaluation.thresholds import Threshold


@dataclass(frozen=True)
class Miss:
    place: str
    gold: float
    score: float
    left: str
    right: str


@dataclass(frozen=True)
class Result:
    """`thresholds` is empty unless the labels are yes and no."""

    model: str
    signature: str
    figures: Figures
    worst: list[Miss]
    thresholds: list[Threshold]


def as_table(results: Sequence[Result]) -> list[str]:
    """One row for each subset, with the models side by side."""
    by_model = [_rows(result.figures) for result in results]
    columns = [["", "subset", *(row.name for row in by_model[0])]]
    columns.append(["", "pairs", *(f"{row.pairs:,}" for row in by_model[0])])
    for result, rows in zip(results, by_model, strict=True):
        columns.append([result.model, "Pearson", *(_cell(r.pearson, r.interval) for r in rows)])
        columns.append(["", "Spearman", *(_cell(row.spearman) for row in rows)])
        if result.thresholds:
            columns.append(["", "average precision", *(_cell(r.average_precision) for r in rows)])
    lines = _aligned(columns)[len(results) == 1 :]
    if len(results) > 1:
        gains = [columns[0]] + [
            [result.model, "gain", *(_cell(r.gain, r.gain_interval, "+") for r in rows)]
            for result, rows in zip(results[1:], by_model[1:], strict=True)
        ]
        lines += ["", f"Gain in Pearson over {results[0].model}:", *_aligned(gains)]
    if by_model[0][0].interval:
        lines += ["", f"In brackets: {CONFIDENCE:.0%} bootstrap intervals."]
    for result in results:
        if result.thresholds:
            lines += ["", f"Thresholds for {result.model}, on all pairs:", *_thresholds(result)]
    for result in results:
        if result.worst:
            lines += ["", f"Worst pairs for {result.model}:"]
        for miss in result.worst:
            lines.append(f"  gold {miss.gold:.2f}  predicted {miss.score:.2f}  {miss.place}")
            lines += [f"      {miss.left}", f"      {miss.right}"]
    return lines


def _rows(figures: Figures) -> list[Figure]:
    return [*figures.subsets, figures.mean, figures.weighted_mean]


def _cell(value: float | None, interval: Interval | None = None, sign: str = "") -> str:
    if value is None or math.isnan(value):
        return "nan"
    bounds = f" [{interval[0]:{sign}.3f}, {interval[1]:{sign}.3f}]" if interval else ""
    return f"{value:{sign}.4f}{bounds}"


def _aligned(columns: list[list[str]]) -> list[str]:
    return aligned(list(zip(*columns, strict=True)))


def _thresholds(result: Result) -> list[str]:
    rows = [
        [t.choice, _cell(t.threshold), f"{t.pairs:,}", *map(_cell, (t.precision, t.recall, t.f1))]
        for t in result.thresholds
    ]
    return aligned([["choice", "threshold", "pairs passed", "precision", "recall", "F1"], *rows])


def as_json(results: Sequence[Result]) -> dict[str, Any]:
    """The shape is the same for one model as for several. An undefined figure is null."""
    return {
        "models": [
            {
                "model": result.model,
                "signature": result.signature,
                "subsets": [{"name": f.name, **_fields(f)} for f in result.figures.subsets],
                "mean": _fields(result.figures.mean),
                "weighted_mean": _fields(result.figures.weighted_mean),
                "worst": [vars(miss) for miss in result.worst],
            }
            | ({"thresholds": list(map(_fields, result.thresholds))} if result.thresholds else {})
            for result in results
        ]
    }


def _fields(figure: Figure | Threshold) -> dict[str, Any]:
    return {
        name: list(map(_defined, value)) if isinstance(value, tuple) else _defined(value)
        for name, value in vars(figure).items()
        if name != "name" and value is not None
    }


def _defined(value: float | str) -> float | str | None:
    return None if isinstance(value, float) and math.isnan(value) else value
