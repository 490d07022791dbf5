"""Write the rows of FILE with the cluster of each text, by k-means on the vectors of `embed`.

Cluster 1 is the largest. Clusters go by topic: the vectors are blind to negation and word order.
"""

from __future__ import annotations

import argparse

import numpy as np

from fastsim._search.clusters import find_clusters
from fastsim.cli._corpus import numbers_from_one, shortened, start_run, texts_at
from fastsim.cli._files import Files
from fastsim.cli._flags import (
    add_model_flags,
    add_output_flags,
    add_run_flags,
    add_text_flags,
    at_least,
    text_options,
)
from fastsim.cli._input_texts import InputTexts
from fastsim.cli._messages import UsageError, counted
from fastsim.cli._parser import Options
from fastsim.cli._scoring import load_model

SHOWN_CLUSTERS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_flags(parser)
    add_run_flags(parser)
    add_text_flags(parser)
    output = add_output_flags(parser)
    parser.add_argument(
        "-k", dest="count", required=True, type=at_least(1), metavar="N", help="how many clusters"
    )
    output.add_argument(
        "--cluster-column",
        dest="name",
        default="cluster",
        metavar="NAME",
        help="default: cluster; NAME_typical marks each cluster's most typical row",
    )


def run(options: Options) -> None:
    run = start_run(options, load_model(options, options.model))
    names = options.name, f"{options.name}_typical"
    with Files(options, text_options(options, may_guess_encoding=True)) as files:
        file = InputTexts(files, run, "batches")
        for name in set(names) & set(map(str.strip, file.reader.names)):
            raise UsageError(f"there is a column {name!r} already; see --cluster-column")
        writer = files.open_output(options, file.reader)
        rows = file.read().rows.scorable()
        labels, typical = find_clusters(rows, options.count, run.workers)
        for batch, at in file.batches():
            added = numbers_from_one(labels[at]), np.isin(at, typical)
            writer.write(batch, dict(zip(names, added, strict=True)))
    options.report(f"made {counted(options.count, 'cluster')} of {counted(len(rows.rows), 'text')}")
    sizes, texts = np.bincount(labels[labels >= 0]), texts_at(rows, typical[:SHOWN_CLUSTERS])
    for label, text in enumerate(texts.to_pylist()):
        options.report(f"{label + 1}, {counted(int(sizes[label]), 'row')}: {shortened(text)}")
