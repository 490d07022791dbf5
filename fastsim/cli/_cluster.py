"""Write the rows of FILE with the cluster of each text, by k-means on the vectors of `embed`.

Cluster 1 is the largest. Clusters go by topic: the vectors are blind to negation and word order.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fastsim._search.clusters import find_clusters
from fastsim.cli._corpus import numbers_from_one, shortened, start_run, texts_at
from fastsim.cli._files import Files
from fastsim.cli._flags import ModelFlags, OutputFlags, TextInputFlags, at_least, output_flag
from fastsim.cli._input_texts import InputTexts
from fastsim.cli._messages import UsageError, counted
from fastsim.cli._options import flag
from fastsim.cli._scoring import load_model

SHOWN_CLUSTERS = 20


@dataclass(frozen=True, kw_only=True)
class Options(OutputFlags, TextInputFlags, ModelFlags):
    count: int = flag(
        "-k", "--count", required=True, type=at_least(1), metavar="N", help="how many clusters"
    )
    name: str = output_flag(
        "--cluster-column",
        default="cluster",
        metavar="NAME",
        help="default: cluster; NAME_typical marks each cluster's most typical row",
    )


def run(options: Options) -> None:
    run = start_run(options, load_model(options, options.model))
    names = options.name, f"{options.name}_typical"
    with Files(options) as files:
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
