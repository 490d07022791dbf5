"""Splits what a pair loses from 5 among the words that differ, by scoring it with some undone."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsim._explain.links import Alignment
from fastsim._explain.records import Conflict, Link, Word

Score = Callable[[list[str], list[str]], NDArray[np.float32]]

_ORDERS = 6  # and their reverses
_MOST_PARTS = 16
_LONGEST_SHOWN = 24  # characters of a word


class _Change(NamedTuple):
    left: Word | None
    right: Word | None

    @property
    def label(self) -> str:
        shown = " / ".join(word.text[:_LONGEST_SHOWN] for word in self if word)
        return shown if all(self) else f"only {'left' if self.left else 'right'}: {shown}"


def word_losses(score: Score, found: Alignment, conflicts: list[Conflict]) -> dict[str, float]:
    """Sampled Shapley values, which add up to the pair's score.

    In each of some orders, the changes are made one by one, and each is charged with the fall that
    it causes. What is lost before the first is put down to the order and form of the words.
    """
    changes = sorted(_changes(found, conflicts), key=lambda c: -sum(w.weight for w in c if w))
    parts = [(change.label, [change]) for change in changes[:_MOST_PARTS]]
    if rest := changes[_MOST_PARTS:]:
        parts.append(("other words", rest))
    random = np.random.default_rng(0)
    orders = [random.permutation(len(parts)).tolist() for _ in range(_ORDERS)]
    orders += [order[::-1] for order in orders]
    paths = [[frozenset(order[made:]) for made in range(len(parts) + 1)] for order in orders]
    undone = list(dict.fromkeys(itertools.chain(*paths)))
    listed = [[change for part in own for change in parts[part][1]] for own in undone]
    scores = dict(zip(undone, _scores_without(score, found.texts, listed), strict=True))

    losses = defaultdict(float, {"baseline": 5.0, "word order and form": scores[undone[0]] - 5})
    for order, path in zip(orders, paths, strict=True):
        for part, (before, after) in zip(order, itertools.pairwise(path), strict=True):
            losses[parts[part][0]] += (scores[after] - scores[before]) / len(orders)
    return dict(losses)


def _changes(found: Alignment, conflicts: list[Conflict]) -> Iterator[_Change]:
    """Each word that has no equal, with the word that stands in its place if there is one."""
    free: list[dict[Word | None, None]] = [
        dict.fromkeys(found.side(is_left)) for is_left in (True, False)
    ]
    mutual = [
        link for (i, j), link in found.links.items() if found.is_mutual(i) and found.is_mutual(j)
    ]
    equal = [link for link in mutual if link.source.startswith(("same", "your"))]
    pairs: list[Link | Conflict | _Change] = [*equal, *conflicts, *mutual, *_replacements(found)]
    for rank, pair in enumerate(pairs):
        if pair.left in free[0] and pair.right in free[1]:
            del free[0][pair.left], free[1][pair.right]
            if rank >= len(equal):
                yield _Change(pair.left, pair.right)
    yield from (_Change(word, None) for word in free[0])
    yield from (_Change(None, word) for word in free[1])


def _replacements(found: Alignment) -> Iterator[_Change]:
    """Two words, however unlike, whose neighbours on both sides are linked or are the edges."""
    size, last = sum(found.is_left), len(found.words) - 1
    for i in range(size):
        j = found.partners[i - 1] + 1 if i else size
        if j > last or (i and (i - 1, j - 1) not in found.links):
            continue
        if (i + 1, j) == (size, last) or (i + 1, j + 1) in found.links:
            yield _Change(found.words[i], found.words[j])


def _scores_without(
    score: Score, texts: tuple[str, str], undone: list[list[_Change]]
) -> list[float]:
    """Two words are made one by taking the left, the right or neither, whichever scores best.

    So the result is the same with the texts swapped, and no text gets words of another language.
    """
    pairs = [
        [_rewritten(text, side, changes, kept) for side, text in enumerate(texts)]
        for changes in undone
        for kept in (0, 1, None)
    ]
    scores = np.nan_to_num(score([left for left, _ in pairs], [right for _, right in pairs]))
    scores[[not (left.strip() or right.strip()) for left, right in pairs]] = 5
    return scores.reshape(-1, 3).max(axis=1).tolist()


def _rewritten(text: str, side: int, changes: list[_Change], kept: int | None) -> str:
    edits = [
        (word.start, word.end, stays.text if all(change) and stays else "")
        for change in changes
        if (word := change[side])
        for stays in [None if kept is None else change[kept]]
    ]
    pieces, copied = [], 0
    for start, end, new in sorted(edits):
        before = text[copied:start]
        pieces += [before if new or text[end : end + 1].isalnum() else before.rstrip(" "), new]
        copied = max(copied, end)
    return "".join(pieces) + text[copied:]
