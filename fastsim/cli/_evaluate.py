"""Compare models with the gold scores in files, folders, or SemEval's input and gs files."""

from __future__ import annotations

import argparse
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

import fastsim
from fastsim.cli import _flags
from fastsim.cli._files import files_in_use, open_labelled
from fastsim.cli._messages import UsageError, counted, printable, say
from fastsim.cli._progress import progress
from fastsim.cli._scoring import load_model, score_batch, with_refusals
from fastsim.cli.evaluation import plot
from fastsim.cli.evaluation.figures import Subset, compute_figures, on_score_scale
from fastsim.cli.evaluation.report import Miss, Result, as_json, as_table
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._destination import STDOUT, check_destination, open_destination
from fastsim.cli.tables._options import FileError
from fastsim.cli.tables._paths import compression_of, format_of, suffix_of
from fastsim.cli.tables._rejects import Rejects

_RESAMPLES = 1000
_WORST_PAIRS = 10
_SHOWN_CHARACTERS = 200


@dataclass(frozen=True)
class _Scored:
    rows: Batch
    subset: Subset


def configure(parser: argparse.ArgumentParser) -> None:
    _flags.add_model_flags(parser, several=True)
    _flags.add_input_flags(parser, gold=True)
    add, whole_number = parser.add_argument_group("output").add_argument, _flags.at_least(0)
    add("-o", "--output", default=STDOUT, metavar="OUT", help="write the figures to a file")
    add("--json", action="store_true", help="JSON instead of a table")
    add(
        "--plot",
        nargs="?",
        const="evaluation.png",
        metavar="PATH",
        help="draw the errors to a .png, .svg or .pdf (default: evaluation.png)",
    )
    add("--worst", type=whole_number, metavar="N", help="list the N worst pairs (10 with --plot)")
    add(
        "--bootstrap",
        type=whole_number,
        nargs="?",
        const=_RESAMPLES,
        metavar="N",
        help=f"intervals from N resamples ({_RESAMPLES} when models are compared; 0 for none)",
    )
    add("--seed", type=whole_number, default=0, help="for the bootstrap (default: 0)")


def run(args: argparse.Namespace) -> None:
    _check_output_name(args)
    plot_format = args.plot and _plot_format(args.plot)
    names = args.model or ["default"]
    models = [load_model(args, name) for name in names]
    with open_labelled(args) as (sets, rejects):
        check_destination(args.output, files_in_use(args))
        if args.plot:
            check_destination(args.plot, [*files_in_use(args), args.output])
        scored = list(_score_sets(args, models, sets, rejects))
    subsets = [item.subset for item in scored]
    resamples = _RESAMPLES * (len(models) > 1) if args.bootstrap is None else args.bootstrap
    worst = _WORST_PAIRS * bool(args.plot) if args.worst is None else args.worst
    results = [
        Result(names[at], models[at].signature, figures, _worst_pairs(scored, at, worst))
        for at, figures in enumerate(compute_figures(subsets, resamples=resamples, seed=args.seed))
    ]
    if args.plot:
        gold = np.concatenate([subset.gold for subset in subsets])
        figure = plot.draw(names, gold, np.hstack([subset.scores for subset in subsets]))
        with open_destination(args.plot) as file:
            plot.save(figure, file, plot_format)
        say(f"wrote {args.plot}")
    if args.json or suffix_of(args.output) == ".json":
        text = json.dumps(as_json(results), indent=2, ensure_ascii=False)
    else:
        text = "\n".join(as_table(results))
    with open_destination(args.output) as file:
        file.write(f"{text}\n".encode(errors="backslashreplace"))


def _check_output_name(args: argparse.Namespace) -> None:
    is_table = format_of(args.output) and suffix_of(args.output) not in (".txt", ".json")
    if is_table or compression_of(args.output):
        raise UsageError(f"-o writes plain text or .json, and {args.output!r} names neither")


def _plot_format(path: str) -> str:
    format = os.path.splitext(path)[1][1:].lower()
    if format not in plot.PLOT_FORMATS:
        raise UsageError(f"--plot writes a .png, .svg or .pdf file; got {path!r}")
    plot.require_matplotlib()
    return format


def _score_sets(
    args: argparse.Namespace,
    models: list[fastsim.Model],
    sets: dict[str, Batch],
    rejects: Rejects | None,
) -> Iterator[_Scored]:
    """Every model is judged on the same pairs: those that all of them could score."""
    with progress(args, total=len(models) * sum(map(len, sets.values()))) as advance:
        for name, batch in sets.items():
            scores = np.empty((len(models), len(batch)))
            for row, model in zip(scores, models, strict=True):
                row[:] = found = score_batch(model, batch, args.workers)
                batch = with_refusals(model, batch, found)
                advance(len(batch))
            if batch.bad and args.on_error == "raise":
                raise batch.first_error()
            if batch.bad and rejects is not None:
                rejects.add(batch)
            has_score = ~np.isnan(scores.sum(axis=0))
            if not has_score.any():
                raise FileError(f"{name}: no pair has both a gold score and two texts")
            if not has_score.all():
                say(f"{name}: left out {counted(int((~has_score).sum()), 'NaN row')}")
            prefix = f"{name}/" if len(sets) > 1 else ""
            for label, chosen in _groups(batch, has_score, name, prefix):
                rows = batch.take(chosen)
                assert rows.gold is not None
                if np.ptp(rows.gold) == 0:
                    say(f"{label}: all gold scores are equal, so there is no correlation")
                yield _Scored(rows, Subset(printable(label), rows.gold, scores[:, chosen]))


def _groups(
    batch: Batch, usable: np.ndarray, name: str, prefix: str
) -> Iterator[tuple[str, np.ndarray]]:
    if batch.groups is None:
        yield name, usable
        return
    members: dict[str, list[int]] = {}
    for at, group in enumerate(batch.groups.to_pylist()):
        if usable[at]:
            members.setdefault(group or "(none)", []).append(at)
    for group, positions in members.items():
        yield prefix + group, np.array(positions)


def _worst_pairs(scored: list[_Scored], model: int, count: int) -> list[Miss]:
    gold = np.concatenate([item.subset.gold for item in scored])
    scores = np.concatenate([item.subset.scores[model] for item in scored])
    starts = np.cumsum([0, *(len(item.rows) for item in scored)])
    misses = []
    for at in np.argsort(-np.abs(scores - on_score_scale(gold)), kind="stable")[:count]:
        owner = int(np.searchsorted(starts, at, "right")) - 1
        rows, row = scored[owner].rows, int(at - starts[owner])
        left, right = (_shortened(texts[row].as_py()) for texts in rows.texts)
        misses.append(Miss(rows.place(row), float(gold[at]), round(scores[at], 4), left, right))
    return misses


def _shortened(text: str) -> str:
    return printable(text[:_SHOWN_CHARACTERS]) + "..." * (len(text) > _SHOWN_CHARACTERS)
