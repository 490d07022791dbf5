"""Requests that are worded alike and ask for different things."""

import random
from collections.abc import Iterator

import numpy as np

import fastsim
from recipes.default.pairs import texts
from recipes.default.pairs.labels import Label, Pair

NEIGHBOURS = 3
OTHER_QUESTION = Label(3.0, high=3.8)
OPENINGS = [
    "how do i",
    "why do i",
    "when do i",
    "where do i",
    "how often do i",
    "how long does it take to",
    "how much does it cost to",
    "do i have to",
    "why can't i",
    "what happens if i",
]


def intent_pairs(rng: random.Random) -> Iterator[Pair]:
    rows = [row for row in texts.rows("text/clinc150.tsv") if row[0] != "oos"]
    intents, requests = map(
        np.array, zip(*(r for r in rows if texts.is_allowed(r[1])), strict=True)
    )
    vectors = fastsim.embed(requests)
    for intent in np.unique(intents):
        own, others = requests[intents == intent], requests[intents != intent]
        cosines = vectors[intents == intent] @ vectors[intents != intent].T
        for text, row in zip(own.tolist(), cosines, strict=True):
            near = [at for at in np.argpartition(-row, NEIGHBOURS)[:NEIGHBOURS] if row[at] > 0.65]
            yield from (Pair(text, str(others[at]), "intent", OTHER_QUESTION) for at in near)
    for text in requests.tolist():
        _, found, action = text.replace(" can i ", " do i ").partition("how do i ")
        for _ in range(4 * bool(found)):
            sides = (f"{opening} {action}" for opening in rng.sample(OPENINGS, 2))
            yield Pair(*sides, "question", OTHER_QUESTION)
