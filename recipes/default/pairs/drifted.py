"""Real rewordings with words dropped, added, moved and joined, labelled by the bundled model.

Real rewordings are few, and without more of them the edits by rule would teach that every
difference matters.
"""

import random
from collections.abc import Iterator, Sequence

import numpy as np

import fastsim
from recipes.default.pairs import texts
from recipes.default.pairs.labels import Label, Pair

COUNT = 260_000
FILLERS = "the a that of to in is and also very it , for".split()
# So much of a label's difference from the model's score is kept. More would be learnt by heart.
KEPT = 0.25


def drifted_pairs(
    gold: Sequence[Pair], taught: Sequence[Pair], rng: random.Random
) -> Iterator[Pair]:
    starts = _drawn(gold, COUNT // 2, rng) + _drawn([*taught, *_unlabelled()], COUNT // 2, rng)
    left, right = [pair.left for pair in starts], [pair.right for pair in starts]
    errors = np.float32([pair.label.score for pair in starts]) - fastsim.score(left, right)
    for at in rng.sample(range(len(starts)), len(starts) // 6):
        more = rng.choice(starts)
        left[at] += f" {more.left}"
        right[at] += f" {rng.choice([more.right, more.right, more.left, ''])}"
    right = [_drifted(b, a, rng) for a, b in zip(left, right, strict=True)]
    left = [_drifted(a, b, rng) for a, b in zip(left, right, strict=True)]
    scores = (fastsim.score(left, right) + KEPT * errors).clip(0, 5).tolist()
    for a, b, score in zip(left, right, scores, strict=True):
        yield Pair(a, b, "drifted", Label(score))


def _unlabelled() -> Iterator[Pair]:
    inferences = texts.rows("english/snli-train.tsv.gz")
    sides = [
        tuple(map(texts.detokenised, row[1:])) for row in inferences if row[0] != "contradiction"
    ]
    sides = [
        pair for pair in sides + texts.shared_translations() if all(map(texts.is_allowed, pair))
    ]
    for pair, score in zip(sides, fastsim.score(*zip(*sides, strict=True)).tolist(), strict=True):
        yield Pair(*pair, "", Label(score))


def _drawn(pairs: Sequence[Pair], count: int, rng: random.Random) -> list[Pair]:
    """Mostly long and alike. Pairs that differ in a word or two are left to the rules."""
    reworded = [pair for pair in pairs if _share_of_words(pair) < 0.8]
    weights = [len(pair.left) ** 0.5 * (0.5 + pair.label.score) ** 1.5 for pair in reworded]
    return rng.choices(reworded, weights, k=count)


def _share_of_words(pair: Pair) -> float:
    left, right = (set(text.lower().split()) for text in pair[:2])
    return len(left & right) / max(len(left), len(right))


def _drifted(text: str, other: str, rng: random.Random) -> str:
    words, others = text.split(), other.split()
    for _ in range(rng.randint(0, 1 + len(words) // 7)):
        at, size, choice = rng.randrange(len(words)), rng.choice([1, 1, 2, 3]), rng.random()
        if choice < 0.35 and len(words) > size + 1:
            del words[at : at + size]
        elif choice < 0.8:
            start = min(int(at / len(words) * len(others)), len(others) - 1)
            words[at : at + rng.randint(0, size)] = others[start : start + size]
        elif choice < 0.88:
            words.insert(at + size, words.pop(at))
        else:
            words.insert(at, rng.choice(FILLERS))
    return " ".join(words)
