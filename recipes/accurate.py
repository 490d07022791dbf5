"""Refits `accurate` to the bundled `default`: `python -m recipes.accurate`. Nothing is random.

The encoder's scale is fitted on STS 2015. It keeps the mean and the spread of `default`'s scores,
so that the same thresholds serve both models.
"""

import hashlib

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

import fastsim
from fastsim._scoring.accurate.blend import KNOTS, Blend
from fastsim._scoring.accurate.encoder import Encoder
from fastsim._scoring.accurate.model import aligner_findings, encoder_entry
from fastsim._scoring.model_file import pack_model
from fastsim._storage import Container, write_container
from recipes import paths
from recipes.sts_data import NOISY, RESEARCH_ONLY, Subset, training_subsets

# `default` has seen this gold, and would look too good beside the encoder. So these two are not
# fitted here: they were chosen with a `default` that had not seen STS 2015.
WEIGHT, VETO = 0.354, 1.0
SMALL_EDIT = 0.75

Floats = NDArray[np.float64]


def encoder_inputs(subset: Subset) -> Floats:
    """The cosines and the coverages."""
    key = hashlib.sha256(repr(subset.pairs).encode()).hexdigest()[:16]
    path = paths.cache_dir("accurate") / f"{key}.npy"
    if not path.exists():
        a, b = np.split(Encoder().read(subset.left + subset.right, workers=1), 2)
        cosines = np.einsum("ij,ij->i", a["vector"], b["vector"])
        np.save(path, [cosines, np.minimum(a["coverage"], b["coverage"])])
    return np.load(path)


def blend_inputs(subset: Subset) -> Floats:
    """The arguments of `Blend.apply`."""
    pipeline, sides = fastsim.load()._pipeline, (subset.left, subset.right)
    found = aligner_findings(pipeline.features(*sides), pipeline)
    return np.vstack([fastsim.score(*sides), *found, encoder_inputs(subset)])


def fit(subsets: list[Subset]) -> Blend:
    """Least squares with an offset for each subset, since each is labelled on its own scale.

    The scores keep the mean and the spread of `default`'s, so that its thresholds carry over.
    """

    def errors(rises: Floats) -> Floats:
        # Without the fading, for which the top level would make up by growing far past 5.
        blend = Blend(tuple(np.cumsum(rises)), WEIGHT, VETO)
        scores = [blend.apply(*own).clip(0, 5) for own in inputs]
        each = [own - subset.gold for own, subset in zip(scores, subsets, strict=True)]
        pooled = np.concatenate(scores)
        drift = np.array([pooled.mean() - default.mean(), pooled.std() - default.std()])
        return np.concatenate([*((e - e.mean()) / len(e) ** 0.5 for e in each), 100 * drift])

    inputs = [blend_inputs(subset) for subset in subsets]
    default = np.concatenate([own[0] for own in inputs])
    # The lowest level, and the rise to each further one.
    count = len(KNOTS) - 1
    start, lowest = [0.0, *[5 / count] * count], [-1.0, *[0.0] * count]
    levels = np.cumsum(least_squares(errors, start, bounds=(lowest, np.inf)).x)
    return Blend(tuple(levels.round(3).tolist()), WEIGHT, VETO, SMALL_EDIT)


def main() -> None:
    blend = fit(
        [
            subset
            for subset in training_subsets(2016, without=RESEARCH_ONLY + NOISY)
            if subset.folder == "2015"
        ]
    )
    print(blend)
    default = fastsim.load()
    parts = default._pipeline, default._regressor, {"name": "accurate"}
    holds, manifest, arrays = pack_model(*parts, default._rules.without_ceiling(), as_bundled=True)
    container = Container(holds, manifest | {"encoder": encoder_entry(blend)}, arrays)
    write_container(paths.BUNDLED / "accurate.fsm", container)


if __name__ == "__main__":
    main()
