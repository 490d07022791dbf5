"""Figures on held-out training pairs, on which settings are chosen."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score, roc_curve

from fastsim._engine.pipeline import Pipeline
from fastsim._storage import Resource
from recipes.matcher.labels import Pair
from recipes.matcher.mixture import GRADED, held_out_pairs

WRONG_MERGES = 0.04


def answers_of(resource: Resource, pairs: Sequence[Pair]) -> NDArray[np.float32]:
    """The core's row for each pair, in the order of Pair's labels."""
    pipeline = Pipeline(["matcher"], resources={"matcher": resource})
    return pipeline.features([p.left for p in pairs], [p.right for p in pairs], workers=1)


def development_figures(resource: Resource) -> dict[str, float]:
    figures, sts = {}, []
    for name, pairs in held_out_pairs().items():
        answers, labels = answers_of(resource, pairs), np.float32([pair[2:] for pair in pairs])
        scores = answers[:, 0].clip(0, 5)
        pearson = np.corrcoef(scores, labels[:, 0])[0, 1]
        if name.startswith("sts/"):
            sts.append((pearson, np.abs(scores - labels[:, 0]).mean()))
            continue
        if name == GRADED:
            figures[f"{name} Pearson"] = pearson
            continue
        is_same, logits = labels[:, 1] == 1, answers[:, 1]
        wrong, merged, _ = roc_curve(is_same, logits)
        figures[f"{name} AUC"] = roc_auc_score(is_same, logits)
        figures[f"{name} merged"] = np.interp(WRONG_MERGES, wrong, merged)
        figures[f"{name} covered AUC"] = roc_auc_score(
            labels[:, 2:].ravel(), answers[:, 2:4].ravel()
        )
        figures[f"{name} Pearson"] = pearson
        if name == "written":
            # The same pairs that share few words, and the different ones that share many.
            shared = np.array([_shared_words(pair) for pair in pairs])
            is_hard = is_same == (shared < np.median(shared))
            figures["hard AUC"] = roc_auc_score(is_same[is_hard], logits[is_hard])
    figures["STS Pearson"], figures["STS error"] = np.mean(sts, axis=0)
    return figures


def _shared_words(pair: Pair) -> float:
    a, b = (set(re.findall(r"\w+", text.lower())) for text in pair[:2])
    return len(a & b) / len(a | b)
