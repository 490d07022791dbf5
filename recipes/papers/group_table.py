"""What each feature group adds and costs: `python -m recipes.papers.group_table`.

A group is taken out of its paper's full system, and the model is fitted again. Groups share
analyses, such as the tagger's, so a group alone costs more than leaving it out saves.
"""

import time

from fastsim._engine.pipeline import Pipeline
from fastsim.features._selection import FEATURE_SETS
from recipes.papers.models import fit
from recipes.papers.report import correlations, figure, print_table
from recipes.sts_data import YEARS, load_year

SYSTEMS = {"hybrid": "random_forest", "saarsheff": "xgboost"}
PAIRS_A_TURN = 1000

Groups = tuple[str, ...]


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


def microseconds(choices: list[Groups], left: list[str], right: list[str]) -> dict[Groups, float]:
    """CPU time a pair on one thread, from strings to features.

    The choices take turns, so that a busy spell of the machine falls on all alike.
    """
    pipelines, costs = {groups: Pipeline(groups) for groups in choices}, dict.fromkeys(choices, 0.0)
    for first in range(0, len(left), PAIRS_A_TURN):
        sides = left[first : first + PAIRS_A_TURN], right[first : first + PAIRS_A_TURN]
        for groups, pipeline in pipelines.items():
            start = time.process_time()
            pipeline.features(*sides, workers=1)
            costs[groups] += (time.process_time() - start) * 1e6 / len(left)
    return costs


def system_rows(system: str, regressor: str) -> list[list[object]]:
    full = FEATURE_SETS[system]
    without = {group: tuple(other for other in full if other != group) for group in full}
    choices = [full, *((group,) for group in full), *without.values()]
    cost = microseconds(choices, *distinct_pairs())
    pearson = {groups: correlations(fit(groups, regressor), 2016)["Mean"] for groups in choices}

    def row(name: str, groups: Groups, added: str = "", added_cost: str = "") -> list[object]:
        width = len(Pipeline(groups).columns)
        return [name, width, figure(pearson[groups], 3), added, f"{cost[groups]:.0f}", added_cost]

    rows = []
    for group, rest in without.items():
        added = f"{pearson[full] - pearson[rest]:+.3f}".replace("0.", ".")
        rows.append(row(f"`{group}`", (group,), added, f"{max(0, cost[full] - cost[rest]):.0f}"))
    return [*rows, row(f"**all of `{system}`**", full)]


def main() -> None:
    rows = [row for system in SYSTEMS.items() for row in system_rows(*system)]
    header = ["Group", "Columns", "Pearson alone", "Pearson added", "µs alone", "µs added"]
    print_table("Feature groups: mean Pearson on 2016, and microseconds a pair", header, rows)


if __name__ == "__main__":
    main()
