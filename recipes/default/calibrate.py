"""Sets the scale. Least squares pulls scores to the middle; this stretches them back out."""

import copy
from collections.abc import Callable, Sequence

import numpy as np
import torch
from scipy.optimize import minimize

from recipes.default.student import Student
from recipes.sts_data import Subset
from recipes.teacher.gold import FOLDS


def calibrated(fit: Callable[[Sequence[Subset]], Student], subsets: Sequence[Subset]) -> Student:
    """Fits on all subsets, with the line that gives the least absolute error on left-out ones."""
    unseen = []
    for fold in FOLDS:
        model = fit([subset for subset in subsets if subset.name not in fold]).compiled()
        unseen += [(model.score(s.left, s.right), s.gold) for s in subsets if s.name in fold]

    def error(line: Sequence[float]) -> float:
        each = [
            np.abs(np.polyval(line, scores).clip(0, 5) - gold).mean() for scores, gold in unseen
        ]
        return float(np.mean(each))

    slope, offset = line = minimize(error, [1.0, 0.0], method="Nelder-Mead").x
    print(f"{slope:.3f} x {offset:+.3f}: left-out error {error([1, 0]):.4f} to {error(line):.4f}")
    return _rescaled(fit(subsets), slope, offset)


@torch.no_grad()
def _rescaled(student: Student, slope: float, offset: float) -> Student:
    aligner = copy.deepcopy(student.aligner)
    for parameter in (*aligner.head[-1].parameters(), *aligner.direct.parameters()):
        parameter *= slope
    aligner.direct.bias += offset
    return Student(student.records, aligner)
