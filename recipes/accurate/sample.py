"""The pairs that the cascade is fitted to, with all the evidence on each."""

from pathlib import Path

import numpy as np

import fastsim
from fastsim._engine.pipeline import Pipeline
from fastsim._engine.texts import as_batch
from fastsim._scoring.accurate.cascade import Floats
from fastsim._scoring.accurate.findings import Finder
from fastsim._scoring.accurate.memory import Memory
from fastsim._scoring.accurate.transformers import OPINION
from recipes.accurate.opinions import COMMITTED, KeptTransformers, pair_hash
from recipes.matcher.labels import Pair
from recipes.matcher.mixture import held_out_pairs

MOST_CHARACTERS = 240

Table = dict[str, Floats]


def evidence(matcher: Path, more: int = 0) -> Table:
    """On the held-out pairs that have a committed opinion, and on `more` of each source.

    It also has each pair's `source`, `gold` score, `is_same` and `core_cosine`.
    """
    transformers = KeptTransformers(COMMITTED)
    drawn = [
        (source, pair)
        for source, pairs in held_out_pairs().items()
        for pair in _drawn(pairs, transformers, more)
        if transformers.can_read(pair.left, pair.right)
    ]
    sources, pairs = zip(*drawn, strict=True)
    left, right, gold, is_same = (list(column) for column in list(zip(*pairs, strict=True))[:4])
    default = fastsim.load()
    pipeline = Pipeline(default._pipeline.groups, resources={"matcher": matcher})
    finder = Finder(fastsim.Model(pipeline, default._regressor, {}, default._rules))
    sides = as_batch(left), as_batch(right)
    return {
        "source": np.array(sources),
        "gold": np.array(gold),
        "is_same": np.array(is_same, float),
        "core_cosine": finder.cosines(*sides),
        **finder.answers(*sides, 1),
        **finder.wording(*sides),
        **dict(zip(OPINION, transformers.opinions(left, right, 1, Memory(0)).T, strict=True)),
    }


def rows(table: Table, chosen: Floats) -> Table:
    return {name: column[chosen] for name, column in table.items()}


def _drawn(pairs: list[Pair], transformers: KeptTransformers, more: int) -> list[Pair]:
    short = {pair_hash(*p[:2]): p for p in pairs if len(p.left + p.right) <= MOST_CHARACTERS}
    kept, new = short.keys() & transformers.known.keys(), short.keys() - transformers.known.keys()
    return [short[name] for name in sorted(kept) + sorted(new)[:more]]
