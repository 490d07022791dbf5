"""The trainable word records."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes.default.network import STATE, TRAITS, Words

EXTRAS = TRAITS + 2 * STATE + 2


class Lexicon(nn.Module):
    """Each record is a shared function of published vectors, plus a correction of its own.

    The shared part carries what training teaches over to words that it rarely sees.
    """

    def __init__(self, sources: Tensor, log_weight: Tensor, dimensions: int) -> None:
        super().__init__()
        rank = torch.arange(len(sources), device=sources.device)
        emphasis = (rank + 2000.0).rsqrt()[:, None]
        centred = sources - (sources * emphasis).sum(0) / emphasis.sum()
        axes = torch.linalg.eigh((centred * emphasis.sqrt()).T.cov())[1].flip(1)[:, :dimensions]
        hints = torch.stack([log_weight, (rank + 1.0).log() - 9], 1) / 8
        self.sources, self.log_weight = torch.cat([centred, hints], 1), log_weight
        self.axes = nn.Parameter(functional.pad(axes, (0, 0, 0, 2)).contiguous())
        self.shared = nn.Sequential(
            nn.Linear(self.sources.shape[1], 768), nn.GELU(), nn.Linear(768, dimensions + EXTRAS)
        )
        self.shared[2].weight.data[:dimensions] = 0
        self.shared[2].bias.data[:] = 0
        self.own_vector = nn.Parameter(torch.zeros(len(sources), dimensions))
        self.own_extras = nn.Parameter(torch.zeros(len(sources), EXTRAS))

    def forward(self, dropout: float = 0.0, noise: float = 0.0) -> Words:
        shared = self.shared(functional.dropout(8 * self.sources, dropout))
        vector, extras = shared.split([self.axes.shape[1], EXTRAS], 1)
        vector = self.sources @ self.axes + vector / 16 + self.own_vector
        extras = extras + noise * torch.randn_like(extras)
        vector = functional.normalize(vector) + noise / 14 * torch.randn_like(vector)
        traits, value, gate, weights = (extras + self.own_extras).split(
            [TRAITS, STATE, STATE, 2], 1
        )
        # Some lanes of the state start with a long memory and some with a short one.
        memory = torch.linspace(1.5, -2, STATE // 2, device=gate.device).repeat(2)
        return Words(
            functional.normalize(vector),
            traits.tanh(),
            value.tanh(),
            (gate + memory).sigmoid(),
            (weights / 2 + self.log_weight[:, None]).clamp(-5, 2).exp(),
        )
