"""Train a model on the labelled pairs in files or folders, and save it for --model."""

from __future__ import annotations

import argparse
import os
import warnings
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import Pipeline
from fastsim._training import SimilarityRegressor
from fastsim._training.gold import LabelError
from fastsim._training.learners import LEARNERS
from fastsim.cli import _flags
from fastsim.cli._feature_flags import add_feature_flags, chosen_features, compute_features
from fastsim.cli._files import files_in_use, open_labelled, reporter
from fastsim.cli._messages import UsageError, counted, say
from fastsim.cli._progress import progress
from fastsim.cli.evaluation import plot
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._destination import STDOUT, check_destination, naming_errors
from fastsim.cli.tables._options import FileError
from fastsim.cli.tables._rejects import Rejects


def configure(parser: argparse.ArgumentParser) -> None:
    defaults = SimilarityRegressor()
    _flags.add_run_flags(parser)
    add_feature_flags(parser)
    add = parser.add_argument_group("learning").add_argument
    add(
        "--regressor",
        choices=["auto", *LEARNERS],
        default=defaults.regressor,
        help="default: auto, a random forest or, with --features default, what suits few pairs",
    )
    add(
        "--gold-range",
        type=_gold_range,
        default=defaults.gold_range,
        metavar="LOW,HIGH",
        help="the labels that mean unrelated and the same (default: 0,5; yes/no needs none)",
    )
    add("--group-by-file", action="store_true", help="each file was labelled on its own scale")
    add(
        "--min-variance",
        type=_flags.number,
        default=defaults.min_variance,
        metavar="V",
        help="drop features that vary no more than this (default: %(default)s)",
    )
    add("--seed", type=_flags.at_least(0), default=defaults.random_state, help="default: 0")
    _flags.add_input_flags(parser, gold=True)
    add = parser.add_argument_group("output").add_argument
    add("-o", "--output", required=True, metavar="MODEL", help="the file to write, as mine.fsm")
    add("--importances", action="store_true", help="print each feature's importance")
    add("--plot", metavar="PATH", help="draw the importances to a .png, .svg or .pdf")


def run(args: argparse.Namespace) -> None:
    selection = chosen_features(args)
    pipeline = selection.pipeline()
    regressor = SimilarityRegressor(
        features=selection,
        regressor=args.regressor,
        gold_range=args.gold_range,
        min_variance=args.min_variance,
        workers=args.workers,
        random_state=args.seed,
    )
    regressor._make_learner(pipeline)  # a missing extra is named before any work
    with open_labelled(args) as (sets, rejects):
        _check_outputs(args)
        names, batches, rows = zip(*_usable(args, pipeline, sets, rejects), strict=True)
        _fit(regressor, pipeline, np.concatenate(rows), batches, _groups(args, names, batches))
        with naming_errors(args.output):
            regressor.save(args.output)
    low, high = regressor.gold_range_
    reporter(args)(
        f"trained on {counted(sum(map(len, batches)), 'pair')} labelled {low:g} to {high:g}, with "
        f"{regressor.support_.sum()} of {counted(len(pipeline.columns), 'feature')}; "
        f"wrote {args.output}, {regressor.model_.signature}"
    )
    if args.plot:
        regressor.plot_importances(args.plot)
    if args.importances:
        print(regressor.importances())


def _gold_range(text: str) -> tuple[float, float]:
    try:
        low, high = map(_flags.number, text.split(","))
    except ValueError:
        low = high = 0.0
    if low >= high:
        raise argparse.ArgumentTypeError(f"expected LOW,HIGH as in 1,5; got {text!r}")
    return low, high


def _check_outputs(args: argparse.Namespace) -> None:
    if args.output == STDOUT:
        raise UsageError("-o needs a file to write the model to")
    check_destination(args.output, files_in_use(args))
    if args.plot:
        if os.path.splitext(args.plot)[1][1:].lower() not in plot.PLOT_FORMATS:
            raise UsageError(f"--plot writes a .png, .svg or .pdf file; got {args.plot!r}")
        plot.require_matplotlib()
        check_destination(args.plot, [*files_in_use(args), args.output])


def _usable(
    args: argparse.Namespace, pipeline: Pipeline, sets: dict[str, Batch], rejects: Rejects | None
) -> Iterator[tuple[str, Batch, NDArray[np.float32]]]:
    """Each file's name, its pairs that have two texts, and their features."""
    with progress(args, total=sum(map(len, sets.values()))) as advance:
        for name, batch in sets.items():
            batch, rows = compute_features(pipeline, batch, args.workers)
            if batch.bad and args.on_error == "raise":
                raise batch.first_error()
            if batch.bad and rejects is not None:
                rejects.add(batch)
            has_texts = ~np.isnan(rows[:, 0])
            if lacking := len(batch) - int(has_texts.sum()) - len(batch.bad) * bool(rejects):
                say(f"{name}: left out {counted(lacking, 'row')} without two usable texts")
            advance(len(batch))
            yield name, batch.take(has_texts), rows[has_texts]


def _groups(
    args: argparse.Namespace, names: tuple[str, ...], batches: tuple[Batch, ...]
) -> list[str] | None:
    if not args.group and not args.group_by_file:
        return None
    groups = []
    for name, batch in zip(names, batches, strict=True):
        own = [""] * len(batch) if batch.groups is None else batch.groups.to_pylist()
        groups += [f"{name * args.group_by_file}/{group}" for group in own]
    return groups


def _fit(
    regressor: SimilarityRegressor,
    pipeline: Pipeline,
    rows: NDArray[np.float32],
    batches: tuple[Batch, ...],
    groups: list[str] | None,
) -> None:
    """Fits, with errors that name a line, and warnings on one line each."""
    gold = np.concatenate([np.asarray(batch.gold) for batch in batches])
    try:
        with warnings.catch_warnings(record=True) as caught:
            regressor._fit_rows(pipeline, rows, gold, groups=groups)
    except LabelError as error:
        at = error.position
        for batch in batches:
            if at < len(batch):
                advice = "give the scale with --gold-range LOW,HIGH"
                raise FileError(f"{batch.place(at)}: gold {error.reason}; {advice}") from None
            at -= len(batch)
    for warning in caught:
        say(f"warning: {warning.message}")
