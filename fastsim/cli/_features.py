"""Write the rows of FILE with a column added for each feature of its pairs of texts."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

import numpy as np

from fastsim.cli._feature_flags import add_feature_flags, chosen_features, compute_features
from fastsim.cli._files import Files
from fastsim.cli._flags import (
    add_output_flags,
    add_pair_flags,
    add_run_flags,
    pair_options,
)
from fastsim.cli._messages import UsageError, counted, say
from fastsim.cli._parser import Options
from fastsim.cli._progress import progress
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._reader import Reader

_ROWS_AT_ONCE = 4096  # a row of features, as text, is ten times as long as its pair


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_feature_flags(parser)
    add_run_flags(parser)
    add_pair_flags(parser)
    output = add_output_flags(parser)
    output.add_argument(
        "--features-only", action="store_true", help="leave the input's own columns out"
    )


def _check(options: Options) -> None:
    if options.features_only and options.on_error == "skip":
        raise UsageError("--on-error skip would shift the rows of --features-only; drop one")


def run(options: Options) -> None:
    _check(options)
    pipeline = chosen_features(options).pipeline()
    written = empty = 0
    with Files(options, pair_options(options)) as files:
        reader = files.open_input()
        writer = files.open_output(options, reader, decimals=None, header=True)
        advance = files.enter_context(progress(options, reader))
        for batch in _small_batches(reader):
            batch, rows = compute_features(pipeline, batch, options.workers)
            if options.on_error == "skip":
                rows = np.delete(rows, list(batch.bad), axis=0)
            batch = reader.handle_bad_rows(batch)
            columns = dict(zip(pipeline.columns, np.ascontiguousarray(rows.T), strict=True))
            writer.write(None if options.features_only else batch, columns)
            written, empty = written + len(rows), empty + int(np.isnan(rows[:, 0]).sum())
            advance(len(rows))
    summary = f"wrote {counted(len(pipeline.columns), 'feature')} for {counted(written, 'row')}"
    (say if empty else options.report)(f"{summary}; {counted(empty, 'NaN row')}")


def _small_batches(reader: Reader) -> Iterator[Batch]:
    for whole in reader.unchecked_batches():
        for start in range(0, max(len(whole), 1), _ROWS_AT_ONCE):
            yield whole.take(np.arange(start, min(start + _ROWS_AT_ONCE, len(whole))))
