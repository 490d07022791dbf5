"""The learnt part of each record: its vector, its weight and its three context rows."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes.matcher.layout import CONTEXT_SIZE, DIMENSIONS
from recipes.matcher.sparse import SparseRows

ROWS_SIZE, MOST_ROW = 3 * CONTEXT_SIZE, 127 / 32
TRAIT_NOISE = 0.8
LEAST_WEIGHT, MOST_WEIGHT = 0.02, 4.0


class Rows(NamedTuple):
    vectors: Tensor  # of length 1
    weights: Tensor
    rows: Tensor  # to the left, its own, to the right


class Records(nn.Module):
    """A start, plus a function of the record's traits, plus an offset of its own.

    The function carries what is learnt over to the words that no pair holds. It costs nothing in
    the core, which gets the finished records.
    """

    def __init__(self, start: Rows, traits: Tensor, dropout: float = 0.0) -> None:
        super().__init__()
        self.start, self.traits, self.dropout = start, traits, dropout
        self.spreads = traits.std(0)
        self.from_traits = nn.Sequential(
            nn.Linear(traits.shape[1], 128), nn.ReLU(), nn.Linear(128, ROWS_SIZE + 1)
        )
        self.turn = nn.Linear(DIMENSIONS, DIMENSIONS)
        for layer in (self.turn, *([self.from_traits[2]] if start.rows.any() else [])):
            nn.init.zeros_(layer.weight), nn.init.zeros_(layer.bias)
        self.vector_offsets = SparseRows(len(traits), DIMENSIONS)
        self.row_offsets = SparseRows(len(traits), ROWS_SIZE + 1)

    def forward(self, ids: Tensor) -> Rows:
        vectors, weights, rows = (part[ids] for part in self.start)
        # Training sometimes hides a record's offsets, as if no pair had held it.
        is_seen = torch.rand(len(ids), 1) >= self.dropout * self.training
        vectors = vectors + 0.2 * self.turn(vectors) + self.vector_offsets(ids) * is_seen
        # It also blurs the traits, which would else tell the word.
        traits = self.traits[ids]
        if self.training:
            traits = traits + TRAIT_NOISE * self.spreads * (2 * torch.rand_like(traits) - 1)
        learnt = self.from_traits(traits) + self.row_offsets(ids) * is_seen
        return Rows(
            functional.normalize(vectors),
            (weights * (0.5 * learnt[:, 0]).exp()).clamp(LEAST_WEIGHT, MOST_WEIGHT),
            (rows + learnt[:, 1:]).clamp(-MOST_ROW, MOST_ROW),
        )


def blend(records: Rows, parts: Tensor) -> Rows:
    """As blend_records() in csrc/matcher/vectors.hpp, for the units that have several parts."""
    is_part = (parts > 0).float()
    count = is_part.sum(1, keepdim=True)
    shares = is_part * torch.where(count > 1, 15 / 16 / count, 1)
    weights = is_part * records.weights[parts]
    summed = functional.embedding_bag(
        parts, records.vectors, per_sample_weights=weights, mode="sum"
    )
    rows = functional.embedding_bag(parts, records.rows, per_sample_weights=shares, mode="sum")
    length = summed.norm(dim=1)
    return Rows(summed / length[:, None], length, rows)
