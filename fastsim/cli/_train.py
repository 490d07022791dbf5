"""Train a model on the labelled pairs in files or folders, and save it for --model."""

from __future__ import annotations

import argparse
import warnings
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import Pipeline
from fastsim._training import SimilarityRegressor
from fastsim._training.gold import LabelError
from fastsim._training.learners import LEARNERS
from fastsim.cli._feature_flags import add_feature_flags, chosen_features, compute_features
from fastsim.cli._files import Files
from fastsim.cli._flags import (
    add_gold_flags,
    add_run_flags,
    at_least,
    check_suffix,
    gold_options,
    number,
    plot_format,
)
from fastsim.cli._messages import UsageError, counted, say
from fastsim.cli._parser import Options
from fastsim.cli._progress import progress
from fastsim.cli.evaluation import plot
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._destination import STDOUT, naming_errors
from fastsim.cli.tables._options import FileError
from fastsim.cli.tables._rejects import Rejects

_DEFAULTS = SimilarityRegressor()


def _gold_range(text: str) -> tuple[float, float]:
    try:
        low, high = map(number, text.split(","))
    except ValueError:
        low = high = 0.0
    if low >= high:
        raise argparse.ArgumentTypeError(f"expected LOW,HIGH as in 1,5; got {text!r}")
    return low, high


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_feature_flags(parser)
    add_run_flags(parser)
    add_gold_flags(parser)
    learning = parser.add_argument_group("learning")
    learning.add_argument(
        "--regressor",
        choices=["auto", *LEARNERS],
        default=_DEFAULTS.regressor,
        help="default: auto, a random forest or, with --features default, what suits few pairs",
    )
    learning.add_argument(
        "--gold-range",
        type=_gold_range,
        default=_DEFAULTS.gold_range,
        metavar="LOW,HIGH",
        help="the labels that mean unrelated and the same (default: 0,5; yes/no needs none)",
    )
    learning.add_argument(
        "--group-by-file", action="store_true", help="each file was labelled on its own scale"
    )
    learning.add_argument(
        "--min-variance",
        type=number,
        default=_DEFAULTS.min_variance,
        metavar="V",
        help="drop features that vary no more than this (default: %(default)s)",
    )
    learning.add_argument(
        "--seed", type=at_least(0), default=_DEFAULTS.random_state, help="default: 0"
    )
    output = parser.add_argument_group("output")
    output.add_argument(
        "-o", "--output", required=True, metavar="MODEL", help="the file to write, as mine.fsm"
    )
    output.add_argument(
        "--importances", action="store_true", help="print each feature's importance"
    )
    output.add_argument(
        "--plot", metavar="PATH", help="draw the importances to a .png, .svg or .pdf"
    )


def _check(options: Options) -> None:
    if options.output == STDOUT:
        raise UsageError("-o needs a file to write the model to")
    check_suffix(options.output, ".fsm")
    if options.plot:
        plot_format(options.plot)


def run(options: Options) -> None:
    _check(options)
    selection = chosen_features(options)
    pipeline = selection.pipeline()
    regressor = SimilarityRegressor(
        features=selection,
        regressor=options.regressor,
        gold_range=options.gold_range,
        min_variance=options.min_variance,
        workers=options.workers,
        random_state=options.seed,
    )
    regressor._make_learner(pipeline)  # a missing extra is named before any work
    with Files(options, gold_options(options)) as files:
        sets, rejects = files.open_labelled()
        files.check_output()
        if options.plot:
            plot.require_matplotlib()
            files.check_extra_output(options.plot)
        names, batches, rows = zip(*_usable(options, pipeline, sets, rejects), strict=True)
        _fit(regressor, pipeline, np.concatenate(rows), batches, _groups(options, names, batches))
        with naming_errors(options.output):
            regressor.save(options.output)
    low, high = regressor.gold_range_
    options.report(
        f"trained on {counted(sum(map(len, batches)), 'pair')} labelled {low:g} to {high:g}, with "
        f"{regressor.support_.sum()} of {counted(len(pipeline.columns), 'feature')}; "
        f"wrote {options.output}, {regressor.model_.signature}"
    )
    if options.plot:
        regressor.plot_importances(options.plot)
    if options.importances:
        print(regressor.importances())


def _usable(
    options: Options, pipeline: Pipeline, sets: dict[str, Batch], rejects: Rejects | None
) -> Iterator[tuple[str, Batch, NDArray[np.float32]]]:
    """Each file's name, its pairs that have two texts, and their features."""
    with progress(options, total=sum(map(len, sets.values()))) as advance:
        for name, batch in sets.items():
            batch, rows = compute_features(pipeline, batch, options.workers)
            if batch.bad and options.on_error == "raise":
                raise batch.first_error()
            if batch.bad and rejects is not None:
                rejects.add(batch)
            has_texts = ~np.isnan(rows[:, 0])
            if lacking := len(batch) - int(has_texts.sum()) - len(batch.bad) * bool(rejects):
                say(f"{name}: left out {counted(lacking, 'row')} without two usable texts")
            advance(len(batch))
            yield name, batch.take(has_texts), rows[has_texts]


def _groups(
    options: Options, names: tuple[str, ...], batches: tuple[Batch, ...]
) -> list[str] | None:
    if not options.group and not options.group_by_file:
        return None
    groups = []
    for name, batch in zip(names, batches, strict=True):
        own = [""] * len(batch) if batch.groups is None else batch.groups.to_pylist()
        groups += [f"{name * options.group_by_file}/{group}" for group in own]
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
