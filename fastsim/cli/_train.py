"""Train a model on labelled pairs, or on texts and their --classes, and save it for --model.

It prints how the starting model and the trained one do on held-out labels.
"""

from __future__ import annotations

import argparse
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fastsim._engine.pipeline import Pipeline, refusals
from fastsim._engine.texts import as_batch
from fastsim._errors import TrainingWarning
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
    text_options,
)
from fastsim.cli._messages import UsageError, counted, say
from fastsim.cli._parser import Once, Options
from fastsim.cli._progress import progress
from fastsim.cli.evaluation import plot
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._destination import STDOUT, naming_errors
from fastsim.cli.tables._options import FileError, ReadOptions
from fastsim.cli.tables._reader import with_faults
from fastsim.cli.tables._rejects import Rejects

_DEFAULTS = SimilarityRegressor()
_FLAGS_OF_PAIRS = ("columns", "parallel", "gold", "group", "group_by_file")


def _gold_range(text: str) -> tuple[float, float]:
    try:
        low, high = map(number, text.split(","))
    except ValueError:
        low = high = 0.0
    if low >= high:
        raise argparse.ArgumentTypeError(f"expected LOW,HIGH as in 1,5; got {text!r}")
    return low, high


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_feature_flags(parser, "default")
    add_run_flags(parser)
    add_gold_flags(parser)
    classes = parser.add_argument_group("classes, in place of pairs")
    classes.add_argument(
        "--classes", action=Once, metavar="C", help="the column of classes, such as intents"
    )
    classes.add_argument("--column", action=Once, metavar="C", help="the text: name or number")
    learning = parser.add_argument_group("learning")
    learning.add_argument(
        "--regressor",
        choices=["auto", *LEARNERS],
        default=_DEFAULTS.regressor,
        help="default: auto, which suits the features and the labels",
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
    learning.add_argument(
        "--no-validate",
        dest="validate",
        action="store_false",
        help="don't measure training against the starting model",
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
    if options.column and not options.classes:
        raise UsageError("--column goes with --classes; for pairs, use --columns A,B")
    for flag in _FLAGS_OF_PAIRS:
        if options.classes and getattr(options, flag):
            raise UsageError(f"--{flag.replace('_', '-')} is for pairs; --classes takes --column")


def _read_options(options: Options) -> ReadOptions:
    if not options.classes:
        return gold_options(options)
    return text_options(options, group=options.classes, may_guess_encoding=True, holds_rows=True)


def run(options: Options) -> None:
    _check(options)
    selection = chosen_features(options, "default")
    pipeline = selection.pipeline()
    regressor = SimilarityRegressor(
        features=selection,
        regressor=options.regressor,
        gold_range=options.gold_range,
        min_variance=options.min_variance,
        workers=options.workers,
        random_state=options.seed,
        validate=options.validate,
    )
    # A bad setting or a missing extra is named before any work.
    regressor._class_trainer() if options.classes else regressor._trainer(pipeline)
    with Files(options, _read_options(options)) as files:
        train = _train_on_classes if options.classes else _train_on_pairs
        with _warnings_as_lines():
            source = train(files, regressor, pipeline)
        with naming_errors(options.output):
            regressor.save(options.output)
    for line in str(regressor.report_ or "").splitlines():
        options.report(line)
    options.report(f"trained on {source}; wrote {options.output}, {regressor.model_.signature}")
    if options.plot:
        regressor.plot_importances(options.plot)
    if options.importances:
        print(regressor.importances())


def _check_outputs(files: Files) -> None:
    """Precondition: the inputs are open, so that no output may replace one."""
    files.check_output()
    if files.options.plot:
        plot.require_matplotlib()
        files.check_extra_output(files.options.plot)


@contextmanager
def _warnings_as_lines() -> Iterator[None]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", TrainingWarning)
        yield
    for warning in caught:
        say(f"warning: {warning.message}")


def _train_on_classes(files: Files, regressor: SimilarityRegressor, pipeline: Pipeline) -> str:
    reader = files.open_input()
    _check_outputs(files)
    texts, classes, rows = [], [], 0
    for unchecked in reader.unchecked_batches():
        column = as_batch(unchecked.texts[0])
        errors = refusals(pipeline.engine, column, column)
        faults = {at: f"the text {error.reason}" for at, error in errors.items()}
        batch = reader.handle_bad_rows(with_faults(unchecked, faults))
        assert batch.groups is not None
        rows += len(batch)
        is_usable = pipeline.engine.text_statuses(as_batch(batch.texts[0]), 1) == 0
        cells = zip(batch.texts[0].to_pylist(), batch.groups.to_pylist(), is_usable, strict=True)
        for text, name, has_text in cells:
            if has_text and name and name.strip():
                texts.append(text)
                classes.append(name.strip())
    if lacking := rows - len(texts):
        say(f"left out {counted(lacking, 'row')} without a usable text and a class")
    regressor.fit_classes(texts, classes)
    return f"{counted(len(texts), 'text')} in {len(set(classes)):,} classes"


def _train_on_pairs(files: Files, regressor: SimilarityRegressor, pipeline: Pipeline) -> str:
    sets, rejects = files.open_labelled()
    _check_outputs(files)
    names, batches, rows = zip(*_usable(files.options, pipeline, sets, rejects), strict=True)
    _fit(regressor, pipeline, np.concatenate(rows), batches, _groups(files.options, names, batches))
    low, high = regressor.gold_range_
    return (
        f"{counted(sum(map(len, batches)), 'pair')} labelled {low:g} to {high:g}, with "
        f"{regressor.support_.sum()} of {counted(len(pipeline.columns), 'feature')}"
    )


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
    """Fits, with errors that name a line."""
    gold = np.concatenate([np.asarray(batch.gold) for batch in batches])
    sides = zip(*(batch.texts for batch in batches), strict=True)
    left, right = (as_batch(pa.concat_arrays(list(side))) for side in sides)
    try:
        regressor._fit_rows(pipeline, left, right, rows, gold, groups=groups)
    except LabelError as error:
        at = error.position
        for batch in batches:
            if at < len(batch):
                advice = "give the scale with --gold-range LOW,HIGH"
                raise FileError(f"{batch.place(at)}: gold {error.reason}; {advice}") from None
            at -= len(batch)
