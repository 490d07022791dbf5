"""Fits `accurate`: how far the sentence encoder's cosine moves the score of `default`.

`default` has seen the gold of the training years, and would look too good beside the encoder. So
the blend is fitted to the scores that its recipe made for pairs it had not seen. Nothing is random.
"""

import argparse
import hashlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

import fastsim
from fastsim._scoring.accurate.blend import KNOTS, Blend
from fastsim._scoring.accurate.encoder import Encoder
from fastsim._scoring.accurate.model import conflict_columns, encoder_entry
from fastsim._scoring.model_file import pack_model
from fastsim._storage import Container, write_container
from recipes import paths, sts_data

# The last three hold only near-paraphrases or only definitions, and skew the scale.
LEFT_OUT = sts_data.RESEARCH_ONLY + sts_data.NOISY
VETOES = (0.0, 0.5, 1.0)
# STS gold holds few conflicts, so the strongest veto that costs less Pearson than this is taken.
VETO_PRICE = 0.002

Floats = NDArray[np.float64]


class Pairs(NamedTuple):
    """The arguments of `Blend.apply` for one source's pairs, and their gold."""

    inputs: Floats
    gold: Floats

    def pearson(self, blend: Blend) -> float:
        return np.corrcoef(blend.apply(*self.inputs).clip(0, 5), self.gold)[0, 1]


def encoder_inputs(subset: sts_data.Subset) -> Floats:
    """The cosines and the coverages."""
    key = hashlib.sha256(repr(subset.pairs).encode()).hexdigest()[:16]
    path = paths.cache_dir("accurate") / f"{key}.npy"
    if not path.exists():
        a, b = np.split(Encoder().read(subset.left + subset.right, workers=1), 2)
        cosines = np.einsum("ij,ij->i", a["vector"], b["vector"])
        np.save(path, [cosines, np.minimum(a["coverage"], b["coverage"])])
    return np.load(path)


def training_pairs(unseen_scores: Path) -> dict[str, Pairs]:
    """By source: the years of one source go together, so that they are left out together."""
    lines = (line.split("\t") for line in unseen_scores.read_text("utf-8").split("\n") if line)
    unseen = {(left, right): float(score) for left, right, score in lines}
    pipeline, parts = fastsim.load()._pipeline, {}
    for subset in sts_data.training_subsets(2016, without=LEFT_OUT):
        scores = np.array([unseen.get(pair, np.nan) for pair in subset.pairs]).clip(0, 5)
        if not np.isnan(scores).all():
            rows = pipeline.features(subset.left, subset.right)[:, conflict_columns(pipeline)]
            table = np.vstack([scores, rows.max(axis=1), encoder_inputs(subset), subset.gold])
            parts.setdefault(subset.name, []).append(table[:, ~np.isnan(scores)])
    tables = {name: np.hstack(years) for name, years in parts.items()}
    return {name: Pairs(table[:-1], table[-1]) for name, table in tables.items()}


def fit(sources: list[Pairs], veto: float) -> Blend:
    """Least squares with an offset for each source, since each is labelled on its own scale.

    The scores keep the mean and the spread of `default`'s, so that its thresholds carry over.
    """

    def blend_of(values: Floats) -> Blend:
        return Blend(tuple(np.cumsum(values[1:]).tolist()), float(values[0]), veto)

    def errors(values: Floats) -> Floats:
        scores = [blend_of(values).apply(*pairs.inputs).clip(0, 5) for pairs in sources]
        each = [own - pairs.gold for own, pairs in zip(scores, sources, strict=True)]
        pooled = np.concatenate(scores)
        drift = np.array([pooled.mean() - default.mean(), pooled.std() - default.std()])
        return np.concatenate([*((e - e.mean()) / len(e) ** 0.5 for e in each), 100 * drift])

    default = np.concatenate([pairs.inputs[0] for pairs in sources])
    # The weight, the lowest level, and the rise to each further one.
    rises = len(KNOTS) - 1
    start, lowest = [0.5, 0.0, *[5 / rises] * rises], [0.0, -1.0, *[0.0] * rises]
    levels, weight, _ = blend_of(least_squares(errors, start, bounds=(lowest, np.inf)).x)
    return Blend(tuple(round(level, 3) for level in levels), round(weight, 3), veto)


def left_out_pearson(sources: dict[str, Pairs], veto: float) -> float:
    def without(name: str) -> Blend:
        return fit([pairs for other, pairs in sources.items() if other != name], veto)

    return float(np.mean([pairs.pearson(without(name)) for name, pairs in sources.items()]))


def write(blend: Blend, path: Path) -> None:
    default = fastsim.load()
    holds, manifest, arrays = pack_model(
        default._pipeline,
        default._regressor,
        {"name": "accurate"},
        default._rules.without_curves(),
        as_bundled=True,
    )
    write_container(path, Container(holds, manifest | {"encoder": encoder_entry(blend)}, arrays))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--unseen-scores",
        type=Path,
        default=paths.cache_dir("default") / "left_out.tsv",
        help="text, text and score on each line, as the recipe of `default` writes them",
    )
    sources = training_pairs(parser.parse_args().unseen_scores)
    alone = np.mean([pairs.pearson(Blend(KNOTS, 0, 0)) for pairs in sources.values()])
    print(f"mean Pearson over {len(sources)} left-out sources: default {alone:.4f}")
    pearson = {veto: left_out_pearson(sources, veto) for veto in VETOES}
    print(*(f"veto {veto}: {value:.4f}" for veto, value in pearson.items()), sep="\n")
    veto = max(veto for veto in VETOES if pearson[veto] > max(pearson.values()) - VETO_PRICE)
    blend = fit(list(sources.values()), veto)
    print(blend)
    write(blend, paths.BUNDLED / "accurate.fsm")


if __name__ == "__main__":
    main()
