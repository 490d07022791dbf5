"""What training learns from: labelled pairs of texts, and the texts' classes where known."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ids = NDArray[np.int64]

NO_CLASS = -1
_FOLDS = 4
_SIZEABLE = 4


@dataclass(frozen=True)
class Examples:
    """Pair k is `texts[left[k]]` and `texts[right[k]]`, and should score `target[k]`."""

    texts: list[str]
    left: Ids
    right: Ids
    target: Floats
    weights: Floats | None
    #: Each text's class, or NO_CLASS.
    classes: Ids

    def __len__(self) -> int:
        return len(self.target)

    def sides(self) -> tuple[list[str], list[str]]:
        return [self.texts[i] for i in self.left], [self.texts[j] for j in self.right]

    def take(self, pairs: NDArray[Any]) -> "Examples":
        weights = None if self.weights is None else self.weights[pairs]
        chosen = {name: getattr(self, name)[pairs] for name in ("left", "right", "target")}
        return replace(self, weights=weights, **chosen)

    def has_classes(self) -> bool:
        """Whether most texts lie in a few classes, and not just in pairs."""
        sizes = np.bincount(self.classes[self.classes != NO_CLASS])
        return (sizes >= 3).sum() >= 2 and sizes[sizes >= 3].sum() >= len(self.texts) / 2

    def folds(self, seed: int | None) -> Iterator["Fold"]:
        """Each pair is held out once, with one of its texts, which training then never sees."""
        side = max(self.left, self.right, key=lambda texts: len(np.unique(texts)))
        texts = np.random.default_rng(seed).permutation(np.unique(side))
        texts = texts[np.argsort(self.classes[texts], kind="stable")]  # spreads each class evenly
        for fold in range(min(_FOLDS, len(texts))):
            is_held = np.zeros(len(self.texts), bool)
            is_held[texts[fold::_FOLDS]] = True
            kept = np.flatnonzero(~is_held[self.left] & ~is_held[self.right])
            training = replace(self.take(kept), classes=np.where(is_held, NO_CLASS, self.classes))
            yield Fold(training, kept, self.take(is_held[side]), is_held)


@dataclass(frozen=True)
class Fold:
    training: Examples
    #: The positions of the training pairs among all.
    kept: Ids
    held_out: Examples
    is_held_text: NDArray[np.bool_]


def members_of(classes: Ids) -> list[Ids]:
    """The texts of each class that has any."""
    texts = np.flatnonzero(classes != NO_CLASS)
    texts = texts[np.argsort(classes[texts], kind="stable")]
    return np.split(texts, np.flatnonzero(np.diff(classes[texts])) + 1)


def numbered(values: Sequence[Any]) -> tuple[list[Any], Ids]:
    """The distinct values in order of appearance, and each value's place among them."""
    places: dict[Any, int] = {}
    ids = np.array([places.setdefault(value, len(places)) for value in values], np.int64)
    return list(places), ids


def from_pairs(
    left: Sequence[str],
    right: Sequence[str],
    target: Floats,
    weights: Floats | None,
    likeness: Callable[[Examples], Floats],
) -> Examples:
    """Labels of only two values say which texts belong together, and so give classes.

    `likeness` scores pairs without their labels.
    """
    texts, ids = numbered([*left, *right])
    first, second = ids.reshape(2, -1)
    examples = Examples(texts, first, second, target, weights, np.full(len(texts), NO_CLASS))
    counted = examples if weights is None else examples.take(weights > 0)
    if len(np.unique(counted.target)) != 2:
        return examples
    likest_first = counted.take(np.argsort(-likeness(counted), kind="stable"))
    return replace(examples, classes=_joined_by_matches(likest_first))


def _joined_by_matches(examples: Examples) -> Ids:
    """Joins the texts of each matching pair in turn.

    A few wrong labels would chain all the classes into one. So a join is refused if it would put
    a pair that doesn't match in one class, and it takes two matches to join two sizeable groups.
    """
    pairs = np.column_stack([examples.left, examples.right])
    matches = examples.target == examples.target.max()
    classes = list(range(len(examples.texts)))
    members = [[text] for text in classes]
    strangers: list[set[int]] = [set() for _ in classes]
    for a, b in pairs[~matches].tolist():
        strangers[a].add(b)
        strangers[b].add(a)
    unjoined: list[list[int]] = [[] for _ in classes]  # the far ends of matches that joined nothing
    for a, b in pairs[matches].tolist():
        small, large = sorted((classes[a], classes[b]), key=lambda k: len(members[k]))
        if small == large or not strangers[large].isdisjoint(members[small]):
            continue
        is_second_match = any(classes[text] == large for text in unjoined[small])
        if len(members[small]) >= _SIZEABLE and not is_second_match:
            unjoined[classes[a]].append(b)
            unjoined[classes[b]].append(a)
            continue
        for text in members[small]:
            classes[text] = large
        members[large] += members[small]
        strangers[large] |= strangers[small]
        unjoined[large] += unjoined[small]
    return np.array([k if len(members[k]) > 1 else NO_CLASS for k in classes], np.int64)


def from_classes(texts: Sequence[str], labels: Sequence[Any], seed: int | None) -> Examples:
    """Pairs each text with one of its own class, to score 5, and one of another, to score 0.

    A repeated text counts once, in the class that it has most often.
    """
    distinct, text_ids = numbered(texts)
    names, label_ids = numbered(labels)
    votes, counts = np.unique(np.column_stack([text_ids, label_ids]), axis=0, return_counts=True)
    votes = votes[np.argsort(-counts, kind="stable")]
    classes = votes[np.unique(votes[:, 0], return_index=True)[1], 1]
    sizes = np.bincount(classes, minlength=1)
    if (sizes >= 2).sum() < 2:
        raise ValueError(
            "training needs at least 2 classes of 2 or more different texts; "
            f"got {len(names)} classes, {(sizes >= 2).sum()} of that size"
        )
    random = np.random.default_rng(seed)
    left = np.argsort(classes, kind="stable")
    size, start = sizes[classes[left]], (np.cumsum(sizes) - sizes)[classes[left]]
    offset = np.arange(len(left)) - start + random.integers(1, np.maximum(size, 2))
    alike = left[start + offset % size]
    unlike = left[(start + random.integers(size, len(left))) % len(left)]
    sides = np.tile(left, 2), np.append(alike, unlike)
    examples = Examples(distinct, *sides, np.repeat([5.0, 0.0], len(left)), None, classes)
    return examples.take(examples.left != examples.right)
