"""The matcher in PyTorch: the twin of csrc/matcher/, whose names it uses."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes.matcher.batches import Batch
from recipes.matcher.layout import CONTEXT_SIZE
from recipes.matcher.records import Records, blend

MOST_ACTIVATION, VERDICT_SIZE, TALLY_COUNT = 16, 32, 16
WORD_INPUTS, TEXT_INPUTS = 3 * CONTEXT_SIZE + 32, 2 * VERDICT_SIZE + TALLY_COUNT
NEIGHBOUR_SHARE, FIRM_COSINE, MOST_CROSSED, REACH = 0.125, 0.6, 4, 0.75
TYPO_SPELLING, TYPO_COSINE = 0.55, 0.9
BROADER, NARROWER, EQUAL = 1 << 3, 1 << 4, 1 << 8


class Answers(NamedTuple):
    score: Tensor
    same_logit: Tensor
    left_covered_logit: Tensor
    right_covered_logit: Tensor
    cosine: Tensor


class Links(NamedTuple):
    """Each is [text, place]."""

    partner: Tensor
    cosine: Tensor
    before: Tensor
    after: Tensor
    spelling: Tensor
    evidence: Tensor


def layers(inputs: int, widths: Sequence[int]) -> nn.Sequential:
    stack = nn.Sequential()
    for width in widths:
        stack.extend([nn.Linear(inputs, width), nn.Hardtanh(0, MOST_ACTIVATION)])
        inputs = width
    return stack


def rows_at(table: Tensor, places: Tensor) -> Tensor:
    """As `table[places]`, with a faster gradient."""
    return table.index_select(0, places.flatten()).unflatten(0, places.shape)


def swapped(values: Tensor) -> Tensor:
    """For each text, the row of the other text of its pair."""
    return values.roll(len(values) // 2, 0)


class Network(nn.Module):
    def __init__(self, records: Records, judge: Sequence[int], head: Sequence[int]) -> None:
        super().__init__()
        self.records = records
        self.judge = layers(WORD_INPUTS, [*judge, VERDICT_SIZE])
        self.head = layers(2 * TEXT_INPUTS, head)
        self.outputs = nn.Linear(head[-1], 3)

    def forward(self, batch: Batch) -> Answers:
        records = self.records(batch.ids)
        units = blend(records, batch.parts)
        is_unit = torch.arange(batch.units.shape[1]) < batch.sizes[:, None]
        vectors, weights, rows = (rows_at(part, batch.units) for part in units)
        context, links = contexts(rows, records.rows[0], batch), link(vectors, batch, is_unit)
        inputs, cosine = self.text_inputs(units.vectors, weights * is_unit, context, links, batch)
        outputs = self.outputs(self.head(torch.cat([inputs, swapped(inputs)], 1)))
        left, right = outputs.chunk(2)
        return Answers(*(left + right).T[:2], left[:, 2], right[:, 2], cosine.chunk(2)[0])

    def text_inputs(
        self, vectors: Tensor, weights: Tensor, context: Tensor, links: Links, batch: Batch
    ) -> tuple[Tensor, Tensor]:
        """What the head is told of each text, and the cosine of each pair."""
        partner, place = links.partner, torch.arange(batch.units.shape[1])
        is_unit, is_last = weights > 0, place == batch.sizes[:, None] - 1

        def before(values: Tensor, edge: float) -> Tensor:
            return functional.pad(values[:, :-1], (1, 0), value=edge)

        def after(values: Tensor, edge: Tensor | float) -> Tensor:
            return torch.where(is_last, edge, values.roll(-1, 1))

        def of_partner(values: Tensor) -> Tensor:
            return swapped(values).gather(1, partner)

        is_equal = links.evidence & EQUAL > 0
        follows = before(partner, -1) + 1 == partner
        leads = after(partner, swapped(batch.sizes)[:, None]) == partner + 1
        is_settled = is_equal & before(is_equal, True) & after(is_equal, True) & follows & leads
        is_judged, is_mutual = is_unit & ~is_settled, of_partner(partner) == place
        is_firm = (is_mutual & (links.cosine >= FIRM_COSINE) & is_unit)[:, None, :]
        moves = partner[:, None, :] - partner[:, :, None]
        crossed_before = (is_firm & (place < place[:, None]) & (moves > 0)).sum(2)
        crossed_after = (is_firm & (place > place[:, None]) & (moves < 0)).sum(2)

        unequal = weights * ~is_equal
        whole, remainder = (
            functional.normalize(
                functional.embedding_bag(batch.units, vectors, per_sample_weights=w, mode="sum")
            )
            for w in (weights, unequal)
        )
        cosine = (whole * swapped(whole)).sum(1)
        texts, places = is_judged.nonzero().T
        width, count = is_unit.shape[1], len(is_unit)
        own_rows = texts * width + places
        to_remainder = rows_at(vectors, batch.units[texts, places]) * rows_at(
            swapped(remainder), texts
        )
        measures = [
            links.cosine,
            links.before,
            links.after,
            before(links.cosine, 1),
            after(links.cosine, 1.0),
            of_partner(links.cosine),
            is_mutual,
            follows,
            leads,
            crossed_before.clamp(max=MOST_CROSSED) / 2,
            crossed_after.clamp(max=MOST_CROSSED) / 2,
            torch.zeros_like(weights).index_put((texts, places), to_remainder.sum(1)),
            links.spelling,
            batch.is_capital,
            of_partner(batch.is_capital),
            weights,
        ]
        partners_rows = (texts + count // 2) % count * width + partner[texts, places]
        own, others = (
            context.flatten(0, 1).index_select(0, at) for at in (own_rows, partners_rows)
        )
        verdicts = self.judge(
            torch.cat(
                [
                    own,
                    others,
                    (own - others).abs(),
                    torch.stack(measures, 2).flatten(0, 1).index_select(0, own_rows),
                    links.evidence[texts, places, None] >> torch.arange(16) & 1,
                ],
                1,
            )
        )

        mass = weights.sum(1)
        shares = weights / mass[:, None]
        verdicts = verdicts.new_zeros(count * width, VERDICT_SIZE).index_copy(0, own_rows, verdicts)
        verdicts = verdicts.unflatten(0, (count, width))
        summed, averaged = verdicts.chunk(2, 2)
        missing = weights * (1 - links.cosine)
        tallies = [
            (shares * links.cosine).sum(1),
            (shares * links.cosine.square()).sum(1),
            1 - unequal.sum(1) / mass,
            (shares * is_judged).sum(1),
            (shares * (crossed_before + crossed_after > 0)).sum(1),
            mass / (mass + swapped(mass)),
            mass / (mass + 8),
            missing.sum(1) / 4,
            missing.max(1).values,
            unequal.sum(1) / 4,
            is_judged.sum(1) / 16,
            cosine,
            (remainder * swapped(remainder)).sum(1),
        ]
        inputs = [
            verdicts.max(1).values,
            summed.sum(1) / 4,
            (shares[:, :, None] * averaged).sum(1),
            functional.pad(torch.stack(tallies, 1), (0, TALLY_COUNT - len(tallies))),
        ]
        return torch.cat(inputs, 1).clamp(max=MOST_ACTIVATION), cosine


def contexts(rows: Tensor, edge: Tensor, batch: Batch) -> Tensor:
    """As sum_contexts() in csrc/matcher/vectors.hpp."""
    place, half = torch.arange(rows.shape[1]), CONTEXT_SIZE // 2
    to_left, own, to_right = rows.chunk(3, 2)
    edge_to_left, _, edge_to_right = edge.chunk(3)
    from_left = torch.cat([edge_to_right.expand(len(rows), 1, -1), to_right[:, :-1]], 1)
    to_end = (batch.sizes[:, None] - 1 - place)[:, :, None]
    from_right = torch.where(to_end > 0, to_left.roll(-1, 1), edge_to_left * (to_end == 0))
    reach = (REACH ** (place[:, None] - place).abs()).tril()
    far = torch.cat([from_left[:, :, half:].mT, from_right[:, :, half:].mT], 2)
    far = (far @ torch.cat([reach.T, reach])).mT
    return (own + torch.cat([(from_left + from_right)[:, :, :half], far], 2)).relu()


def link(vectors: Tensor, batch: Batch, is_unit: Tensor) -> Links:
    """As csrc/matcher/matching.inc."""
    (left, right), (left_sizes, right_sizes) = vectors.chunk(2), batch.sizes.chunk(2)
    cosines = left @ right.mT
    (left_unknown, right_unknown), (is_left, is_right) = batch.is_unknown.chunk(2), is_unit.chunk(2)
    is_typo = (left_unknown[:, :, None] | right_unknown[:, None]) & (
        batch.spelling >= TYPO_SPELLING
    )
    cosines = torch.where(is_typo, cosines.maximum(TYPO_COSINE * batch.spelling), cosines)
    framed = functional.pad(cosines * (is_left[:, :, None] & is_right[:, None]), (1, 1, 1, 1))
    corners, pairs = torch.zeros_like(framed), torch.arange(len(framed))
    corners[:, 0, 0] = corners[pairs, left_sizes + 1, right_sizes + 1] = 1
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
    return Links(partner, cosine, before, after, chosen(batch.spelling), evidence)
