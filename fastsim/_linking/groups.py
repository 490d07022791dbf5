"""Groups the rows of one table, without letting one doubtful link chain two groups together."""

from collections import defaultdict

import numpy as np

from fastsim._linking.arrays import Floats, Ids


def group_records(
    count: int, i: Ids, j: Ids, chances: Floats, are_apart: np.ndarray, least: float
) -> tuple[Ids, Floats]:
    """Each record's group, and the chance of its best link within that.

    The best links go first. One joins two groups if the mean chance of the compared pairs between
    them is `least` or more, and none of those `are_apart`, which is what a label can say.
    """
    is_link = (chances >= least) & ~are_apart & (i != j)
    is_linked = np.isin(np.arange(count), [i[is_link], j[is_link]])
    matters = is_linked[i] & is_linked[j]
    between: dict[int, dict[int, float]] = defaultdict(dict)
    surplus = np.where(are_apart, -np.inf, chances - least)
    for a, b, value in zip(*(part[matters].tolist() for part in (i, j, surplus)), strict=True):
        between[a][b] = between[b][a] = value
    groups, best = list(range(count)), np.zeros(count, np.float32)
    members: dict[int, list[int]] = {}
    links = np.flatnonzero(is_link)
    for at in links[np.argsort(-chances[links], kind="stable")]:
        ends = [i[at], j[at]]
        a, b = sorted((groups[end] for end in ends), key=lambda g: -len(members.get(g, ())))
        if a != b and between[a][b] < 0:
            continue
        best[ends] = np.maximum(best[ends], chances[at])
        if a == b:
            continue
        for other, value in between.pop(b).items():
            if other not in (a, b):
                between[other][a] = between[a][other] = between[a].get(other, 0) + value
            if other != b:
                del between[other][b]
        moved = members.pop(b, [b])
        members.setdefault(a, [a]).extend(moved)
        for record in moved:
            groups[record] = a
    return np.array(groups, np.int64), best
