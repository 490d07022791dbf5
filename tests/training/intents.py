"""The examples of six intents, and pairs of them."""

import csv
from pathlib import Path

from recipes.routing import pairs_of

INTENTS = Path(__file__).parents[2] / "examples" / "intents.csv"


def read_intents():
    with INTENTS.open(newline="") as file:
        texts, classes = zip(*list(csv.reader(file))[1:], strict=True)
    return list(texts), list(classes)


def intent_pairs():
    return pairs_of(*read_intents())
