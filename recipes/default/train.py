"""Fits the network to labelled pairs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from recipes.default.examples import Examples
from recipes.default.network import DETECTORS, Aligner
from recipes.default.pairs.labels import UNKNOWN

# The part of each batch that each source of pairs gets.
MIX = {
    "gold": 0.006,  # one pass; more are learnt by heart
    "taught": 0.2,
    "drifted": 0.3,
    "structures": 0.055,
    "intents": 0.03,
    "mild": 0.04,
    "paws": 0.01,
    "contrasts": 0.09,
    "words": 0.144,
    "varied": 0.125,
}


@dataclass(frozen=True)
class Settings:
    # Four times as many steps did worse on the development sets.
    steps: int = 6000
    batch_size: int = 384
    rate: float = 2e-3
    traits_rate: float = 1e-4
    # A label with bounds is sure of the bounds, and only guesses at the score.
    guess_loss: float = 0.35
    bounds_loss: float = 1.5
    detector_loss: float = 0.15
    saved_every: int = 1000
    mix: Mapping[str, float] = field(default_factory=MIX.copy)


def loss_of(raw: Tensor, logits: Tensor, labels: Tensor, settings: Settings) -> Tensor:
    score, low, high, conflict = labels.T
    # Scores are clipped to 0..5, so passing an end that the label lies at costs nothing.
    clipped = ((raw > 5) & (score > 4.97)) | ((raw < 0) & (score < 0.05))
    error = functional.smooth_l1_loss(raw, score, reduction="none") * 2 * ~clipped
    is_guess = (low > 0) | (high < 5)
    outside = functional.smooth_l1_loss(
        (low - raw).relu() + (raw - high).relu(), torch.zeros_like(raw), reduction="none", beta=0.3
    )
    fired = (conflict[:, None] == torch.arange(DETECTORS)).float()
    mistaken = functional.binary_cross_entropy_with_logits(logits, fired, reduction="none").sum(1)
    return (
        error * torch.where(is_guess, settings.guess_loss, 1.0)
        + settings.bounds_loss * outside
        + settings.detector_loss * mistaken * (conflict != UNKNOWN)
    ).mean()


def train(
    network: Aligner, examples: Examples, settings: Settings, progress: Path | None = None
) -> None:
    """With `progress`, a run that was stopped goes on from the last state that it wrote there."""
    rare = [*network.categories.pairs]
    rest = [p for p in network.parameters() if all(p is not q for q in (network.traits, *rare))]
    optimiser = torch.optim.AdamW(
        [
            {"params": rest, "weight_decay": 0.01},
            {"params": rare, "weight_decay": 0.1},
            {"params": [network.traits], "lr": settings.traits_rate, "weight_decay": 0},
        ],
        settings.rate,
        betas=(0.9, 0.99),
        fused=True,
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser,
        lambda step: min((step + 1) / 100, math.cos(step / settings.steps * math.pi / 2) ** 2),
    )
    parts = network, optimiser, schedule
    if progress and progress.exists():
        for part, state in zip(parts, torch.load(progress), strict=True):
            part.load_state_dict(state)
    losses = []
    for rows in examples.draw(settings.mix, (settings.steps, settings.batch_size))[
        schedule.last_epoch :
    ]:
        loss = loss_of(*network(examples.matches.batch(rows)), examples.labels[rows], settings)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(rest, 2.0, foreach=True)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if schedule.last_epoch % settings.saved_every == 0:
            print(f"step {schedule.last_epoch}: loss {np.mean(losses):.4f}", flush=True)
            losses.clear()
            if progress:
                torch.save([part.state_dict() for part in parts], progress)
