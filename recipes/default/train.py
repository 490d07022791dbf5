"""Fits the word records and the aligner to labelled pairs. Needs only NumPy and PyTorch."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from recipes.default.batches import Corpus
from recipes.default.lexicon import Lexicon
from recipes.default.network import Aligner, Words


@dataclass(frozen=True)
class Settings:
    dimensions: int = 192
    hidden: int = 48
    steps: int = 15_000
    batch_units: int = 32_768
    network_rate: float = 4e-3
    shared_rate: float = 5e-4
    vector_rate: float = 2e-4
    extras_rate: float = 4e-3
    # Left free, each word's own correction learns the training pairs by heart.
    vector_decay: float = 10.0
    extras_decay: float = 1.0
    conflict_loss: float = 0.3
    dropout: float = 0.12
    noise: float = 0.15


class Examples(NamedTuple):
    pairs: Tensor  # two text numbers a row
    score: Tensor
    weight: Tensor
    conflicts: Tensor  # 0 or 1 for each kind
    conflict_weight: Tensor


def loss_of(raw: Tensor, logits: Tensor, batch: Examples, conflict_loss: float) -> Tensor:
    # Scores are clipped to 0..5, so passing an end that the label lies at costs nothing.
    beyond = ((raw > 5) & (batch.score > 4.95)) | ((raw < 0) & (batch.score < 0.05))
    error = functional.smooth_l1_loss(raw, batch.score, reduction="none", beta=1.5) * 3 * ~beyond
    mistaken = functional.binary_cross_entropy_with_logits(
        logits, batch.conflicts, reduction="none"
    )
    return (batch.weight * error + conflict_loss * batch.conflict_weight * mistaken.sum(1)).mean()


def train(
    lexicon: Lexicon | Words,
    aligner: Aligner,
    corpus: Corpus,
    examples: Examples,
    settings: Settings,
) -> None:
    """Given `Words`, the records stay as they are."""
    device = examples.score.device
    on_gpu = device.type == "cuda"
    groups = [(list(aligner.parameters()), settings.network_rate, 0.01)]
    if isinstance(lexicon, Lexicon):
        groups += [
            ([lexicon.axes, *lexicon.shared.parameters()], settings.shared_rate, 0.01),
            ([lexicon.own_vector], settings.vector_rate, settings.vector_decay),
            ([lexicon.own_extras], settings.extras_rate, settings.extras_decay),
        ]
    optimiser = torch.optim.AdamW(
        [
            {"params": p, "lr": torch.zeros((), device=device), "weight_decay": d}
            for p, _, d in groups
        ],
        betas=(0.9, 0.995),
        eps=1e-6,
        fused=True,
        capturable=on_gpu,
    )
    smoothed = torch.zeros((), device=device)

    def stepper(width: int, rows: Tensor) -> Callable[[], None]:
        def step() -> None:
            chosen = rows[torch.randint(len(rows), (settings.batch_units // width,), device=device)]
            batch = Examples(*(column[chosen] for column in examples))
            is_learning = isinstance(lexicon, Lexicon)
            table = lexicon(settings.dropout, settings.noise) if is_learning else lexicon
            outputs = aligner(*corpus.gather(table, batch.pairs.T.flatten(), width))
            loss = loss_of(*outputs, batch, settings.conflict_loss)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(aligner.parameters(), 2.0)
            optimiser.step()
            smoothed.lerp_(loss.detach(), 0.01)

        return _as_graph(step) if on_gpu else step

    buckets = list(corpus.by_width(examples.pairs))
    steppers = [stepper(width, rows) for width, rows in buckets]
    units = np.array([width * len(rows) for width, rows in buckets])
    order = np.random.default_rng(0).choice(len(buckets), settings.steps, p=units / units.sum())
    for done, bucket in enumerate(order):
        pace = min((done + 1) / 100, 1, 1.4 * (1 - done / settings.steps))
        for group, (_, rate, _) in zip(optimiser.param_groups, groups, strict=True):
            group["lr"].fill_(rate * pace)
        steppers[bucket]()
        if (done + 1) % 2000 == 0:
            print(f"step {done + 1}: loss {smoothed.item():.4f}", flush=True)


def _as_graph(step: Callable[[], None]) -> Callable[[], None]:
    """The model is so small that launching its kernels one by one takes most of the time."""
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        step()
        step()
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()

    def replay() -> None:
        graph.replay()

    # The graph reads tensors that only the closure keeps alive.
    replay.step = step  # type: ignore[attr-defined]
    return replay
