"""Turns the teachers' raw outputs into labels, drops what leaks, and writes the final files."""

import lzma
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recipes.paths import cache_dir
from recipes.sts_data import TEST_YEARS, LeakFilter
from recipes.teacher.blend import Blend
from recipes.teacher.contrasts import HARMFUL, HARMLESS
from recipes.teacher.files import read_lines, work

TARGETS = {name: kind.target for name, kind in (HARMFUL | HARMLESS).items()}
TARGETS |= {"two_harmless": 4.5, "rewording_harmful": 2.1, "noise": 4.9, "gibberish": 0.0}


def rule_targets(
    kinds: NDArray[np.str_], entailment: NDArray[Any], score: NDArray[Any]
) -> NDArray[Any]:
    """A rule's target stands only where the untuned entailment model agrees with the rule."""
    names, index = np.unique(kinds, return_inverse=True)
    targets = np.array([TARGETS.get(name, np.nan) for name in names])[index]
    weaker, stronger = entailment.min(1), entailment.max(1)
    is_harmful = np.isin(kinds, [*HARMFUL, "rewording_harmful"])
    # An added word is not entailed, so one direction is enough for these.
    one_way = np.isin(
        kinds, ["insertion", "courtesy", "deletion", "two_harmless", "negated_antonym"]
    )
    doubted = np.where(is_harmful, stronger > 0.5, np.where(one_way, stronger, weaker) < 0.5)
    # A loose rewording may be further off than the edit alone makes it.
    targets = np.where(kinds == "rewording_harmful", np.minimum(targets, score), targets)
    return np.where(doubted, np.nan, targets)


def assemble() -> None:
    texts, pairs = read_lines("texts.txt"), dict(np.load(work("unlabelled.npz")))
    names = {key: pairs.pop(key) for key in ("kind_names", "genre_names")}
    for year in TEST_YEARS:
        score = Blend.fit(year)(np.load(work(f"cross{year}.npy")), pairs["cosine"])
        pairs[f"score{year}"] = score.astype(np.float16)
    kinds = names["kind_names"][pairs["kind"]]
    targets = rule_targets(kinds, np.load(work("entailment.npy")), pairs["score2015"])
    pairs["rule_target"] = targets.astype(np.float16)
    pairs["minilm"] = np.load(work("minilm.npy"))
    pairs["dev"] = dev = ~np.isnan(pairs["minilm"])

    sides = np.stack([pairs["left"], pairs["right"]])
    leaks = LeakFilter()
    allowed = np.array([leaks.allows(text) for text in texts])
    in_dev = np.zeros(len(texts), bool)
    in_dev[sides[:, dev]] = True
    kept = allowed[sides].all(0) & (dev | ~in_dev[sides].any(0))
    used, renumbered = np.unique(sides[:, kept], return_inverse=True)
    pairs = {key: column[kept] for key, column in pairs.items()}
    pairs["left"], pairs["right"] = renumbered.reshape(2, -1).astype(np.int32)

    folder = cache_dir("teacher")
    with lzma.open(folder / "texts.txt.xz", "wt", encoding="utf-8", preset=1) as file:
        file.write("".join(texts[number] + "\n" for number in used))
    np.savez(folder / "pairs.npz", **pairs, **names)
    print(f"{kept.sum():,} pairs of {len(used):,} texts; {(~allowed).sum():,} texts leaked")
