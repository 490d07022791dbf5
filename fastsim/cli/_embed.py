"""Write the rows of FILE with a vector of length 1 for each text; or only vectors, to OUT.npy.

The vectors find candidates. They are blind to negation and word order, which scores see.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fastsim._search.columns import READ
from fastsim._search.run import SearchRun
from fastsim.cli._corpus import start_run
from fastsim.cli._files import Files
from fastsim.cli._flags import (
    add_model_flags,
    add_output_flags,
    add_run_flags,
    add_text_flags,
    text_options,
)
from fastsim.cli._input_texts import read_columns
from fastsim.cli._messages import UsageError, counted, say
from fastsim.cli._parser import Options
from fastsim.cli._progress import progress
from fastsim.cli._scoring import load_model
from fastsim.cli.tables._arrays import from_numpy
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._destination import open_destination
from fastsim.cli.tables._options import WriteOptions
from fastsim.cli.tables._output import output_format
from fastsim.cli.tables._reader import Reader

_ROWS_AT_ONCE = 4096
_DECIMALS_IN_TEXT = 6

Embedded = Iterator[tuple[Batch, NDArray[np.float32]]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_flags(parser)
    add_run_flags(parser)
    add_text_flags(parser)
    output = add_output_flags(parser)
    output.add_argument(
        "--vector-column",
        dest="name",
        default="embedding",
        metavar="NAME",
        help="default: embedding",
    )


def _check(options: Options) -> None:
    if _is_matrix(options) and options.on_error == "skip":
        raise UsageError("--on-error skip would shift the rows of a .npy file; use nan")
    if _is_matrix(options) and (options.output_format or options.safe_csv):
        raise UsageError("a .npy file is no table; drop --output-format and --safe-csv")


def _is_matrix(options: Options) -> bool:
    return options.output.lower().endswith(".npy")


def run(options: Options) -> None:
    _check(options)
    run = start_run(options, load_model(options, options.model))
    rows = empty = 0
    with Files(options, text_options(options, may_guess_encoding=True)) as files:
        reader = files.open_input()
        advance = files.enter_context(progress(options, reader, unit="texts"))

        def embedded() -> Embedded:
            nonlocal rows, empty
            for unchecked in reader.unchecked_batches(_ROWS_AT_ONCE):
                batch, vectors = _embed(options, run, reader, unchecked)
                yield batch, vectors
                rows, empty = rows + len(vectors), empty + int(np.sum(~vectors.any(axis=1)))
                advance(len(vectors))

        (_write_matrix if _is_matrix(options) else _write_table)(options, files, reader, embedded())
    summary = f"wrote {counted(rows - empty, 'vector')} for {counted(rows, 'row')}"
    (say if empty else options.report)(summary)


def _embed(
    options: Options, run: SearchRun, reader: Reader, unchecked: Batch
) -> tuple[Batch, NDArray[np.float32]]:
    """Zeros for a row with no text."""
    batch, (column,) = read_columns(run, unchecked)
    vectors = column.vectors.floats()
    vectors[column.statuses != READ] = 0
    if options.on_error == "skip":
        vectors = np.delete(vectors, list(batch.bad), axis=0)
    return reader.handle_bad_rows(batch), vectors


def _write_table(options: Options, files: Files, reader: Reader, embedded: Embedded) -> None:
    writer = files.open_output(options, reader)
    writer.advice_on_clash = "name the new one with --vector-column"
    format = output_format(
        options.output, WriteOptions(format=options.output_format), reader.format
    )
    for batch, vectors in embedded:
        has_vector = np.count_nonzero(vectors, axis=1) > 0
        values: NDArray[np.floating] = vectors[has_vector].ravel()
        if format != "parquet":
            values = values.astype(np.float64).round(_DECIMALS_IN_TEXT)
        offsets = np.concatenate([[0], np.cumsum(has_vector)]) * vectors.shape[1]
        lists = pa.ListArray.from_arrays(
            from_numpy(offsets.astype(np.int32)), from_numpy(values), mask=from_numpy(~has_vector)
        )
        writer.write(batch, {options.name: lists})


def _write_matrix(options: Options, files: Files, reader: Reader, embedded: Embedded) -> None:
    """NumPy pads its header so that the count of rows can be put in last."""
    files.check_output()
    with open_destination(options.output) as file:

        def write_header(rows: int, width: int) -> None:
            file.seek(0)
            header = {"descr": "<f4", "fortran_order": False, "shape": (rows, width)}
            np.lib.format.write_array_header_1_0(file, header)

        rows = width = 0
        for _, vectors in embedded:
            if not width:
                write_header(0, width := vectors.shape[1])
            file.write(vectors.tobytes())
            rows += len(vectors)
        write_header(rows, width)
