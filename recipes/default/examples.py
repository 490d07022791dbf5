"""Labelled pairs with their matches, ready to train on."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from fastsim import Model
from recipes.default.matches import Matches
from recipes.default.pairs.labels import Pair

VALUE_CONFLICTS = 4  # in Tally, of csrc/aligner/comparison.hpp


class Examples:
    def __init__(
        self, model: Model, sources: Mapping[str, Sequence[Pair]], teacher: Model | None = None
    ) -> None:
        """`teacher` grades the edits by rule, within their bounds. It defaults to `model`."""
        left, right, _, labels = zip(*(p for pairs in sources.values() for p in pairs), strict=True)
        self.matches = Matches(model, left, right)
        self.source = np.repeat(list(sources), [len(pairs) for pairs in sources.values()])
        self.labels = torch.from_numpy(np.float32(labels))

        score, low, high, _ = self.labels.numpy().T
        changed = np.flatnonzero(high < 4)
        graded = (teacher or model).score(*([side[at] for at in changed] for side in (left, right)))
        score[changed] = np.min([graded, score[changed] + 0.5, high[changed] - 0.2], axis=0)
        values_differ = self.matches.texts["tallies"][:, :, VALUE_CONFLICTS].min(1) > 0
        # The teacher's encoder can't see a changed value.
        overrated = values_differ & (self.source == "taught") & (score > 3)
        score[overrated] = 3 + (score[overrated] - 3) / 3
        # A rule may misfire: change a value where it meant no harm, or change nothing that is read.
        self.usable = ~((low > 3.9) & values_differ) & ~((high < 4) & (self.matches.sizes == 0))

    def draw(self, mix: Mapping[str, float], shape: tuple[int, int]) -> NDArray[np.int64]:
        """Usable rows, of which each source has its share."""
        chances = np.zeros(len(self.usable))
        for name, share in mix.items():
            rows = self.usable & (self.source == name)
            chances[rows] = share / rows.sum()
        return np.random.default_rng(0).choice(len(chances), shape, p=chances / chances.sum())
