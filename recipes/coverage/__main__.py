"""Refits coverage.fsr to the bundled matcher, in half a minute: `python -m recipes.coverage`.

It prints the coverage of its cases by kind. `python -m recipes.coverage.report` measures it
against people's judgements.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from fastsim._engine.pipeline import Pipeline
from fastsim._engine.texts import as_batch
from fastsim._storage import Resource, word_array
from recipes.coverage.cases import make_cases
from recipes.paths import BUNDLED

# In the order of Role in csrc/coverage/settings.hpp, from 1.
ROLES = (
    "not,no,never,cannot,nothing,nobody,none,neither,nor,no longer,no one",
    "false,untrue,incorrect,myth,deny,denies,denied",
    "that",
    "only,just",
    "and,but,while,whereas,although,though,because",
)
# In the order of Weights there: the start, the least and the most.
WEIGHTS = {
    "bias": (-0.2, -20, 20),
    "logit": (1, 0, 10),
    "said": (0.2, 0, 10),
    "none_missing": (2, -10, 10),
    "crossed": (-3.5, -10, 10),
    "one_negates": (-3, -10, 10),
    "reverse_bias": (0.3, -10, 10),
    "for_said": (0.42, 0, 1),
    "for_elsewhere": (0.35, 0, 1),
    "negation_loss": (0.95, 0, 1),
    "crossing_loss": (0.8, 0, 1),
    # Two true clauses must pass the documented threshold of 0.7.
    "for_clauses": (0.85, 0.8, 1),
}
# Large misses count by their size, not its square, or every doubtful claim would get about a half.
SEARCH = {"loss": "soft_l1", "f_scale": 0.1, "x_scale": "jac", "diff_step": 0.01, "max_nfev": 5}


def settings(weights: NDArray[np.float64]) -> Resource:
    roles = {word: role for role, words in enumerate(ROLES, 1) for word in words.split(",")}
    arrays = {"words": word_array(roles), "roles": np.array(list(roles.values()), np.uint8)}
    return Resource("coverage", {**arrays, "weights": weights.astype(np.float32)})


def main() -> None:
    kinds, parts, wholes, bounds = zip(*make_cases(), strict=True)
    texts, (low, high) = (as_batch(parts), as_batch(wholes)), np.transpose(bounds)

    def coverages(weights: NDArray[np.float64]) -> NDArray[np.float64]:
        pipeline = Pipeline(["coverage"], resources={"coverage": settings(weights)})
        said, contradicted = pipeline.features(*texts).astype(np.float64).T
        return np.asarray(said - contradicted)

    def misses(weights: NDArray[np.float64]) -> NDArray[np.float64]:
        values = coverages(weights)
        return np.asarray(values - values.clip(low, high))

    start, *limits = np.transpose(list(WEIGHTS.values()))
    fit = least_squares(misses, start, bounds=limits, **SEARCH)
    settings(fit.x).save(BUNDLED / "coverage.fsr")
    print(*(f"{name} {value:.2f}," for name, value in zip(WEIGHTS, fit.x, strict=True)))
    print(f"mean miss {np.abs(fit.fun).mean():.4f}")
    print(f"{'kind':22}{'cases':>6}{'10%':>6}{'50%':>6}{'90%':>6}")
    values = coverages(fit.x)
    for kind in dict.fromkeys(kinds):
        own = values[np.array(kinds) == kind]
        print(f"{kind:22}{len(own):6}", *(f"{q:5.2f}" for q in np.quantile(own, [0.1, 0.5, 0.9])))


if __name__ == "__main__":
    main()
