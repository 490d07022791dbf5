"""What each feature group adds and costs: `python -m recipes.papers.group_table`.

A group is taken out of its paper's full system, and the model is fitted again. Groups share
analyses, such as the tagger's, so a group alone costs more than leaving it out saves.
"""

import time
from collections.abc import Sequence

from fastsim._pipeline import Pipeline
from fastsim._selection import FEATURE_SETS
from recipes.papers.models import fit
from recipes.papers.report import correlations, figure, print_table
from recipes.sts_data import YEARS, load_year

SYSTEMS = {"hybrid": "random_forest", "saarsheff": "xgboost"}
ROUNDS = 5


def distinct_pairs() -> tuple[list[str], list[str]]:
    """STS pairs in which no sentence repeats."""
    seen: set[str] = set()
    left, right = [], []
    for pair in (pair for year in YEARS for subset in load_year(year) for pair in subset.pairs):
        if seen.isdisjoint(pair) and pair[0] != pair[1]:
            seen.update(pair)
            left.append(pair[0])
            right.append(pair[1])
    return left, right


def microseconds(groups: Sequence[str], left: list[str], right: list[str]) -> float:
    """CPU time a pair on one thread, from strings to features, with cold caches."""
    times = []
    for _ in range(ROUNDS):
        pipeline = Pipeline(groups)
        start = time.process_time()
        pipeline.features(left, right, workers=1)
        times.append(time.process_time() - start)
    return 1e6 * min(times) / len(left)


def main() -> None:
    pairs, rows = distinct_pairs(), []

    def measure(groups: Sequence[str], regressor: str) -> tuple[float, float]:
        pearson = correlations(fit(groups, regressor), 2016)["Mean"]
        return pearson, microseconds(groups, *pairs)

    for system, regressor in SYSTEMS.items():
        groups = FEATURE_SETS[system]
        full, full_cost = measure(groups, regressor)
        for group in groups:
            alone, cost = measure([group], regressor)
            rest, rest_cost = measure([other for other in groups if other != group], regressor)
            width, adds = len(Pipeline([group]).columns), f"{full - rest:+.3f}".replace("0.", ".")
            costs = f"{cost:.1f}", f"{max(0, full_cost - rest_cost):.1f}"
            rows.append([f"`{group}`", width, figure(alone, 3), adds, *costs])
        width = len(Pipeline(groups).columns)
        rows.append([f"**all of `{system}`**", width, figure(full, 3), "", f"{full_cost:.1f}", ""])
    header = ["Group", "Columns", "Pearson alone", "Pearson added", "µs alone", "µs added"]
    print_table("Feature groups: mean Pearson on 2016, and microseconds a pair", header, rows)


if __name__ == "__main__":
    main()
