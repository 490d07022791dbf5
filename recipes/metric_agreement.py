"""Prints how our columns agree with the values that SAARSHEFF's authors published.

python -m recipes.metric_agreement [whole-table.fsr]

saarsheff/features-2016.tsv is their `asiya_ng`, `meteor` and `beer_reval` files, joined by row,
under a header of Domain, Sent1, Sent2 and our columns' names. Their tokeniser escaped quotes, so
only pairs of letters and plain punctuation are compared.
"""

import re
import sys
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsim.features import SaarsheffFeatures
from fastsim.metrics import meteor
from recipes.paths import data_lines

# The authors' tokeniser escaped quotes, so only texts without them can be compared.
PLAIN = re.compile(r"[A-Za-z]+(?:,? [A-Za-z]+)*[.?!]?")


class Published(NamedTuple):
    left: list[str]
    right: list[str]
    columns: dict[str, NDArray[np.float64]]


def authors_plain_pairs() -> Published:
    header, *rows = (line.split("\t") for line in data_lines("saarsheff/features-2016.tsv"))
    plain = [row for row in rows if PLAIN.fullmatch(row[1]) and PLAIN.fullmatch(row[2])]
    _, left, right, *columns = zip(*plain, strict=True)
    values = {name: np.array(c, float) for name, c in zip(header[3:], columns, strict=True)}
    return Published(list(left), list(right), values)


def main(resource: str | None = None) -> None:
    left, right, theirs = authors_plain_pairs()
    features = SaarsheffFeatures(shallow=False, entities=False, resources=resource)
    rows = features.transform(list(zip(left, right, strict=True)))
    ours = dict(zip(features.get_feature_names_out(), rows.T, strict=True))
    ours["METEOR-all"] = meteor(left, right, resource=resource)
    print(f"{len(left):,} plain pairs")
    for name, values in ours.items():
        tolerance = 1e-6 if name.startswith("NGRAM") else 1e-4
        equal = np.mean(abs(values - theirs[name]) <= tolerance)
        r = np.corrcoef(values, theirs[name])[0, 1]
        print(f"{name:22} equal to {tolerance:.0e}: {equal:7.2%}   Pearson: {r:.5f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
