"""Finds each unit's partner: the twin of csrc/matcher/matching.inc."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from recipes.matcher.batches import Batch

NEIGHBOUR_SHARE, TYPO_SPELLING, TYPO_COSINE = 0.125, 0.55, 0.9
BROADER, NARROWER, EQUAL = 1 << 3, 1 << 4, 1 << 8


class Links(NamedTuple):
    """Each is [text, place]."""

    partner: Tensor
    cosine: Tensor
    before: Tensor
    after: Tensor
    highest: Tensor
    to_remainder: Tensor
    spelling: Tensor
    evidence: Tensor
    is_equal: Tensor


def swapped(values: Tensor) -> Tensor:
    """For each text, the row of the other text of its pair."""
    return values.roll(len(values) // 2, 0)


def link(vectors: Tensor, weights: Tensor, batch: Batch, is_unit: Tensor) -> Links:
    (left, right), (left_sizes, right_sizes) = vectors.chunk(2), batch.sizes.chunk(2)
    cosines = left @ right.mT
    (left_unknown, right_unknown), (is_left, is_right) = batch.is_unknown.chunk(2), is_unit.chunk(2)
    is_typo = (left_unknown[:, :, None] | right_unknown[:, None]) & (
        batch.spelling >= TYPO_SPELLING
    )
    cosines = torch.where(is_typo, cosines.maximum(TYPO_COSINE * batch.spelling), cosines)
    cosines = cosines.relu()
    framed = functional.pad(cosines * (is_left[:, :, None] & is_right[:, None]), (1, 1, 1, 1))
    corners, pairs = torch.zeros_like(framed), torch.arange(len(framed))
    corners[:, 0, 0] = corners[pairs, left_sizes + 1, right_sizes + 1] = 1
    cosines = torch.cat([framed[:, 1:-1, 1:-1], framed[:, 1:-1, 1:-1].mT])
    framed = framed + corners
    framed = torch.cat([framed, framed.mT])

    with torch.no_grad():
        neighbours = framed[:, :-2, :-2] + framed[:, 2:, 2:]
        likeness = framed[:, 1:-1, 1:-1] + NEIGHBOUR_SHARE * neighbours
        partner = (likeness - 9 * ~swapped(is_unit)[:, None]).argmax(2)
    width = framed.shape[1]
    cell = torch.arange(width - 2) * width + partner
    diagonal = torch.cat([cell + step * (width + 1) for step in range(3)], 1)
    before, cosine, after = framed.flatten(1).gather(1, diagonal).chunk(3, 1)

    def chosen(cells: Tensor) -> Tensor:
        halves = zip((cells, cells.mT), partner[:, :, None].chunk(2), strict=True)
        return torch.cat([side.gather(2, at)[:, :, 0] for side, at in halves])

    forwards, backwards = chosen(batch.evidence).chunk(2)
    turned = (backwards & BROADER) << 1 | (backwards & NARROWER) >> 1
    evidence = torch.cat([forwards, backwards & ~(BROADER | NARROWER) | turned])
    is_equal = evidence & EQUAL > 0
    remainder = swapped(weights * ~is_equal)
    length = (remainder.square().sum(1, keepdim=True) + 0.25).sqrt()
    to_remainder = torch.bmm(cosines, (remainder / length / 2)[:, :, None])[:, :, 0].clamp(max=1)
    highest, spelling = cosines.max(2).values, chosen(batch.spelling)
    return Links(
        partner, cosine, before, after, highest, to_remainder, spelling, evidence, is_equal
    )
