"""Compare models with the gold scores in files, folders, or SemEval's input and gs files."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

import fastsim
from fastsim.cli._files import Files
from fastsim.cli._flags import (
    MODEL_HELP,
    add_gold_flags,
    add_run_flags,
    at_least,
    gold_options,
    model_names,
    plot_format,
    score_limit,
)
from fastsim.cli._messages import UsageError, counted, printable, say
from fastsim.cli._parser import Options
from fastsim.cli._progress import progress
from fastsim.cli._scoring import load_model, score_batch, with_refusals
from fastsim.cli._synonyms import add_synonyms_flag
from fastsim.cli.evaluation import plot
from fastsim.cli.evaluation.bootstrap import RESAMPLES
from fastsim.cli.evaluation.figures import Subset, compute_figures, on_score_scale
from fastsim.cli.evaluation.output import (
    add_report_flags,
    check_report_flags,
    shortened,
    write_report,
)
from fastsim.cli.evaluation.report import Miss, Result, as_json, as_table
from fastsim.cli.evaluation.thresholds import Curve, Threshold, is_yes_or_no
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._destination import open_destination
from fastsim.cli.tables._options import FileError
from fastsim.cli.tables._rejects import Rejects

_WORST_PAIRS = 10
_DUPLICATE_SCORE = 4.0


@dataclass(frozen=True)
class _Scored:
    rows: Batch
    subset: Subset


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_synonyms_flag(parser)
    add_run_flags(parser)
    add_gold_flags(parser)
    output = add_report_flags(parser)
    parser.add_argument(
        "--model",
        dest="models",
        action="extend",
        default=[],
        type=model_names,
        metavar="MODEL",
        help=f"{MODEL_HELP}; repeat it, or use commas, to compare models",
    )
    parser.add_argument(
        "--threshold",
        dest="thresholds",
        action="append",
        default=[],
        type=score_limit,
        metavar="X",
        help=f"for yes/no labels, give precision and recall at X (default: {_DUPLICATE_SCORE:g})",
    )
    output.add_argument(
        "--plot",
        nargs="?",
        const="evaluation.png",
        metavar="PATH",
        help="draw the errors, or precision and recall, to a .png, .svg or .pdf (evaluation.png)",
    )
    output.add_argument(
        "--worst", type=at_least(0), metavar="N", help="list the N worst pairs (10 with --plot)"
    )
    output.add_argument(
        "--bootstrap",
        type=at_least(0),
        nargs="?",
        const=RESAMPLES,
        metavar="N",
        help=f"intervals from N resamples ({RESAMPLES} when models are compared; 0 for none)",
    )


def run(options: Options) -> None:
    check_report_flags(options)
    if options.plot:
        plot_format(options.plot)
        plot.require_matplotlib()
    names = list(options.models or ["default"])
    models = [load_model(options, name) for name in names]
    how = gold_options(options)
    if options.worst or options.plot:  # The worst pairs are written out.
        how = replace(how, may_guess_encoding=False)
    with Files(options, how) as files:
        sets, rejects = files.open_labelled()
        files.check_output()
        if options.plot:
            files.check_extra_output(options.plot)
        scored = list(_score_sets(options, models, sets, rejects))
    results = _results(options, names, models, scored)
    if options.plot:
        _write_plot(options.plot, names, [item.subset for item in scored])
    write_report(options, as_table(results), as_json(results))


def _results(
    options: Options, names: list[str], models: list[fastsim.Model], scored: list[_Scored]
) -> list[Result]:
    resamples = RESAMPLES * (len(models) > 1) if options.bootstrap is None else options.bootstrap
    worst = _WORST_PAIRS * bool(options.plot) if options.worst is None else options.worst
    subsets = [item.subset for item in scored]
    figures = compute_figures(subsets, resamples=resamples, seed=options.seed)
    return [
        Result(
            names[at],
            models[at].signature,
            own,
            _worst_pairs(scored, at, worst),
            _thresholds(options, subsets, at),
        )
        for at, own in enumerate(figures)
    ]


def _thresholds(options: Options, subsets: list[Subset], model: int) -> list[Threshold]:
    gold = np.concatenate([subset.gold for subset in subsets])
    if not is_yes_or_no(gold):
        if options.thresholds:
            raise UsageError("--threshold needs gold of yes and no, or 1 and 0, and some of each")
        return []
    curve = Curve(gold, np.concatenate([subset.scores[model] for subset in subsets]))
    return [*curve.best_thresholds(), *curve.at(options.thresholds or [_DUPLICATE_SCORE])]


def _write_plot(path: str, names: list[str], subsets: list[Subset]) -> None:
    gold = np.concatenate([subset.gold for subset in subsets])
    figure = plot.draw(names, gold, np.hstack([subset.scores for subset in subsets]))
    with open_destination(path) as file:
        plot.save(figure, file, plot_format(path))
    say(f"wrote {path}")


def _score_sets(
    options: Options,
    models: list[fastsim.Model],
    sets: dict[str, Batch],
    rejects: Rejects | None,
) -> Iterator[_Scored]:
    """Every model is judged on the same pairs: those that all of them could score."""
    with progress(options, total=len(models) * sum(map(len, sets.values()))) as advance:
        for name, batch in sets.items():
            scores = np.empty((len(models), len(batch)))
            for row, model in zip(scores, models, strict=True):
                row[:] = found = score_batch(model, batch, options.workers)
                batch = with_refusals(model._text_engine, batch, found)
                advance(len(batch))
            if batch.bad and options.on_error == "raise":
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
        left, right = (shortened(texts[row].as_py()) for texts in rows.texts)
        misses.append(Miss(rows.place(row), float(gold[at]), round(scores[at], 4), left, right))
    return misses
