"""Writes the models of the bundled network: `python -m recipes.matcher.bundle`."""

import numpy as np

from fastsim._engine.pipeline import DEFAULT_GROUP, FAST_GROUP, Pipeline
from fastsim._scoring.model_file import write_model
from fastsim._scoring.rules import ScoreRules
from fastsim._storage import Resource
from recipes.accurate.bundle import bundle as bundle_accurate
from recipes.matcher.train import CEILING
from recipes.paths import BUNDLED

# Only equal texts score 5.
RULES = ScoreRules(top=4.999, ceiling=CEILING, documents=True)


def main() -> None:
    first_column = Resource("column", {"column": np.zeros(1, np.uint32)})
    groups = {"default": DEFAULT_GROUP, "multilingual": DEFAULT_GROUP, "fast": FAST_GROUP}
    for name, group in groups.items():
        path = BUNDLED / f"{name}.fsm"
        write_model(path, Pipeline([group]), first_column, {"name": name}, RULES, as_bundled=True)
    bundle_accurate()


if __name__ == "__main__":
    main()
