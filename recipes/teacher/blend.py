"""The teacher's score: the cross-encoder's and the bi-encoder's cosine, on SemEval's scale."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recipes.sts_data import Subset, load_year
from recipes.teacher.files import work
from recipes.teacher.gold import FOLDS, gold_subsets, subset_key

# A subset, with the cross-encoder's scores (texts in the given order) and the cosines of its pairs.
Scored = tuple[Subset, NDArray[Any], NDArray[Any]]


@dataclass(frozen=True)
class Blend:
    cross_weight: float
    cosine_weight: float
    offset: float

    def __call__(self, cross: NDArray[Any], cosine: NDArray[Any]) -> NDArray[np.float64]:
        total = self.cross_weight * cross.astype(float) + self.cosine_weight * cosine.astype(float)
        return np.clip(total + self.offset, 0, 5)

    @classmethod
    def fit(cls, year: int) -> "Blend":
        """Least squares within left-out subsets, then stretched to the spread of the gold."""
        tables = [np.column_stack([cross, cosine, s.gold]) for s, cross, cosine in left_out(year)]
        centred = np.concatenate([table - table.mean(0) for table in tables])
        weights = np.linalg.lstsq(centred[:, :2], centred[:, 2])[0]
        whole = np.concatenate(tables)
        weights *= whole[:, 2].std() / (whole[:, :2] @ weights).std()
        return cls(*weights, (whole[:, 2] - whole[:, :2] @ weights).mean())


def left_out(year: int) -> list[Scored]:
    """The training subsets, each scored by a cross-encoder that never saw its source."""
    return _scored(year, gold_subsets(year), [str(fold) for fold in range(len(FOLDS))])


def report(year: int) -> None:
    """Print Pearson's r of both parts and of the blend."""
    blend = Blend.fit(year)
    print(f"teacher for {year}: {blend}\n{'':28}cross  cosine blend")
    for title, scored in (
        ("left out", left_out(year)),
        ("test", _scored(year, load_year(year), ["None"])),
    ):
        rows = {
            subset_key(subset): np.corrcoef([subset.gold, cross, cosine, blend(cross, cosine)])[
                0, 1:
            ]
            for subset, cross, cosine in scored
        }
        rows[f"mean, {title}"] = np.mean(list(rows.values()), axis=0)
        for name, row in rows.items():
            print(f"{name:28}" + "  ".join(f"{value:.3f}" for value in row))


def _scored(year: int, subsets: list[Subset], folds: list[str]) -> list[Scored]:
    cosines, cross = json.loads(work("gold-cosines.json").read_text()), {}
    for fold in folds:
        cross |= json.loads(work(f"unseen-{year}-{fold}.json").read_text())
    return [
        (subset, np.array(cross[key][0]), np.array(cosines[f"{year}:{key}"]))
        for subset, key in zip(subsets, map(subset_key, subsets), strict=True)
    ]
