"""The matcher in PyTorch: the twin of csrc/matcher/, whose names it uses."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes.matcher.batches import Batch
from recipes.matcher.layout import CONTEXT_SIZE, MOST_ACTIVATION, MOST_WEIGHT, WEIGHT_ONE
from recipes.matcher.linking import Links, link, swapped
from recipes.matcher.records import Records, blend

VERDICT_SIZE, TALLY_COUNT, HEAD_SIZE, FAST_HEAD_SIZE = 32, 16, 64, 32
WORD_INPUTS, TEXT_INPUTS = 3 * CONTEXT_SIZE + 32, 2 * VERDICT_SIZE + TALLY_COUNT
FAST_TALLY_COUNT = 8
FAST_INPUTS = CONTEXT_SIZE + FAST_TALLY_COUNT
FIRM_COSINE, MOST_CROSSED, REACH = 0.6, 4, 0.75
# A share or a cosine fills the range of an activation.
TALLY_SCALE = 4


class Answers(NamedTuple):
    score: Tensor
    same_logit: Tensor
    left_covered_logit: Tensor
    right_covered_logit: Tensor
    fast_score: Tensor
    fast_same_logit: Tensor
    cosine: Tensor


def held_score(score: Tensor, same_logit: Tensor) -> Tensor:
    """As in csrc/matcher/network.hpp. Training comes before this."""
    most = torch.maximum(3.3 + 0.1 * score, 4.25 + 0.5 * same_logit)
    least = torch.minimum(2.9 + 0.8 * same_logit, 4.75 + 0.03 * same_logit)
    held = score.minimum(most).maximum(least)
    over = (held - 4.75).relu()
    return held - over + 0.2 * over / (over + 0.2)


class Dense(nn.Linear):
    """Its weights are rounded to bytes, as the core has them, and it gives a capped ReLU."""

    def rounded(self) -> Tensor:
        return (self.weight.clamp(-MOST_WEIGHT, MOST_WEIGHT) * WEIGHT_ONE).round()

    def forward(self, inputs: Tensor) -> Tensor:
        weight = self.weight + (self.rounded() / WEIGHT_ONE - self.weight).detach()
        return functional.hardtanh(functional.linear(inputs, weight, self.bias), 0, MOST_ACTIVATION)


class Head(nn.Module):
    """Runs on (a, b) and on (b, a). The tallies also go straight to the outputs, unrounded."""

    def __init__(self, inputs: int, tallies: int, width: int, outputs: int) -> None:
        super().__init__()
        self.hidden = Dense(2 * inputs, width)
        self.outputs = nn.Linear(width + tallies, outputs)

    def forward(self, pooled: Tensor, tallies: Tensor) -> Tensor:
        inputs = torch.cat([pooled, TALLY_SCALE * tallies], 1).clamp(0, MOST_ACTIVATION)
        hidden = self.hidden(torch.cat([inputs, swapped(inputs)], 1))
        return self.outputs(torch.cat([hidden, tallies], 1))


class Layers(nn.Module):
    """All that is learnt, but for the records."""

    def __init__(self) -> None:
        super().__init__()
        self.judge = nn.Sequential(
            Dense(WORD_INPUTS, VERDICT_SIZE), Dense(VERDICT_SIZE, VERDICT_SIZE)
        )
        self.head = Head(TEXT_INPUTS, TALLY_COUNT, HEAD_SIZE, 3)
        self.fast_head = Head(FAST_INPUTS, FAST_TALLY_COUNT, FAST_HEAD_SIZE, 2)
        # Training starts from a score that is the mean cosine of the words with their partners.
        for head in (self.head, self.fast_head):
            nn.init.zeros_(head.outputs.weight[0])
            head.outputs.weight.data[0, head.hidden.out_features] = 3.2
            head.outputs.bias.data[0] = -0.8


def rows_at(table: Tensor, places: Tensor) -> Tensor:
    """As `table[places]`, with a faster gradient."""
    return table.index_select(0, places.flatten()).unflatten(0, places.shape)


class Network(nn.Module):
    def __init__(self, records: Records) -> None:
        super().__init__()
        self.records, self.layers = records, Layers()

    def forward(self, batch: Batch) -> Answers:
        records = self.records(batch.ids)
        units = blend(records, batch.parts)
        is_unit = torch.arange(batch.units.shape[1]) < batch.sizes[:, None]
        vectors, weights, rows = (rows_at(part, batch.units) for part in units)
        weights = weights * is_unit
        whole = functional.normalize(torch.bmm(weights[:, None], vectors)[:, 0])
        cosine = (whole * swapped(whole)).sum(1)
        links = link(vectors, weights, batch, is_unit)

        pooled, tallies = self.judged(contexts(rows, records.rows[0], batch), weights, links, batch)
        tallies = torch.cat([gap_tallies(weights, links.cosine, cosine), tallies], 1)
        left, right = self.layers.head(pooled, tallies).chunk(2)

        own_rows = rows[:, :, CONTEXT_SIZE : 2 * CONTEXT_SIZE].relu()
        gaps = ((1 - links.highest).clamp(0, 1) * is_unit)[:, :, None] * own_rows
        fast = self.layers.fast_head(
            gaps.max(1).values, gap_tallies(weights, links.highest, cosine)
        )
        return Answers(
            *(left + right).T[:2],
            left[:, 2],
            right[:, 2],
            *fast.unflatten(0, (2, -1)).sum(0).T,
            cosine.chunk(2)[0],
        )

    def judged(
        self, context: Tensor, weights: Tensor, links: Links, batch: Batch
    ) -> tuple[Tensor, Tensor]:
        """The pooled verdicts on each text's words, and the tallies that `fast` lacks."""
        partner, place = links.partner, torch.arange(batch.units.shape[1])
        is_unit, is_last = weights > 0, place == batch.sizes[:, None] - 1

        def before(values: Tensor, edge: float) -> Tensor:
            return functional.pad(values[:, :-1], (1, 0), value=edge)

        def after(values: Tensor, edge: Tensor | float) -> Tensor:
            return torch.where(is_last, edge, values.roll(-1, 1))

        def of_partner(values: Tensor) -> Tensor:
            return swapped(values).gather(1, partner)

        follows = before(partner, -1) + 1 == partner
        leads = after(partner, swapped(batch.sizes)[:, None]) == partner + 1
        is_mutual = of_partner(partner) == place
        is_firm = (is_mutual & (links.cosine >= FIRM_COSINE) & is_unit)[:, None, :]
        moves = partner[:, None, :] - partner[:, :, None]
        crossed_before = (is_firm & (place < place[:, None]) & (moves > 0)).sum(2)
        crossed_after = (is_firm & (place > place[:, None]) & (moves < 0)).sum(2)
        is_crossed = crossed_before + crossed_after > 0
        is_judged = is_unit & ~(links.is_equal & is_mutual & ~is_crossed)

        measures = [
            2 * links.cosine,
            2 * links.before,
            2 * links.after,
            2 * before(links.cosine, 1),
            2 * after(links.cosine, 1.0),
            2 * of_partner(links.cosine),
            2 * links.to_remainder,
            2 * links.spelling,
            is_mutual,
            follows,
            leads,
            crossed_before.clamp(max=MOST_CROSSED) / 2,
            crossed_after.clamp(max=MOST_CROSSED) / 2,
            batch.is_capital,
            of_partner(batch.is_capital),
            weights,
        ]
        texts, places = is_judged.nonzero().T
        count, width = is_unit.shape
        own_rows = texts * width + places
        partners_rows = (texts + count // 2) % count * width + partner[texts, places]
        own, others = (
            context.flatten(0, 1).index_select(0, at) for at in (own_rows, partners_rows)
        )
        measured = torch.stack(measures, 2).flatten(0, 1).index_select(0, own_rows)
        inputs = [
            own,
            others,
            (own - others).abs(),
            measured.clamp(0, MOST_ACTIVATION),
            links.evidence[texts, places, None] >> torch.arange(16) & 1,
        ]
        verdicts = self.layers.judge(torch.cat(inputs, 1))

        shares = weights / weights.sum(1, keepdim=True)
        summed, averaged = verdicts.chunk(2, 1)
        parts = torch.cat([summed / 4, 2 * averaged * shares[texts, places, None]], 1)
        spread = verdicts.new_zeros(count * width, VERDICT_SIZE).index_copy(0, own_rows, verdicts)
        pooled = [
            spread.unflatten(0, (count, width)).max(1).values,
            verdicts.new_zeros(count, VERDICT_SIZE).index_add(0, texts, parts),
        ]
        unequal, size = weights * ~links.is_equal, batch.sizes
        tallies = [
            (shares * links.is_equal).sum(1),
            (shares * is_judged).sum(1),
            (shares * is_crossed).sum(1),
            (shares * is_mutual * links.cosine).sum(1),
            (is_unit & follows & links.is_equal).sum(1) / size,
            (unequal.sum(1) / 8).clamp(max=1),
            (is_unit & batch.is_code & links.is_equal).any(1),
            (unequal * links.to_remainder).sum(1) / (unequal.sum(1) + 0.25),
        ]
        return torch.cat(pooled, 1), torch.stack(tallies, 1)


def gap_tallies(weights: Tensor, cosines: Tensor, text_cosine: Tensor) -> Tensor:
    """From each word's cosine with its partner."""
    mass, missing = weights.sum(1), weights * (1 - cosines)
    tallies = [
        (weights * cosines).sum(1) / mass,
        (weights * cosines.square()).sum(1) / mass,
        (weights * (2 * cosines).clamp(max=1)).sum(1) / mass,
        mass / (mass + swapped(mass)),
        mass / (mass + 8),
        missing.sum(1) / (missing.sum(1) + 3),
        (missing.max(1).values / 2).clamp(max=1),
        text_cosine,
    ]
    return torch.stack(tallies, 1)


def contexts(rows: Tensor, edge: Tensor, batch: Batch) -> Tensor:
    """As sum_contexts() in csrc/matcher/contexts.inc."""
    place, half = torch.arange(rows.shape[1]), CONTEXT_SIZE // 2
    to_left, own, to_right = rows.chunk(3, 2)
    edge_to_left, _, edge_to_right = edge.chunk(3)
    from_left = torch.cat([edge_to_right.expand(len(rows), 1, -1), to_right[:, :-1]], 1)
    to_end = (batch.sizes[:, None] - 1 - place)[:, :, None]
    from_right = torch.where(to_end > 0, to_left.roll(-1, 1), edge_to_left * (to_end == 0))
    reach = (REACH ** (place[:, None] - place).abs()).tril()
    far = torch.cat([from_left[:, :, half:].mT, from_right[:, :, half:].mT], 2)
    far = (far @ torch.cat([reach.T, reach])).mT
    summed = own + torch.cat([(from_left + from_right)[:, :, :half], far], 2)
    return functional.hardtanh(summed, 0, MOST_ACTIVATION)
