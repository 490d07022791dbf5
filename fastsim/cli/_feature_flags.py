"""What `train` and `features` share: choosing features, and computing them for a batch of rows."""

from __future__ import annotations

import argparse

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import Pipeline
from fastsim.cli._messages import UsageError
from fastsim.cli._parser import Options
from fastsim.cli._scoring import with_refusals
from fastsim.cli.tables._batch import Batch
from fastsim.features._selection import FEATURE_SETS, Selection, by_kind, select

# Each switch, and the feature groups that read it.
_GROUPS_OF_SWITCH = {
    "stop_words": {*FEATURE_SETS["hybrid"]} - {"mt"},
    "importance_weights": {"micro"},
    "tag_weights": {"micro"},
}


def add_feature_flags(parser: argparse.ArgumentParser, usual: str = "hybrid") -> None:
    features = parser.add_argument_group("features")
    features.add_argument(
        "--features",
        action="append",
        default=[],
        metavar="NAMES",
        help=f"{', '.join(FEATURE_SETS)}, or single groups such as ngram; "
        f"join several with + (default: {usual})",
    )
    features.add_argument(
        "--resource",
        dest="resources",
        action="append",
        default=[],
        metavar="FSR",
        help="a file from `fastsim resources`, in place of the bundled one; repeat for more",
    )
    features.add_argument("--stop-words", action="store_true", help="leave stop words out")
    features.add_argument(
        "--importance-weights",
        action="store_true",
        help="weight each word match by the word's rarity",
    )
    features.add_argument(
        "--tag-weights", action="store_true", help="weight each word match by its part of speech"
    )


def chosen_features(options: Options, usual: str = "hybrid") -> Selection:
    """Switches and resources are for the papers' features, so alone they mean "hybrid"."""
    switches = {name: 1.0 for name in _GROUPS_OF_SWITCH if getattr(options, name)}
    try:
        named = select(
            list(options.features) or ("hybrid" if switches or options.resources else usual)
        )
    except ValueError as error:
        raise UsageError(str(error)) from None
    for name in switches:
        if _GROUPS_OF_SWITCH[name].isdisjoint(named.groups):
            raise UsageError(f"--{name.replace('_', '-')} changes none of these features")
    return named | Selection(options=switches, resources=by_kind(options.resources))


def compute_features(
    pipeline: Pipeline, batch: Batch, workers: int | None
) -> tuple[Batch, NDArray[np.float32]]:
    """The batch with each refused text marked as a bad row, and the rows of features."""
    rows = pipeline.features(*batch.texts, workers=workers, on_error="nan")
    return with_refusals(pipeline.engine, batch, rows[:, 0]), rows
