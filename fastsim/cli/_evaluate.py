"""Compare models with the gold scores in files, folders, or SemEval's input and gs files."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

import fastsim
from fastsim.cli._files import Files
from fastsim.cli._flags import (
    MODEL_HELP,
    GoldInputFlags,
    at_least,
    check_suffix,
    model_names,
    output_flag,
    plot_format,
)
from fastsim.cli._messages import counted, printable, say
from fastsim.cli._options import flag, switch
from fastsim.cli._progress import progress
from fastsim.cli._scoring import load_model, score_batch, with_refusals
from fastsim.cli.evaluation import plot
from fastsim.cli.evaluation.figures import Subset, compute_figures, on_score_scale
from fastsim.cli.evaluation.report import Miss, Result, as_json, as_table
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._destination import STDOUT, open_destination
from fastsim.cli.tables._options import FileError
from fastsim.cli.tables._paths import suffix_of
from fastsim.cli.tables._rejects import Rejects

_RESAMPLES = 1000
_WORST_PAIRS = 10
_SHOWN_CHARACTERS = 200


@dataclass(frozen=True)
class _Scored:
    rows: Batch
    subset: Subset


@dataclass(frozen=True, kw_only=True)
class Options(GoldInputFlags):
    models: tuple[str, ...] = flag(
        "--model",
        "--models",
        repeatable=True,
        action="extend",
        type=model_names,
        names_file=True,
        metavar="MODEL",
        help=f"{MODEL_HELP}; repeat it, or use commas, to compare models",
    )
    output: str = output_flag(
        "-o", "--output", default=STDOUT, metavar="OUT", help="write the figures to a file"
    )
    json: bool = switch("--json", section="output", help="JSON instead of a table")
    plot: str | None = output_flag(
        "--plot",
        nargs="?",
        const="evaluation.png",
        metavar="PATH",
        help="draw the errors to a .png, .svg or .pdf (default: evaluation.png)",
    )
    worst: int | None = output_flag(
        "--worst", type=at_least(0), metavar="N", help="list the N worst pairs (10 with --plot)"
    )
    bootstrap: int | None = output_flag(
        "--bootstrap",
        type=at_least(0),
        nargs="?",
        const=_RESAMPLES,
        metavar="N",
        help=f"intervals from N resamples ({_RESAMPLES} when models are compared; 0 for none)",
    )
    seed: int = output_flag(
        "--seed", type=at_least(0), default=0, help="for the bootstrap (default: 0)"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        check_suffix(self.output, ".txt", ".json")
        if self.plot:
            plot_format(self.plot)


def run(options: Options) -> None:
    if options.plot:
        plot.require_matplotlib()
    names = list(options.models or ["default"])
    models = [load_model(options, name) for name in names]
    with Files(options) as files:
        sets, rejects = files.open_labelled()
        files.check_output()
        if options.plot:
            files.check_extra_output(options.plot)
        scored = list(_score_sets(options, models, sets, rejects))
    results = _results(options, names, models, scored)
    if options.plot:
        _write_plot(options.plot, names, [item.subset for item in scored])
    _write_figures(options, results)


def _results(
    options: Options, names: list[str], models: list[fastsim.Model], scored: list[_Scored]
) -> list[Result]:
    resamples = _RESAMPLES * (len(models) > 1) if options.bootstrap is None else options.bootstrap
    worst = _WORST_PAIRS * bool(options.plot) if options.worst is None else options.worst
    subsets = [item.subset for item in scored]
    figures = compute_figures(subsets, resamples=resamples, seed=options.seed)
    return [
        Result(names[at], models[at].signature, own, _worst_pairs(scored, at, worst))
        for at, own in enumerate(figures)
    ]


def _write_plot(path: str, names: list[str], subsets: list[Subset]) -> None:
    gold = np.concatenate([subset.gold for subset in subsets])
    figure = plot.draw(names, gold, np.hstack([subset.scores for subset in subsets]))
    with open_destination(path) as file:
        plot.save(figure, file, plot_format(path))
    say(f"wrote {path}")


def _write_figures(options: Options, results: list[Result]) -> None:
    if options.json or suffix_of(options.output) == ".json":
        text = json.dumps(as_json(results), indent=2, ensure_ascii=False)
    else:
        text = "\n".join(as_table(results))
    with open_destination(options.output) as file:
        file.write(f"{text}\n".encode(errors="backslashreplace"))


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
        left, right = (_shortened(texts[row].as_py()) for texts in rows.texts)
        misses.append(Miss(rows.place(row), float(gold[at]), round(scores[at], 4), left, right))
    return misses


def _shortened(text: str) -> str:
    return printable(text[:_SHOWN_CHARACTERS]) + "..." * (len(text) > _SHOWN_CHARACTERS)
