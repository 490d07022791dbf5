"""The charts of `evaluate`.

For graded gold: the error bubbles of Tan et al. (2016), Figure 1, and predicted against gold.
For yes/no labels: precision against recall, and both against the threshold.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import IO, Any

import numpy as np

from fastsim._extras import require
from fastsim.cli.evaluation.bootstrap import Floats
from fastsim.cli.evaluation.figures import on_score_scale, pearson
from fastsim.cli.evaluation.thresholds import Curve, is_yes_or_no

_LEVEL_COLOURS = ("#0072b2", "#e6a800", "#009e73", "#d55e00", "#a05cb5", "#4aa8d8")
_MAX_POINTS = 5000
_LARGEST_BUBBLE = 700
_SMALLEST_BUBBLE = 8


def require_matplotlib() -> Any:
    return require("matplotlib.figure", extra="plot")


def draw(models: Sequence[str], gold: Floats, scores: Floats) -> Any:
    """A Matplotlib figure with a row of two charts for each model."""
    figure = require_matplotlib().Figure(figsize=(12, 5 * len(models)), layout="constrained")
    rows = figure.subplots(len(models), 2, squeeze=False, width_ratios=(7, 5))
    draw_row = _draw_curves if is_yes_or_no(gold) else _draw_errors
    for (left, right), model, predicted in zip(rows, models, scores, strict=True):
        draw_row(left, right, model, gold, predicted)
    return figure


def save(figure: Any, file: IO[bytes], format: str) -> None:
    figure.savefig(file, format=format, dpi=110)


def _draw_curves(by_recall: Any, by_score: Any, model: str, gold: Floats, scores: Floats) -> None:
    curve = Curve(gold, scores)
    best = next(curve.best_thresholds())
    by_recall.step(np.r_[0, curve.recall], np.r_[curve.precision[0], curve.precision], where="pre")
    by_recall.axhline(gold.mean(), linestyle=":", color="grey", label="chance")
    label = f"best F1: {best.f1:.3f}, at {best.threshold:.2f}"
    by_recall.plot(best.recall, best.precision, "ko", label=label)
    by_recall.set(xlabel="recall", ylabel="precision", xlim=(0, 1.02))
    title = f"{model}: average precision {curve.average_precision:.3f}"
    by_recall.set_title(title, parse_math=False)
    for name, rates in (("precision", curve.precision), ("recall", curve.recall), ("F1", curve.f1)):
        by_score.step(curve.scores, rates, where="post", label=name)
    by_score.axvline(best.threshold, linestyle=":", color="grey")
    by_score.set(xlabel="threshold", xlim=(0, 5.05))
    by_score.set_title(f"{len(gold):,} pairs, {int(gold.sum()):,} of them yes")
    for axes in (by_recall, by_score):
        axes.set(ylim=(0, 1.02))
        axes.legend(loc="lower left")


def _draw_errors(bubbles: Any, cloud: Any, model: str, gold: Floats, predicted: Floats) -> None:
    shown = np.random.default_rng(0).permutation(len(gold))[:_MAX_POINTS]
    sample = f", {_MAX_POINTS:,} drawn" if len(shown) < len(gold) else ""
    on_scale = on_score_scale(gold)
    _draw_bubbles(bubbles, on_scale, predicted, shown)
    _draw_cloud(cloud, on_scale[shown], predicted[shown])
    label = "gold" if on_scale is gold else "gold, rescaled to 0..5"
    bubbles.set(ylabel=f"{label}, rounded", xlabel="predicted")
    cloud.set(xlabel=label, ylabel="predicted")
    bubbles.set_title(f"{model}: the larger a bubble, the smaller its error", parse_math=False)
    cloud.set_title(f"{len(gold):,} pairs{sample}; pooled r = {pearson(predicted, gold):.3f}")


def _draw_bubbles(axes: Any, gold: Floats, predicted: Floats, shown: Any) -> None:
    """A line for each whole gold score spans the predictions made for it."""
    levels = np.floor(gold + 0.5)
    errors = np.abs(predicted - gold)
    areas = _SMALLEST_BUBBLE + _LARGEST_BUBBLE * np.exp(-2.5 * errors)
    for level, colour in enumerate(_LEVEL_COLOURS):
        here = levels == level
        if not here.any():
            continue
        drawn = shown[here[shown]]
        opacity = float(np.clip(8 / max(len(drawn), 1), 0.04, 0.4))
        axes.hlines(level, predicted[here].min(), predicted[here].max(), colour, linewidth=2)
        axes.scatter(
            predicted[drawn],
            levels[drawn],
            areas[drawn],
            facecolors=_translucent(colour, opacity),
            edgecolors=_translucent(colour, 3 * opacity),
            linewidths=0.6,
        )
        axes.plot(predicted[here].mean(), level, "k|", markersize=30, markeredgewidth=1.5)
        summary = f"n = {here.sum():,}\nmean {predicted[here].mean():.2f}"
        axes.text(5.35, level, f"{summary}\nerror {errors[here].mean():.2f}", va="center", size=8)
    axes.plot([0, 5], [0, 5], ":", color="grey", zorder=0)
    axes.set(xlim=(-0.3, 6.1), ylim=(-0.5, 5.5), xticks=range(6), yticks=range(6))


def _translucent(colour: str, opacity: float) -> str:
    return f"{colour}{round(255 * min(opacity, 1)):02x}"


def _draw_cloud(axes: Any, gold: Floats, predicted: Floats) -> None:
    opacity = float(np.clip(300 / len(gold), 0.1, 0.7))
    axes.scatter(gold, predicted, 14, color=_LEVEL_COLOURS[0], alpha=opacity, linewidths=0)
    axes.plot([0, 5], [0, 5], ":", color="grey", zorder=0)
    axes.set(xlim=(-0.2, 5.2), ylim=(-0.2, 5.2))
