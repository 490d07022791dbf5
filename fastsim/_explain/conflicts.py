"""Names what two texts disagree on. The matcher says only whether they do, so the kinds come from
its links, the values, and the guards of `same`."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from fastsim._explain.links import Alignment
from fastsim._explain.records import Conflict, Difference, Word

#: In the order of TracedUnit::Clash in csrc/explain/inspector.hpp.
CLASHES = ("", "number", "unit", "date", "code", "antonym", "direction")
_OF_VALUES = ("number", "unit", "date", "code")
# The conflicts that a guard's kind of difference bears out. The first is its own.
_OF_GUARDS = {
    "negation": ("negation",),
    "opposite": ("antonym", "direction"),
    "order": ("role", "direction"),
}
# In texts that share less of their weight, different numbers and the like are no conflict.
_LEAST_SHARED = 0.5
_NEGATION_REACH = 3  # in units


class _Suspect(NamedTuple):
    kind: str
    unit: int
    other: int


def find_conflicts(
    found: Alignment, same_logit: float, chance: float, difference: Difference | None
) -> list[Conflict]:
    """`same_logit` is the network's own, and `chance` and `difference` are those of `same`."""
    if difference is None:
        return []
    suspects = _Suspects(found).all()
    shared = found.linked.union(*(suspect[1:] for suspect in suspects))
    if found.units["share"][list(shared)].sum() < 2 * _LEAST_SHARED:
        suspects = []
    # A rewording may turn a word round and keep the meaning, so words need someone's verdict.
    guarded, doubt = _OF_GUARDS.get(difference.kind, ()), (1 - math.tanh(same_logit / 2)) / 2
    conflicts = []
    for kind, unit, other in suspects:
        probability = 1 - chance if kind in _OF_VALUES + guarded else doubt
        if probability > 0.5:
            conflicts.append(found.conflict(kind, probability, unit, other))
    if guarded and not any(conflict.kind in guarded for conflict in conflicts):
        left = _word_at(difference.left, found.side(True))
        right = _word_at(difference.right, found.side(False))
        if left or right:
            conflicts.append(Conflict(guarded[0], 1 - chance, left, right))
    return list(dict.fromkeys(conflicts))


def _word_at(place: Word | None, words: list[Word]) -> Word | None:
    return place and next((w for w in words if w.start < place.end and place.start < w.end), None)


class _Suspects:
    """The places where the texts seem to disagree, in the order of the left one."""

    def __init__(self, found: Alignment) -> None:
        self._found, self._partners = found, found.partners
        self._is = {name: found.units[name].tolist() for name in found.units.dtype.names or ()}

    def all(self) -> list[_Suspect]:
        suspects = [*self._rivals(), *self._lost_negations(), *self._swapped_roles()]
        return sorted(suspects, key=lambda suspect: min(suspect[1:]))

    def _rivals(self) -> Iterator[_Suspect]:
        """Words that chose each other come first, and each word has one rival at most."""
        rivals, taken = self._found.numbered("rival"), set[int]()
        clashing = [at for at, clash in enumerate(self._is["clash"]) if clash]
        for at in sorted(clashing, key=lambda at: rivals[rivals[at]] != at):
            kind, rival = CLASHES[self._is["clash"][at]], rivals[at]
            # "not open" is "closed".
            is_undone = kind == "antonym" and self._is_denied(at) != self._is_denied(rival)
            if taken.isdisjoint((at, rival)) and not is_undone:
                taken.update((at, rival))
                yield _Suspect(kind, at, rival)

    def _lost_negations(self) -> Iterator[_Suspect]:
        """The words that one text denies, and that the other has with no negation."""
        is_negation = self._is["is_negation"]
        for at in (at for at, negates in enumerate(is_negation) if negates):
            if self._is_firm(at) and is_negation[self._partners[at]]:
                continue
            # It follows its word at the end of a text: "Er kommt nicht."
            around = [*self._near(at, 1), *self._near(at, -1)]
            word = next((i for i in around if self._is["is_content"][i]), None)
            if word is None or not self._is_firm(word) or self._is["clash"][word]:
                continue
            if not self._is_denied(self._partners[word]) and not self._has_spare_negation(at):
                yield _Suspect("negation", word, self._partners[word])

    def _has_spare_negation(self, negation: int) -> bool:
        """Whether the other text has as many, and so may only deny the thing in another place."""
        sides = zip(self._found.is_left, self._is["is_negation"], strict=True)
        own = self._found.is_left[negation]
        return sum(1 if side == own else -1 for side, negates in sides if negates) <= 0

    def _swapped_roles(self) -> Iterator[_Suspect]:
        """A word whose two neighbours have changed sides: "A follows B", "B follows A"."""
        for at in range(sum(self._found.is_left)):
            partner = self._partners[at]
            if self._is["is_conjunction"][at] or self._is["is_determiner"][at]:
                continue
            if self._is_firm(at) and self._is_turned(at) and self._is_turned(partner):
                kind = "direction" if self._is["is_direction"][at] else "role"
                yield _Suspect(kind, self._neighbours(at)[0], self._neighbours(partner)[0])

    def _is_turned(self, at: int) -> bool:
        around = self._neighbours(at)
        if len(around) < 2 or not all(
            self._is["is_content"][i] and self._is_firm(i) for i in around
        ):
            return False
        return self._partners[around[0]] > self._partners[at] > self._partners[around[1]]

    def _neighbours(self, at: int) -> list[int]:
        """The unit before it and the one after, passing over "the" and its like."""
        sides = (self._near(at, step) for step in (-1, 1))
        return [
            i for near in sides for i in [i for i in near if not self._is["is_determiner"][i]][:1]
        ]

    def _near(self, at: int, step: int) -> Iterator[int]:
        """The next units of its text in a direction, up to the end of a clause."""
        is_left = self._found.is_left
        for i in range(at + step, at + step * (_NEGATION_REACH + 1), step):
            if (
                not 0 <= i < len(is_left)
                or is_left[i] != is_left[at]
                or self._is["is_conjunction"][i]
            ):
                return
            yield i

    def _is_denied(self, at: int) -> bool:
        return any(self._is["is_negation"][i] for i in (at, *self._near(at, -1)))

    def _is_firm(self, at: int) -> bool:
        return bool(self._is["is_alike"][at]) and self._found.is_mutual(at)
