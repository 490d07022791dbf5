"""Write the rows of FILE with a similarity score, from 0 to 5, added to each."""

from __future__ import annotations

import argparse
import os
from dataclasses import asdict, replace

import numpy as np
from numpy.typing import NDArray

import fastsim
from fastsim._scoring.coverage import FULL_SCORE, coverage_model
from fastsim.cli._files import Files
from fastsim.cli._flags import (
    add_model_flags,
    add_output_flags,
    add_pair_flags,
    add_run_flags,
    number,
    pair_options,
)
from fastsim.cli._messages import UsageError, counted, say
from fastsim.cli._parser import Options
from fastsim.cli._progress import progress
from fastsim.cli._scoring import DECIMALS, as_printed, load_model, score_batch, with_refusals
from fastsim.cli.tables._batch import MAX_BATCH_ROWS, Batch
from fastsim.cli.tables._destination import is_plain_file
from fastsim.cli.tables._journal import Journal, describe_files
from fastsim.cli.tables._overlap import reading_ahead, writing_behind
from fastsim.cli.tables._paths import format_of
from fastsim.cli.tables._reader import Reader

# The progress bar and the journal are updated once a batch, which should take seconds at most.
_SLOW_MODEL_BATCH_ROWS = {"accurate": 1024}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_flags(parser)
    add_run_flags(parser)
    add_pair_flags(parser)
    output = add_output_flags(parser)
    measure = parser.add_mutually_exclusive_group()
    measure.add_argument(
        "--same",
        action="store_true",
        help="give the chance that either text can stand in for the other, from 0 to 1",
    )
    measure.add_argument(
        "--coverage",
        action="store_true",
        help="give how much of the first text the second says, from 0 to 1",
    )
    output.add_argument("--score-column", default="score", metavar="NAME", help="default: score")
    output.add_argument(
        "--scores-only", action="store_true", help="one number for each row, and no header"
    )
    output.add_argument(
        "--min-score", type=number, metavar="X", help="keep only rows that score X or more"
    )
    output.add_argument(
        "--max-score", type=number, metavar="X", help="keep only rows that score X or less"
    )
    output.add_argument(
        "--resume", action="store_true", help="go on from where a run to the same OUT stopped"
    )


def _check(options: Options) -> None:
    low, high = options.min_score, options.max_score
    for name, drops_rows in (
        ("--on-error skip", options.on_error == "skip"),
        ("--min-score", low is not None),
        ("--max-score", high is not None),
    ):
        if drops_rows and options.scores_only:
            raise UsageError(f"{name} would shift the rows of --scores-only; drop one of them")
    top, scale = 5, "scores go from 0 to 5"
    if options.same or options.coverage:
        top, scale = 1, f"{'--same' if options.same else '--coverage'} goes from 0 to 1"
    for name, limit in (("--min-score", low), ("--max-score", high)):
        if limit is not None and not 0 <= limit <= top:
            raise UsageError(f"{name} is {limit:g}, but {scale}")
    if low is not None and high is not None and low > high:
        raise UsageError("--min-score is above --max-score, so no row could be kept")

    if not options.score_column.strip():
        raise UsageError("--score-column needs a name")


def run(options: Options) -> None:
    _check(options)
    rows = unscored = 0
    with Files(options, pair_options(options)) as files:
        how = replace(files.how, other_columns=not options.scores_only)
        reader = files.open_input(how=how)
        model = load_model(options, options.model)
        if options.coverage:
            model = coverage_model(model)
        journal = _open_journal(options, files, reader, model)
        writer = files.open_output(options, reader, **_output_options(options))
        writer.advice_on_clash = "name the new one with --score-column"
        if journal is not None:
            journal.note_unfinished_output(writer.unfinished_path)
        advance = files.enter_context(progress(options, reader))
        batch_rows = _SLOW_MODEL_BATCH_ROWS.get(model.name, MAX_BATCH_ROWS)
        batches, write = reader.unchecked_batches(batch_rows), writer.write
        if all(map(os.path.isfile, reader.paths)):
            batches = files.enter_context(reading_ahead(batches))
        if is_plain_file(options.output):
            write = files.enter_context(writing_behind(write))

        for batch in batches:
            scores = _scores(model, batch, journal, options)
            batch = with_refusals(model._text_engine, batch, scores)
            if options.on_error == "skip":
                scores = np.delete(scores, list(batch.bad))
            batch = reader.handle_bad_rows(batch)
            rows, unscored = rows + len(scores), unscored + int(np.isnan(scores).sum())
            kept = _within_limits(scores, options)
            passed_on = None if options.scores_only else batch.take(kept)
            write(passed_on, {options.score_column: scores[kept]})
            advance(len(scores))

    if options.resume and journal is not None:
        options.report(f"resumed after {counted(journal.recalled_rows, 'row')}")
    filtered = f", kept {writer.rows_written:,}" if writer.rows_written != rows else ""
    summary = f"scored {counted(rows, 'row')}{filtered}; {counted(unscored, 'NaN row')}"
    if options.on_error == "nan" and reader.bad_rows:
        summary += f" ({reader.bad_rows:,} bad)"
    (say if unscored else options.report)(summary)


def _output_options(options: Options) -> dict[str, object]:
    if not options.scores_only:
        return {"decimals": DECIMALS}
    format = options.output_format or format_of(options.output) or "tsv"
    return {"decimals": DECIMALS, "header": False, "format": format, "safe_csv": False}


def _open_journal(
    options: Options, files: Files, reader: Reader, model: fastsim.Model
) -> Journal | None:
    files.check_output()
    if not is_plain_file(options.output) or not all(map(os.path.isfile, reader.paths)):
        if options.resume:
            raise UsageError("--resume needs files to read and a file to write (-o), not pipes")
        return None
    flags = "score_column scores_only min_score max_score output_format safe_csv raw_text".split()
    run = {
        "fastsim's version": fastsim.__version__,
        "the input": describe_files(reader.paths),
        "the model": model.signature + (" same" if options.same else ""),
        "an option": asdict(reader.options) | {flag: getattr(options, flag) for flag in flags},
    }
    return files.enter_context(Journal(options.output, run, resume=options.resume))


def _scores(
    model: fastsim.Model, batch: Batch, journal: Journal | None, options: Options
) -> NDArray[np.float32]:
    scores = journal.recall(batch) if journal else None
    if scores is None:
        scores = score_batch(model, batch, options.workers, options.min_score, same=options.same)
        if options.coverage:
            scores /= FULL_SCORE
        if journal:
            journal.record(batch, scores)
    return scores


def _within_limits(scores: NDArray[np.float32], options: Options) -> NDArray[np.bool_]:
    """A NaN score fails both --min-score and --max-score."""
    printed = as_printed(scores)
    kept = np.ones(len(scores), bool)
    if options.min_score is not None:
        kept &= printed >= options.min_score
    if options.max_score is not None:
        kept &= printed <= options.max_score
    return kept
