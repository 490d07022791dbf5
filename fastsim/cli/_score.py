"""Write the rows of FILE with a similarity score, from 0 to 5, added to each."""

from __future__ import annotations

import argparse
import os
from contextlib import ExitStack
from dataclasses import asdict

import numpy as np
from numpy.typing import NDArray

import fastsim
from fastsim.cli import _flags
from fastsim.cli._files import open_input, open_output, reporter
from fastsim.cli._messages import UsageError, counted, say
from fastsim.cli._progress import progress
from fastsim.cli._scoring import DECIMALS, as_printed, load_model, score_batch, with_refusals
from fastsim.cli.tables._batch import MAX_BATCH_ROWS, Batch
from fastsim.cli.tables._destination import check_destination, is_plain_file
from fastsim.cli.tables._journal import Journal, describe_files
from fastsim.cli.tables._overlap import reading_ahead, writing_behind
from fastsim.cli.tables._paths import format_of
from fastsim.cli.tables._reader import Reader

# Progress and the journal move once a batch, which should take seconds at most.
_SLOW_MODEL_BATCH_ROWS = {"accurate": 1024}


def configure(parser: argparse.ArgumentParser) -> None:
    _flags.add_model_flags(parser)
    _flags.add_input_flags(parser)
    add = _flags.add_output_flags(parser).add_argument
    add("--score-column", default="score", metavar="NAME", help="default: score")
    add("--scores-only", action="store_true", help="one number for each row, and no header")
    add("--min-score", type=_flags.number, metavar="X", help="keep only rows that score X or more")
    add("--max-score", type=_flags.number, metavar="X", help="keep only rows that score X or less")
    add("--resume", action="store_true", help="go on from where a run to the same OUT stopped")


def run(args: argparse.Namespace) -> None:
    _check_flags(args)
    rows = unscored = 0
    with ExitStack() as stack:
        reader = stack.enter_context(open_input(args))
        model = load_model(args)
        check_destination(args.output, args.files_in_use)
        journal = _open_journal(args, reader, model)
        if journal is not None:
            stack.enter_context(journal)
        writer = stack.enter_context(open_output(args, reader, **_output_options(args)))
        writer.advice_on_clash = "name the new one with --score-column"
        if journal is not None:
            journal.note_unfinished_output(writer.unfinished_path)
        advance = stack.enter_context(progress(args, reader))
        batch_rows = _SLOW_MODEL_BATCH_ROWS.get(model.name, MAX_BATCH_ROWS)
        batches, write = reader.unchecked_batches(batch_rows), writer.write
        if all(map(os.path.isfile, reader.paths)):
            batches = stack.enter_context(reading_ahead(batches))
        if is_plain_file(args.output):
            write = stack.enter_context(writing_behind(write))
        for batch in batches:
            scores = _scores(model, batch, journal, args.workers)
            batch = with_refusals(model, batch, scores)
            if args.on_error == "skip":
                scores = np.delete(scores, list(batch.bad))
            batch = reader.handle_bad_rows(batch)
            rows, unscored = rows + len(scores), unscored + int(np.isnan(scores).sum())
            kept = _within_limits(scores, args)
            passed_on = None if args.scores_only else batch.take(kept)
            write(passed_on, {args.score_column: scores[kept]})
            advance(len(scores))
    if args.resume and journal is not None:
        reporter(args)(f"resumed after {counted(journal.recalled_rows, 'row')}")
    filtered = f", kept {writer.rows_written:,}" if writer.rows_written != rows else ""
    summary = f"scored {counted(rows, 'row')}{filtered}; {counted(unscored, 'NaN row')}"
    if args.on_error == "nan" and reader.bad_rows:
        summary += f" ({reader.bad_rows:,} bad)"
    (say if unscored else reporter(args))(summary)


def _check_flags(args: argparse.Namespace) -> None:
    if args.scores_only:
        for flag, given in (
            ("--on-error skip", args.on_error == "skip"),
            ("--min-score", args.min_score is not None),
            ("--max-score", args.max_score is not None),
        ):
            if given:
                raise UsageError(f"{flag} would shift the rows of --scores-only; drop one of them")
    if None not in (args.min_score, args.max_score) and args.min_score > args.max_score:
        raise UsageError("--min-score is above --max-score, so no row could be kept")
    if not args.score_column.strip():
        raise UsageError("--score-column needs a name")


def _output_options(args: argparse.Namespace) -> dict[str, object]:
    if not args.scores_only:
        return {"decimals": DECIMALS}
    format = args.output_format or format_of(args.output) or "tsv"
    return {"decimals": DECIMALS, "header": False, "format": format, "safe_csv": False}


def _open_journal(args: argparse.Namespace, reader: Reader, model: fastsim.Model) -> Journal | None:
    if not is_plain_file(args.output) or not all(map(os.path.isfile, reader.paths)):
        if args.resume:
            raise UsageError("--resume needs files to read and a file to write (-o), not pipes")
        return None
    flags = ("score_column", "scores_only", "min_score", "max_score", "output_format", "safe_csv")
    run = {
        "fastsim's version": fastsim.__version__,
        "the input": describe_files(reader.paths),
        "the model": model.signature,
        "an option": asdict(reader.options) | {flag: getattr(args, flag) for flag in flags},
    }
    return Journal(args.output, run, resume=args.resume)


def _scores(
    model: fastsim.Model, batch: Batch, journal: Journal | None, workers: int | None
) -> NDArray[np.float32]:
    scores = journal.recall(batch) if journal else None
    if scores is None:
        scores = score_batch(model, batch, workers)
        if journal:
            journal.record(batch, scores)
    return scores


def _within_limits(scores: NDArray[np.float32], args: argparse.Namespace) -> NDArray[np.bool_]:
    """A row with no score passes no limit."""
    printed = as_printed(scores)
    kept = np.ones(len(scores), bool)
    if args.min_score is not None:
        kept &= printed >= args.min_score
    if args.max_score is not None:
        kept &= printed <= args.max_score
    return kept
