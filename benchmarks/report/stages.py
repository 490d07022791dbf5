"""Where a model's time goes. The core has no timers, so each stage is a difference of two runs."""

import functools

import fastsim
from benchmarks.rates import seconds_of
from benchmarks.workload import fresh_pairs
from fastsim._engine.pipeline import Pipeline
from fastsim._engine.texts import as_batch
from fastsim._native._core import Predictor

PAIRS, ROUNDS = 8000, 7


def microseconds_by_stage(name):
    model, no_features = fastsim.load(name), Pipeline([])
    rows = model._pipeline.features(*fresh_pairs(PAIRS))
    predictor = Predictor(model._regressor, rows.shape[1])
    score, blanks = functools.partial(model.score, workers=1), [""] * 2 * PAIRS
    runs = {
        "cross": lambda left, right: (as_batch(left), as_batch(right)),
        "tokenise": functools.partial(no_features.features, workers=1),
        # Beside a blank, a text is analysed and no pair is measured.
        "analyse": lambda left, right: score(left + right, blanks),
        "predict": lambda left, right: predictor.predict(rows, 1),
        "all": score,
    }
    rounds = [
        {stage: seconds_of(run, *fresh_pairs(PAIRS)) for stage, run in runs.items()}
        for _ in range(ROUNDS)
    ]
    best = {stage: min(times[stage] for times in rounds) / PAIRS * 1e6 for stage in runs}
    return {
        "Strings into the core": best["cross"],
        "Normalise and tokenise": best["tokenise"] - best["cross"],
        "Look up words, analyse each text": best["analyse"] - best["tokenise"],
        "Align and measure the pair": best["all"] - best["analyse"] - best["predict"],
        "Regressor": best["predict"],
        "All": best["all"],
    }
