"""Gives each of the teacher's pairs its targets, and encodes them."""

import lzma
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recipes.default.batches import Arrays
from recipes.default.encode import encode_texts, signatures
from recipes.default.network import CONFLICTS
from recipes.default.sources import starting_vectors
from recipes.default.unknown_words import unknown_word_pairs
from recipes.default.word_list import vocabulary
from recipes.paths import cache_dir
from recipes.sts_data import TEST_YEARS

# The kinds of edit that each conflict detector learns to fire on.
KINDS_OF_CONFLICT = {
    "negation": ["negation_added", "negation_removed"],
    "number": ["number"],
    "antonym": ["antonym"],
    "role": ["roles", "reversed_passive", "direction"],
}
# These may hold any conflict, so they teach the detectors nothing.
MIXED_KINDS = ["rewording_harmful", "look_alike"]
UNKNOWN_WORD_SHARE = 0.03


def prepare(texts: list[str], columns: Arrays) -> Arrays:
    """Everything that distillation reads."""
    words = vocabulary()
    return {
        **columns,
        **encode_texts(words, texts),
        **starting_vectors(words),
        "word_signatures": signatures(words),
    }


def taught_pairs() -> tuple[list[str], Arrays]:
    """The texts, and the columns of their pairs."""
    packed = (cache_dir("teacher") / "texts.txt.xz").read_bytes()
    texts = lzma.decompress(packed).decode().split("\n")[:-1]
    taught = dict(np.load(cache_dir("teacher") / "pairs.npz"))
    by_rule = ~np.isnan(taught["rule_target"])
    columns = {
        "left": taught["left"],
        "right": taught["right"],
        "kind": taught["kind"],
        "dev": taught["dev"],
        "by_rule": by_rule,
        "conflict": np.zeros(len(by_rule), np.int8),
    }
    for year in TEST_YEARS:
        columns[f"score{year}"] = np.where(by_rule, taught["rule_target"], taught[f"score{year}"])
    kinds = [KINDS_OF_CONFLICT[name] for name in CONFLICTS]
    for number, names in [*enumerate(kinds, 1), (-1, MIXED_KINDS)]:
        columns["conflict"][np.isin(taught["kind_names"], names)[taught["kind"]]] = number
    _add_unknown_words(texts, columns)
    return texts, columns


def _add_unknown_words(texts: list[str], columns: dict[str, NDArray[Any]]) -> None:
    count = int(UNKNOWN_WORD_SHARE * len(columns["left"]))
    natural = np.flatnonzero(~columns["by_rule"] & ~columns["dev"])
    rows = np.random.default_rng(0).choice(natural, count)
    # The earlier year's labels, which both models may see.
    picked = (columns[name][rows] for name in ("left", "right", f"score{min(TEST_YEARS)}"))
    labelled = [(texts[i], texts[j], score) for i, j, score in zip(*picked, strict=True)]
    left, right, scores = zip(*unknown_word_pairs(labelled, count), strict=True)
    numbers = len(texts) + np.arange(count)
    texts += [*left, *right]
    added = {"left": numbers, "right": numbers + count, "kind": np.full(count, 255)}
    added |= {f"score{year}": np.array(scores) for year in TEST_YEARS}
    for name, column in columns.items():
        columns[name] = np.append(column, added.get(name, np.zeros(count)).astype(column.dtype))
