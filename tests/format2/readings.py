"""What model.fsm gives beside its scores. readings.json holds what the second release gave."""

import json
from pathlib import Path

import numpy as np

import fastsim
from fastsim._engine.pipeline import Pipeline

HERE = Path(__file__).parent
READINGS = HERE / "readings.json"


def readings():
    model = fastsim.load(HERE / "model.fsm")
    texts = json.loads((HERE / "model.json").read_text())["texts"]
    left, right = texts[:8:2], texts[1:8:2]
    fast = Pipeline(["fast"], resources=model._pipeline.resources)
    # Other cuts and another order, and too little in common for any passage to match.
    long = [texts[-1].replace(".", ","), " ".join(texts[-1].split()[::-1]), " ".join(left * 8)]
    found = {
        "vectors": model.embed(texts)[:, :8],
        "fast": fast.features(left, right),
        "documents": model.score(texts[-2], long),
    }
    return {name: np.float64(values).round(6).tolist() for name, values in found.items()}
