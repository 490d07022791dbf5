"""Pickles that release 0.1 made, and what each object gave there."""

import json
from pathlib import Path

import numpy as np

import fastsim

HERE = Path(__file__).parent
PICKLES, RESULTS = HERE / "objects.tar.xz", HERE / "results.json"
TEXTS = json.loads((HERE.parent / "format1" / "results.json").read_text())["texts"]
LEFT, RIGHT = TEXTS[1:], TEXTS[:-1]
PAIRS = list(zip(LEFT, RIGHT, strict=True))


def same_initial(a, b):
    return 1.0 if a[0] == b[0] else 0.0


def results_of(thing):
    """What a user would ask of it, as numbers."""
    kind = type(thing).__name__
    if isinstance(thing, fastsim.Model):
        return thing.score(LEFT, RIGHT)
    if kind == "SimilarityRegressor":
        from_model = fastsim.score(LEFT, RIGHT, model=thing)
        return [*thing.predict(PAIRS), *from_model, *thing.feature_importances_]
    if hasattr(thing, "transform"):
        return thing.transform(PAIRS).sum(axis=1)
    return {
        "BatchScorer": lambda: thing({"a": LEFT, "b": RIGHT})["score"],
        "CompiledPredictor": lambda: thing.predict(np.eye(3)),
        "Explanation": lambda: [link.left.weight for link in thing.alignment],
        "ImportanceTable": lambda: [row.importance for row in thing],
        "Index": lambda: np.ravel(fastsim.top_k(TEXTS, thing, k=2, method="exact")[1]),
        "Ragged": lambda: [matrix.sum() for matrix in thing],
        "WordMeasure": lambda: [thing("dog", "day"), thing("dog", "cat")],
    }[kind]()
