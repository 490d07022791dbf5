"""The comparison as a document for JSON, and that document as text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from fastsim._engine.metric_runs import Counts
from fastsim.cli.comparison.figures import Figure
from fastsim.cli.comparison.inputs import Corpus
from fastsim.cli.comparison.measures import MEASURES
from fastsim.cli.evaluation.bootstrap import CONFIDENCE
from fastsim.cli.evaluation.output import aligned, shortened

Document = dict[str, Any]

_INTERVAL = f"{CONFIDENCE:.0%} interval"
# The key, heading and format of each column of figures.
_COLUMNS = (
    ("value", "value", ".4f"),
    ("interval", _INTERVAL, ".4f"),
    ("difference", "difference", "+.4f"),
    ("difference_interval", _INTERVAL, "+.4f"),
    ("p", "p", ".3f"),
)


def as_document(
    corpus: Corpus,
    counts: Mapping[str, Counts],
    figures: Mapping[str, list[Figure]],
    signatures: Mapping[str, str],
    differences: int,
) -> Document:
    first_measure = next(iter(counts))
    row_values = MEASURES[first_measure].value(counts[first_measure])
    return {
        "rows": len(corpus.references),
        "signatures": dict(signatures),
        "systems": [
            {
                "name": system.name,
                "blank": system.outputs.count(""),
                "metrics": {
                    name: {key: value for key, value in vars(own[at]).items() if value is not None}
                    for name, own in figures.items()
                },
                "differences": _differences(corpus, row_values, at, differences),
            }
            for at, system in enumerate(corpus.systems)
        ],
    }


def _differences(corpus: Corpus, values: Counts, at: int, count: int) -> list[Document]:
    """The rows where a system is furthest from the first one, on either side."""
    baseline, system = corpus.systems[0], corpus.systems[at]
    gaps = np.abs(values[at] - values[0])
    return [
        {
            "place": system.table.rows.place(corpus.positions[row]),
            "references": corpus.references[row],
            "baseline_output": baseline.outputs[row],
            "baseline_value": float(values[0, row]),
            "output": system.outputs[row],
            "value": float(values[at, row]),
        }
        for row in np.argsort(-gaps, kind="stable")[:count]
        if gaps[row]
    ]


def as_lines(document: Document) -> Iterator[str]:
    systems, signatures = document["systems"], document["signatures"]
    baseline, first_measure = systems[0]["name"], next(iter(signatures))
    columns = [column for column in _COLUMNS if column[0] in systems[-1]["metrics"][first_measure]]
    rows = [["metric", "system", *(heading for _, heading, _ in columns)]]
    for name in signatures:
        for system in systems:
            cells = (_cell(system["metrics"][name].get(key), form) for key, _, form in columns)
            rows.append([name, system["name"], *cells])
    yield from aligned(rows, labels=2)
    blanks = ", ".join(f"{system['name']} {system['blank']:,}" for system in systems)
    yield from ("", f"Rows: {document['rows']:,}. Blank outputs, which earn nothing: {blanks}.")
    if len(systems) > 1:
        yield f"Differences are from {baseline}." + " For ter, lower is better." * (
            "ter" in signatures
        )
    yield from ("", "Signatures:", *aligned([["", *item] for item in signatures.items()], 3))
    for system in systems:
        if system["differences"]:
            yield from (
                "",
                f"Where {system['name']} and {baseline} differ most in {first_measure}:",
            )
        for row in system["differences"]:
            yield from _difference_lines(row, baseline, system["name"])


def _cell(figure: float | tuple[float, float] | None, form: str) -> str:
    if isinstance(figure, tuple):
        return f"[{figure[0]:{form}}, {figure[1]:{form}}]"
    return "" if figure is None else f"{figure:{form}}"


def _difference_lines(row: Document, baseline: str, name: str) -> list[str]:
    texts = [
        ("reference", "", " | ".join(row["references"])),
        (baseline, f"{row['baseline_value']:.4f}", row["baseline_output"]),
        (name, f"{row['value']:.4f}", row["output"]),
    ]
    cells = [["  ", who, value, shortened(text) or "(blank)"] for who, value, text in texts]
    return [f"  {shortened(row['place'])}", *aligned(cells, labels=4)]
