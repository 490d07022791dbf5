"""All the training pairs, by source. Each source is made once, and kept in the cache."""

import functools
import random
from collections.abc import Callable, Iterable

from fastsim import Model
from recipes.default.pairs import by_rule, ordinary
from recipes.default.pairs.drifted import drifted_pairs
from recipes.default.pairs.intents import intent_pairs
from recipes.default.pairs.labels import Pair
from recipes.default.pairs.substitutes import substitution_tables
from recipes.paths import cache_dir, made_once


def cached(name: str, make: Callable[[random.Random], Iterable[Pair]]) -> list[Pair]:
    path = cache_dir("default", "pairs") / f"{name}.pickle"
    return made_once(path, lambda: list(make(random.Random(name))))


def training_pairs(start: Model) -> dict[str, list[Pair]]:
    """`start` gives the word lists that the edits by rule draw on."""
    arrays, tables = (
        start._pipeline.resources["aligner"].arrays,
        functools.cache(substitution_tables),
    )
    gold = cached("gold", lambda _: ordinary.gold_pairs())
    taught = cached("taught", ordinary.taught_pairs)
    real = gold + taught
    contrasts = cached("contrasts", lambda rng: by_rule.contrast_pairs(real, tables(), rng))
    words = cached("words", lambda rng: by_rule.word_pairs(arrays, tables(), rng))
    return {
        "gold": gold,
        "taught": taught,
        "drifted": cached("drifted", lambda rng: drifted_pairs(gold, taught, rng)),
        "paws": cached("paws", lambda _: ordinary.paws_pairs()),
        "mild": cached("mild", lambda rng: by_rule.mildly_edited_pairs(arrays, tables(), rng)),
        "intents": cached("intents", intent_pairs),
        "structures": cached("structures", lambda rng: by_rule.restructured_pairs(arrays, rng)),
        "contrasts": contrasts,
        "words": words,
        "varied": cached("varied", lambda rng: by_rule.varied_pairs(real, contrasts, words, rng)),
    }
