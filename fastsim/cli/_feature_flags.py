"""What `train` and `features` share: choosing features, and computing them for a batch of rows."""

from __future__ import annotations

import argparse
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import Pipeline
from fastsim.cli._files import files_in_use
from fastsim.cli._messages import UsageError
from fastsim.cli._scoring import with_refusals
from fastsim.cli.tables._batch import Batch
from fastsim.features._selection import FEATURE_SETS, Selection, by_kind, select

# Each option's help, and the groups that read it.
_OPTIONS = {
    "stop_words": ("leave stop words out", {*FEATURE_SETS["hybrid"]} - {"mt"}),
    "importance_weights": ("weight each word match by the word's rarity", {"micro"}),
    "tag_weights": ("weight each word match by its part of speech", {"micro"}),
}


def add_feature_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("features").add_argument
    add(
        "--features",
        action="append",
        metavar="NAMES",
        help=f"{', '.join(FEATURE_SETS)}, default, or single groups such as ngram; "
        "join several with + (default: hybrid)",
    )
    add(
        "--resource",
        action="append",
        default=[],
        metavar="FSR",
        help="a file from `fastsim resources`, in place of the bundled one; repeat for more",
    )
    for option, (about, _) in _OPTIONS.items():
        add(_flag(option), action="store_true", help=about)


def chosen_features(args: argparse.Namespace) -> Selection:
    try:
        named = select(args.features or "hybrid")
    except ValueError as error:
        raise UsageError(str(error)) from None
    options = {option: 1.0 for option in _OPTIONS if getattr(args, option)}
    for option in options:
        if _OPTIONS[option][1].isdisjoint(named.groups):
            raise UsageError(f"{_flag(option)} changes none of these features")
    args.files_in_use = [*files_in_use(args), *args.resource]
    return named | Selection(options=options, resources=by_kind(args.resource))


def compute_features(
    pipeline: Pipeline, batch: Batch, workers: int | None
) -> tuple[Batch, NDArray[np.float32]]:
    """The batch with each refused text marked as a bad row, and the rows of features."""
    rows = pipeline.features(*batch.texts, workers=workers, on_error="nan")
    refuser: Any = SimpleNamespace(score=pipeline.features)
    return with_refusals(refuser, batch, rows[:, 0]), rows


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")
