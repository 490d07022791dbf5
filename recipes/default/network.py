"""The default model in PyTorch. csrc/aligner/ computes the same, in integers where it can."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

TRAITS = 16  # what kind of word it is, as far as the comparison cares
STATE = 16  # half is carried rightwards and half leftwards
MEASURES = 16
POOLED = 16  # this many outputs are averaged over a text's words, and as many maximised
CONFLICTS = ("negation", "number", "antonym", "role")  # the first of the maximised outputs
COLUMNS = 4 * POOLED + 8
NEIGHBOUR_PULL = 0.125
LONGEST = 128  # lengths count up to here, the longest that training sees
FAR = -1e4


class Words(NamedTuple):
    """The records of the vocabulary, or of the units of a batch of texts."""

    vector: Tensor  # unit length
    traits: Tensor  # -1..1
    value: Tensor  # -1..1, what the word writes into the running state
    gate: Tensor  # 0..1, how strongly
    weights: Tensor  # in the sentence vector, and in the alignment


class Units(NamedTuple):
    """What isn't learned about the units of a batch: all left texts, then all right texts."""

    present: Tensor
    identity: Tensor
    generic: Tensor
    number: Tensor
    name: Tensor
    spelling: Tensor  # 64 zeros and ones


def swap(x: Tensor) -> Tensor:
    """Each text's value replaced by that of the text it is compared with."""
    return x.roll(len(x) // 2, 0)


def shift(x: Tensor, by: int, fill: float = 0.0) -> Tensor:
    """`x` moved along its second axis."""
    return functional.pad(x, (0, 0) * (x.dim() - 2) + (by, -by), value=fill)


def running_state(value: Tensor, gate: Tensor, start: Tensor) -> Tensor:
    """The state that each word meets, where `state += gate * (value - state)` at each word."""
    half = STATE // 2

    def both_ways(x: Tensor) -> Tensor:
        return torch.cat([x[..., :half], x[..., half:].flip(1)], -1)

    keep, add = shift(both_ways(1 - gate), 1, 1.0), shift(both_ways(gate * value), 1)
    step = 1
    while step < value.shape[1]:
        keep, add = keep * shift(keep, step, 1.0), add + keep * shift(add, step)
        step *= 2
    return both_ways(keep * start + add)


def similarities(vector: Tensor, units: Units) -> tuple[Tensor, Tensor]:
    """Cosines, and the same raised where an unknown word is spelt much like the other."""
    cosine = vector @ swap(vector).transpose(1, 2)
    bits = units.spelling.sum(-1)
    shared = units.spelling @ swap(units.spelling).transpose(1, 2)
    dice = 2 * shared / (bits[:, :, None] + swap(bits)[:, None, :]).clamp(min=1)
    unknown = units.generic[:, :, None] | swap(units.generic)[:, None, :]
    spelt = torch.where(unknown & (dice > 0.5), 0.9 * dice, -1.0)
    return cosine, torch.maximum(cosine, spelt)


class Aligner(nn.Module):
    """Matches each word with one of the other text, judges each match, and scores the whole."""

    def __init__(self, hidden: int = 48, head: int = 96) -> None:
        super().__init__()
        self.start = nn.Parameter(torch.zeros(STATE))
        self.name_boost = nn.Parameter(torch.zeros(2))
        self.judge = nn.Sequential(
            nn.Linear(MEASURES + 2 * TRAITS + 2 * STATE, hidden),
            nn.ReLU(),
            nn.Linear(hidden, 2 * POOLED),
        )
        self.head = nn.Sequential(
            nn.Linear(COLUMNS, head), nn.ReLU(), nn.Linear(head, 32), nn.ReLU(), nn.Linear(32, 1)
        )
        # Starts as a blend of cosine and coverage, so that the vectors learn from the first step.
        self.direct = nn.Linear(COLUMNS, 1)
        nn.init.zeros_(self.direct.weight)
        self.direct.weight.data[0, :3] = torch.tensor([2.5, 1.25, 1.25])

    def forward(self, words: Words, units: Units) -> tuple[Tensor, Tensor]:
        """Raw scores, and the logit of each conflict."""
        rows = self.features(words, units)
        first = 8 + 3 * POOLED
        return (self.head(rows) + self.direct(rows))[:, 0], rows[:, first : first + len(CONFLICTS)]

    def features(self, words: Words, units: Units) -> Tensor:
        present = units.present.float()
        state = running_state(words.value, words.gate * present[..., None], self.start.tanh())
        in_context = (1 + 0.9 * state[..., :2]) * (1 + 0.9 * state[..., STATE // 2 :][..., :2])
        boost = (units.name[..., None] * self.name_boost).exp()
        topic_weight, weight = (words.weights * in_context * boost * present[..., None]).unbind(-1)
        total = (topic_weight[:, None] @ words.vector)[:, 0].norm(dim=-1, keepdim=True) + 1e-6
        topic_share, mass = topic_weight / total, weight.sum(1, keepdim=True)
        share = weight / mass

        cosine, similarity = similarities(words.vector, units)
        to_other_text = (cosine @ swap(topic_share)[..., None])[..., 0]
        partner, measures = self.match(similarity, units, weight, share, to_other_text)
        own = torch.cat([words.traits, state], -1)
        theirs = swap(own).gather(1, partner[..., None].expand_as(own))
        judged = self.judge(torch.cat([measures, own, (own - theirs).abs()], -1))

        count = present.sum(1, keepdim=True)
        sides = [
            (share * measures[..., 0]).sum(1, keepdim=True),
            0.25 * mass.clamp(max=LONGEST / 4).sqrt(),
            0.25 * count.clamp(max=LONGEST).sqrt(),
            (share[:, None] @ judged[..., :POOLED].relu())[:, 0],
            judged[..., POOLED:].masked_fill(~units.present[..., None], FAR).amax(1),
        ]
        left, right = torch.cat(sides, 1).chunk(2)
        low, high = torch.minimum(left, right), torch.maximum(left, right)
        topic = (topic_share * to_other_text).sum(1, keepdim=True).chunk(2)[0]
        exact = sum((share * measures[..., 1]).sum(1, keepdim=True).chunk(2)) / 2
        plain = torch.stack([low[:, :3], high[:, :3]], -1).flatten(1)
        return torch.cat([topic, plain, exact, low[:, 3:], high[:, 3:]], 1)

    @staticmethod
    def match(
        similarity: Tensor, units: Units, weight: Tensor, share: Tensor, to_other_text: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each word's partner, and the measures of how well they match."""
        present = units.present
        similarity = similarity * (present[:, :, None] & swap(present)[:, None, :])
        before = functional.pad(similarity, (1, -1, 1, -1))
        after = functional.pad(similarity, (-1, 1, -1, 1))
        preference = similarity.detach() + NEIGHBOUR_PULL * (before + after).detach()
        partner = preference.masked_fill(~swap(present)[:, None, :], FAR).argmax(2)

        def at_partner(matrix: Tensor) -> Tensor:
            return matrix.gather(2, partner[..., None])[..., 0]

        def of_partner(x: Tensor) -> Tensor:
            return swap(x).gather(1, partner)

        best = at_partner(similarity)
        place = torch.arange(present.shape[1], device=present.device)
        count = present.sum(1, keepdim=True)
        first, last = place == 0, place == count - 1
        unmatched = swap(weight * (1 - best).relu())
        leftover = (similarity @ unmatched[..., None])[..., 0] / (unmatched.sum(1, True) + 0.1)
        crosses = (place[:, None] - place) * (partner[:, :, None] - partner[:, None, :]) < 0
        same = units.identity == of_partner(units.identity)
        relative = (place + 0.5) / count
        measures = [
            best,
            same,
            at_partner(before) + (first & (partner == 0)),
            at_partner(after) + (last & of_partner(last)),
            shift(best, 1) + first,
            shift(best, -1) + last,
            of_partner(partner) == place,
            of_partner(best),
            to_other_text,
            leftover,
            (crosses.float() @ (share * best.relu())[..., None])[..., 0],
            (relative - of_partner(relative)).abs(),
            weight / (weight + 1),
            of_partner(weight / (weight + 1)),
            units.number & of_partner(units.number) & ~same,
            units.name,
        ]
        return partner, torch.stack([measure.float() for measure in measures], -1)
