"""The shipped `default` beside all-MiniLM-L6-v2, on sets whose labels it was not trained on."""

import numpy as np

import fastsim
from recipes.accurate import encoder_inputs
from recipes.default.prepare import taught_pairs
from recipes.sick_adaptation import read_sick
from recipes.sts_data import NOISY, RESEARCH_ONLY, Subset, load_year


def other_sets() -> list[Subset]:
    pairs, relatedness, _ = read_sick("SICK_test_annotated.txt")
    unused = [
        subset
        for year in (2012, 2013)
        for subset in load_year(year)
        if subset.folder == str(year) and subset.name in RESEARCH_ONLY + NOISY
    ]
    return [Subset("sick", "SICK", *pairs.T.tolist(), relatedness), *unused]


def held_out_by_length() -> list[Subset]:
    """The teacher's pairs that share no text with those trained on, less the edits by rule."""
    texts, columns = taught_pairs()
    rows = np.flatnonzero(columns["dev"] & ~columns["by_rule"])
    left, right = ([texts[i] for i in columns[side][rows]] for side in ("left", "right"))
    words = np.array([len(f"{a} {b}".split()) / 2 for a, b in zip(left, right, strict=True)])
    subsets = []
    for least, most in ((1, 5), (5, 30), (30, 120)):
        chosen = np.flatnonzero((words >= least) & (words < most))[:1000]
        sides = ([side[i] for i in chosen] for side in (left, right))
        gold = columns["score2016"][rows[chosen]].astype(float)
        subsets.append(Subset("teacher", f"{least}-{most} words", *sides, gold))
    return subsets


if __name__ == "__main__":
    print(f"{'Pearson':20} pairs default  MiniLM")
    for subset in other_sets() + held_out_by_length():
        both = fastsim.score(subset.left, subset.right), encoder_inputs(subset)[0]
        ours, peer = np.corrcoef([subset.gold, *both])[0, 1:]
        print(f"{subset.name:20}{len(subset.gold):6}{ours:8.3f}{peer:8.3f}", flush=True)
