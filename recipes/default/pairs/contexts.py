"""Pairs made from other pairs: cut down to what differs, or set in a paragraph."""

import os
import random
from collections.abc import Sequence

import numpy as np

from recipes.default.pairs.labels import NO_CONFLICT, UNKNOWN, Label, Pair

MOST_WORDS = 200


def cropped(pair: Pair, rng: random.Random) -> Pair:
    """Only the words that differ, and up to two on either side."""
    left, right = pair.left.split(), pair.right.split()
    start = len(os.path.commonprefix([left, right]))
    end = len(os.path.commonprefix([left[start:][::-1], right[start:][::-1]]))
    start, end = (max(shared - rng.choice([0, 0, 1, 1, 2]), 0) for shared in (start, end))
    sides = [" ".join(words[start : len(words) - end]) for words in (left, right)]
    label = pair.label
    if label.high < 4:
        label = label._replace(score=label.score - 0.5)
    return Pair(*sides, pair.kind + "/cropped", label) if all(sides) else pair


def in_shared_text(pair: Pair, paragraph: str, rng: random.Random) -> Pair:
    """What the two texts share may lift a low score a little, but never to 4."""
    room = MOST_WORDS - max(len(pair.left.split()), len(pair.right.split()))
    words = paragraph.split()[: rng.choice([room, room, rng.randint(8, max(room, 8))])]
    stops = [at + 1 for at, word in enumerate(words) if word[-1] in ".?!"]
    cut = rng.choice([0, len(words), len(words), *stops[:4], *stops[-2:]])
    left, right = (" ".join([*words[:cut], text, *words[cut:]]) for text in pair[:2])
    score, low, high, conflict = pair.label
    if high < 4:
        label = Label(min(score + 0.3, 3.3), high=high, conflict=conflict)
    elif score < 3.2:
        label = Label(2.3 + score / 4, high=3.6)
    else:
        label = Label(score + (5 - score) * (score - 3.2) / 4, low, conflict=conflict)
    return Pair(left, right, pair.kind + "/shared", label)


def rewrite(rewordings: Sequence[Pair], rng: random.Random) -> list[Pair]:
    """The sentences of a paragraph and of its faithful rewrite."""
    verbatim, parts = rng.choice([0, 0, 0.3, 0.7]), []
    size = rng.choice([30, 60, 100, 150, MOST_WORDS - 40])
    while sum(len(part.left.split()) for part in parts) < size:
        pair = rng.choice(rewordings)
        parts.append(Pair(pair.left, pair.left, "", Label(5)) if rng.random() < verbatim else pair)
    return parts


def joined(parts: list[Pair], odd: Pair | None, rng: random.Random) -> Pair:
    """A paragraph of `parts`, and of one `odd` sentence that differs in meaning."""
    mean = float(np.mean([part.label.score for part in parts]))
    label = Label(min(mean, 4.8), low=min(mean - 0.3, 4.2), conflict=NO_CONFLICT)
    if odd:
        parts.insert(rng.randint(0, len(parts)), odd)
        is_fact = odd.label.conflict >= 0
        label = Label(3.2, high=3.7, conflict=odd.label.conflict) if is_fact else Label(3.6)
    lefts, rights = ([_ended(part[side]) for part in parts] for side in (0, 1))
    if rng.random() < 0.15:
        rng.shuffle(rights)
        label = label._replace(conflict=UNKNOWN)
    return Pair(" ".join(lefts), " ".join(rights), "rewrite" + "_changed" * bool(odd), label)


def loosely_joined(pairs: Sequence[Pair]) -> Pair:
    """Paragraphs whose sentences are alike to any degree."""
    sizes = [len(pair.left) + len(pair.right) for pair in pairs]
    scores = [pair.label.score for pair in pairs]
    score = 0.85 * np.average(scores, weights=sizes) + 0.15 * min(scores)
    sides = (" ".join(_ended(pair[side]) for pair in pairs) for side in (0, 1))
    return Pair(*sides, "paragraph", Label(float(score)))


def _ended(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:] + "." * sentence[-1].isalnum()
