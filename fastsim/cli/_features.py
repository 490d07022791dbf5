"""Write the rows of FILE with a column added for each feature of its pairs of texts."""

from __future__ import annotations

import argparse

import numpy as np

from fastsim.cli import _flags
from fastsim.cli._feature_flags import add_feature_flags, chosen_features, compute_features
from fastsim.cli._files import open_input, open_output, reporter
from fastsim.cli._messages import UsageError, counted, say
from fastsim.cli._progress import progress

_ROWS_AT_ONCE = 4096  # a row of features, as text, is ten times as long as its pair


def configure(parser: argparse.ArgumentParser) -> None:
    _flags.add_run_flags(parser)
    add_feature_flags(parser)
    _flags.add_input_flags(parser)
    add = _flags.add_output_flags(parser).add_argument
    add("--features-only", action="store_true", help="leave the input's own columns out")


def run(args: argparse.Namespace) -> None:
    if args.features_only and args.on_error == "skip":
        raise UsageError("--on-error skip would shift the rows of --features-only; drop one")
    pipeline = chosen_features(args).pipeline()
    written = empty = 0
    with (
        open_input(args) as reader,
        open_output(args, reader, decimals=None, header=True) as writer,
        progress(args, reader) as advance,
    ):
        for whole in reader.unchecked_batches():
            for start in range(0, max(len(whole), 1), _ROWS_AT_ONCE):
                batch = whole.take(np.arange(start, min(start + _ROWS_AT_ONCE, len(whole))))
                batch, rows = compute_features(pipeline, batch, args.workers)
                if args.on_error == "skip":
                    rows = np.delete(rows, list(batch.bad), axis=0)
                batch = reader.handle_bad_rows(batch)
                columns = dict(zip(pipeline.columns, np.ascontiguousarray(rows.T), strict=True))
                writer.write(None if args.features_only else batch, columns)
                written, empty = written + len(rows), empty + int(np.isnan(rows[:, 0]).sum())
                advance(len(rows))
    summary = f"wrote {counted(len(pipeline.columns), 'feature')} for {counted(written, 'row')}"
    (say if empty else reporter(args))(f"{summary}; {counted(empty, 'NaN row')}")
