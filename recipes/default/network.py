"""The judge and the head in PyTorch. csrc/aligner/ computes the same, in integers where it can."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes.default.matches import Batch
from recipes.default.records import KINDS, MARKERS, RELATIONS, SLOTS, STATE, TRAITS

MEASURES, CONTEXTS = 18, 2 * (TRAITS + STATE)
POOLED = 16  # this many outputs are averaged over a text's words, and as many maximised
DETECTORS = 4  # the first of the maximised outputs fire on conflicts
TALLIES, SUMMED = 10, 6
COLUMNS = 8 + 4 * POOLED + 2 * (TALLIES + SUMMED)
# The core's fixed point: so many steps make 1.
VALUE_STEPS, WEIGHT_STEPS, CONTEXT_STEPS = 1024, 2048, 64
# Only the commonest words' traits are trained: the rest would learn their few examples by heart.
TRAINED_RECORDS = 2500
# After the relations, each table of categories has a row for each pair of values.
CATEGORY_SIDES = (len(KINDS), SLOTS, len(MARKERS), len(MARKERS))


def rounded(values: Tensor, step: Tensor | float) -> Tensor:
    """Rounds on the way forward, and passes the gradient straight through."""
    return values + ((values / step).round() * step - values).detach()


def context_steps(weights: Tensor) -> Tensor:
    """The step of each weight of the context inputs, in whole units of the core's scale.

    The core adds these products in two int16 sums for each unit, two inputs to each in turn. No
    input may overflow a sum; rounding adds at most 16 to the 511 steps that this allows.
    """
    sizes = weights.detach().abs().view(len(weights), -1, 2, 2)
    step = torch.maximum(sizes.sum((1, 3), True) / 495, sizes.amax((1, 3), True) / 127)
    unit = CONTEXT_STEPS / (VALUE_STEPS * WEIGHT_STEPS)
    return ((step / unit).ceil().clamp(min=1) * unit).expand_as(sizes).reshape_as(weights)


class Categories(nn.Module):
    """A row of hidden weights for each category. A pair of values shares a part with each value."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.relations = nn.Parameter(torch.zeros(len(RELATIONS), width))
        self.pairs = nn.ParameterList(torch.zeros(n, n, width) for n in CATEGORY_SIDES)
        # The first value's part, the second's, and one for when the two are equal.
        self.shared = nn.ParameterList(torch.zeros(2 * n + 1, width) for n in CATEGORY_SIDES)

    def forward(self) -> Tensor:
        tables = [self.relations]
        for pairs, shared in zip(self.pairs, self.shared, strict=True):
            first, second, equal = shared.split(len(pairs))
            table = pairs + first[:, None] + second + torch.eye(len(pairs))[..., None] * equal
            tables.append(table.flatten(0, 1))
        return torch.cat(tables)


class Aligner(nn.Module):
    """Judges each match that isn't settled, pools the verdicts, and scores the pair."""

    def __init__(self, traits: Tensor, hidden: int, head: list[int]) -> None:
        super().__init__()
        self.traits = nn.Parameter(traits[:TRAINED_RECORDS].clone())
        self.register_buffer("fixed_traits", traits)
        self.of_measures = nn.Linear(MEASURES, hidden)
        self.of_contexts = nn.Linear(CONTEXTS, hidden, bias=False)
        self.categories = Categories(hidden)
        self.verdicts = nn.Linear(hidden, 2 * POOLED)
        self.settled_verdicts = nn.Parameter(torch.zeros(2 * POOLED))
        self.layers = nn.ModuleList(map(nn.Linear, [COLUMNS, *head], [*head, 1]))
        self.direct = nn.Linear(COLUMNS, 1, bias=False)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Raw scores, and the logit of each detector."""
        values = rows = self.features(batch)
        for layer in self.layers[:-1]:
            values = layer(values).relu()
        first = 8 + 3 * POOLED
        return (self.layers[-1](values) + self.direct(rows))[:, 0], rows[
            :, first : first + DETECTORS
        ]

    def trained_traits(self) -> Tensor:
        return rounded(self.traits.clamp(-1, 1 - 1 / CONTEXT_STEPS), 1 / CONTEXT_STEPS)

    def context_weights(self) -> Tensor:
        return rounded(self.of_contexts.weight, context_steps(self.of_contexts.weight))

    def judge(self, words: dict[str, Tensor]) -> Tensor:
        records = torch.stack([words["record"], words["partner_record"]]).long()
        changes = functional.pad(
            self.trained_traits() - self.fixed_traits[: len(self.traits)], (0, 0, 0, 1)
        )
        own, theirs = self.fixed_traits[records] + functional.embedding(
            records.clamp(max=len(self.traits)), changes
        )
        _, state, _, state_apart = (words["contexts"] / CONTEXT_STEPS).split(TRAITS, 1)
        contexts = torch.cat([own, state - 1, (own - theirs).abs(), state_apart], 1)
        hidden = (
            self.of_measures(words["measures"] / VALUE_STEPS)
            + functional.linear(contexts, self.context_weights())
            + functional.embedding_bag(words["rows"].long(), self.categories(), mode="sum")
        )
        return self.verdicts(hidden.relu())

    def features(self, batch: Batch) -> Tensor:
        texts, counts = batch.texts, batch.texts["judged_count"].long()
        averaged, maximised = self.judge(batch.words).split(POOLED, 1)
        weighted = averaged.relu() * batch.words["share"][:, None]
        means = torch.segment_reduce(weighted, "sum", lengths=counts, unsafe=True)
        most = torch.segment_reduce(maximised.contiguous(), "max", lengths=counts, initial=-1e4)
        sums = means[:, :SUMMED] * texts["mass"][:, None]
        settled_means, floors = self.settled_verdicts.split(POOLED)
        sides = [
            texts["plain"],
            means + texts["settled_share"][:, None] * settled_means,
            torch.maximum(most, floors),
            texts["tallies"],
            sums / (sums + 1),
        ]
        left, right = torch.cat(sides, 1).unflatten(0, (-1, 2)).unbind(1)
        low, high = (
            pick(left, right).split([3, 2 * POOLED, TALLIES + SUMMED], 1)
            for pick in (torch.minimum, torch.maximum)
        )
        plain = torch.stack([low[0], high[0]], -1).flatten(1)
        topic, same = texts["topic"][::2, None], texts["same"][::2, None]
        return torch.cat([topic, plain, same, low[1], high[1], low[2], high[2]], 1)
