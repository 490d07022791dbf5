"""Compare systems' outputs with references, and each later system with the first.

Each FILE holds a system's outputs, one a line. For tables, name the columns with --system.
"""

from __future__ import annotations

import argparse
import re
import unicodedata
from collections.abc import Callable
from functools import partial

import numpy as np

import fastsim
from fastsim._engine.metric_runs import Counts
from fastsim._scoring.coverage import coverage_model
from fastsim.cli._files import Files
from fastsim.cli._flags import (
    add_input_flags,
    add_model_flags,
    add_run_flags,
    at_least,
    read_options,
)
from fastsim.cli._messages import UsageError, counted, say
from fastsim.cli._parser import Options
from fastsim.cli._progress import progress
from fastsim.cli._synonyms import with_synonyms
from fastsim.cli.comparison.figures import compute_figures
from fastsim.cli.comparison.inputs import Corpus, System, read_corpus
from fastsim.cli.comparison.measures import MEASURES
from fastsim.cli.comparison.report import as_document, as_lines
from fastsim.cli.evaluation.bootstrap import RESAMPLES
from fastsim.cli.evaluation.output import add_report_flags, check_report_flags, write_report
from fastsim.cli.tables._options import FileError

_DEFAULT_MEASURES = ("score", "coverage", "bleu", "chrf", "rougeL")
_BLOCK_ROWS = 4096
_FEWEST_ROWS_TO_RESAMPLE = 30


def _measure_names(text: str) -> list[str]:
    by_spelling = {name.lower(): name for name in MEASURES}
    names = [re.sub(r"[-_\s]", "", name.lower()) for name in text.split(",")]
    if not set(names) <= set(by_spelling):
        raise argparse.ArgumentTypeError(f"expected some of {', '.join(MEASURES)}; got {text!r}")
    return [by_spelling[name] for name in names]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_flags(parser)
    add_run_flags(parser)
    inputs = add_input_flags(parser)
    output = add_report_flags(parser)
    parser.add_argument(
        "-r",
        "--reference",
        dest="references",
        action="append",
        default=[],
        required=True,
        metavar="REF",
        help="a file of references, or their column in FILE; repeat it for several",
    )
    parser.add_argument(
        "--metrics",
        dest="measures",
        action="extend",
        default=[],
        type=_measure_names,
        metavar="M,M",
        help=f"any of {', '.join(MEASURES)} (default: {','.join(_DEFAULT_MEASURES)})",
    )
    inputs.add_argument(
        "--system",
        dest="system_columns",
        action="append",
        default=[],
        metavar="C",
        help="a column of outputs in each FILE; repeat it for several",
    )
    inputs.add_argument(
        "--reference-column",
        dest="reference_columns",
        action="append",
        default=[],
        metavar="C",
        help="a column of references in each file REF; repeat it for several",
    )
    output.add_argument(
        "--bootstrap",
        type=at_least(0),
        default=RESAMPLES,
        metavar="N",
        help=f"intervals and p-values from N resamples (default: {RESAMPLES}; 0 for none)",
    )
    output.add_argument(
        "--differences",
        type=at_least(0),
        default=5,
        metavar="N",
        help="list the N rows where a system and the first differ most (default: 5)",
    )


def _check(options: Options) -> None:
    check_report_flags(options)
    if options.model != "default" and options.measures and not _needs_model(options):
        raise UsageError("--model is for the metrics score and coverage, and neither is chosen")


def _chosen_measures(options: Options) -> list[str]:
    return list(dict.fromkeys(options.measures or _DEFAULT_MEASURES))


def _needs_model(options: Options) -> bool:
    return any(MEASURES[name].settings is None for name in _chosen_measures(options))


def run(options: Options) -> None:
    _check(options)
    model = with_synonyms(options, fastsim.load(options.model)) if _needs_model(options) else None
    with Files(options, read_options(options)) as files:
        columns = options.system_columns
        corpus = read_corpus(files, columns, options.references, options.reference_columns)
        files.check_output()
        corpus, counts = _count_all(options, model, corpus)
    if options.bootstrap and len(corpus.references) < _FEWEST_ROWS_TO_RESAMPLE:
        say(f"with under {_FEWEST_ROWS_TO_RESAMPLE} rows, intervals and p-values claim too much")
    if any(MEASURES[name].settings for name in counts):
        _note_decomposed_accents(corpus)
    figures = compute_figures(counts, options.bootstrap, options.seed)
    signatures = _signatures(options, model, corpus)
    document = as_document(corpus, counts, figures, signatures, options.differences)
    write_report(options, as_lines(document), document)


def _count_all(
    options: Options, model: fastsim.Model | None, corpus: Corpus
) -> tuple[Corpus, dict[str, Counts]]:
    """Counts by system and row. A row that one measure refuses is left out of them all."""
    names, size = _chosen_measures(options), len(corpus.references)
    counts: dict[str, list[Counts]] = {name: [] for name in names}
    refused: set[int] = set()
    with progress(options, total=len(names) * len(corpus.systems) * size) as advance:
        for name in names:
            with_model = {} if MEASURES[name].settings else {"model": model}
            count = partial(MEASURES[name].count, workers=options.workers, **with_model)
            for system in corpus.systems:
                own, faults = _count(count, system, corpus.references, advance)
                counts[name].append(own)
                new = faults.keys() - refused
                system.table.refuse(
                    {corpus.positions[at]: f"for {name}, {faults[at]}" for at in new}
                )
                refused |= new
    if refused:
        say(f"left out {counted(len(refused), 'row')} past a metric's limits, for every system")
    if len(refused) == size:
        raise FileError("no row is left to compare: each needs a reference")
    kept = {name: np.delete(own, list(refused), axis=1) for name, own in counts.items()}
    return corpus.without(refused), kept


def _count(
    count: Callable[..., Counts],
    system: System,
    references: list[list[str]],
    advance: Callable[[int], None],
) -> tuple[Counts, dict[int, str]]:
    """One system's counts, and why some rows have none."""
    counts, faults = np.zeros((len(references), count([], []).shape[1])), {}
    spans = [(start, start + _BLOCK_ROWS) for start in range(0, len(references), _BLOCK_ROWS)]
    for start, stop in spans:
        try:
            counts[start:stop] = count(system.outputs[start:stop], references[start:stop])
            advance(len(counts[start:stop]))
        except fastsim.TextError as error:  # Go on with the rows on either side of it.
            at = start + error.position
            faults[at] = f"the output or a reference {error.reason}"
            spans += [(start, at), (at + 1, stop)]
    return counts, faults


def _note_decomposed_accents(corpus: Corpus) -> None:
    """The metrics read raw text, as their reference tools do, so "é" is not "e" with an accent."""
    sides = {system.name: system.outputs for system in corpus.systems}
    sides["the references"] = [text for texts in corpus.references for text in texts]
    is_composed = partial(unicodedata.is_normalized, "NFC")
    names = [name for name, texts in sides.items() if not all(map(is_composed, texts))]
    if 0 < len(names) < len(sides):
        say(
            f"text that is not in Unicode's form NFC, such as a decomposed accent, is in only "
            f"{' and '.join(names)}; BLEU and its kin count such words as different"
        )


def _signatures(options: Options, model: fastsim.Model | None, corpus: Corpus) -> dict[str, str]:
    """In sacreBLEU's words, where it has them."""
    sizes = set(map(len, corpus.references))
    shared = f"nrefs:{sizes.pop() if len(sizes) == 1 else 'var'}"
    if options.bootstrap:
        shared += f"|bs:{options.bootstrap}|seed:{options.seed}"
    signatures = {}
    for name in _chosen_measures(options):
        if settings := MEASURES[name].settings:
            signatures[name] = f"{shared}|{settings}|fastsim:{fastsim.__version__}"
        elif model:
            scorer = coverage_model(model) if name == "coverage" else model
            signatures[name] = f"{shared}|{scorer.signature}"
    return signatures
