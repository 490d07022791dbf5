"""Accuracy against speed."""

import matplotlib
from matplotlib.figure import Figure

from benchmarks.scorers import PEERS

_SAVED_TEXT = {"svg.fonttype": "none", "svg.hashsalt": "fastsim", "font.family": "sans-serif"}
# These three lie too close together for a label each.
_LABELS = {"saarsheff-linear": "", "saarsheff-boosted": "", "saarsheff-xgboost": "saarsheff-*"}
_PLACES = [(7, -3, "left"), (-7, -3, "right"), (0, 8, "center"), (0, -15, "center")]


def draw(path, rates, pearsons):
    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.set(
        xscale="log",
        xlabel="pairs a second, one thread",
        ylabel="STS 2016, mean Pearson",
        xmargin=0.2,
        ymargin=0.1,
    )
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(color="0.92")
    axes.spines[["top", "right"]].set_visible(False)
    points = {}
    for name in rates:
        style = {"color": "0.4", "marker": "s"} if name in PEERS else {"color": "#0b61b8"}
        (points[name],) = axes.plot(rates[name], pearsons[name], **{"marker": "o", **style}, ls="")
    axes.legend([points["default"], points["WordLlama"]], ["fastsim", "peers"], loc="lower left")

    figure.draw_without_rendering()
    taken = [point.get_window_extent() for point in points.values()]
    for name, point in points.items():
        if label := _LABELS.get(name, name):
            taken.append(_label(axes, label, point, taken))
    with matplotlib.rc_context(_SAVED_TEXT):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def _label(axes, name, point, taken):
    """Puts the name on the side of its point where it covers least, and returns its box."""
    label = axes.annotate(
        name, point.get_xydata()[0], (0, 0), textcoords="offset points", color=point.get_color()
    )

    def box_at(place):
        label.set(position=place[:2], horizontalalignment=place[2])
        return label.get_window_extent()

    return box_at(min(_PLACES, key=lambda place: box_at(place).count_overlaps(taken)))
