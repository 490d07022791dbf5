"""Fits the records, the judge and the head together."""

import random
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from recipes.matcher.batches import make_batch
from recipes.matcher.labels import Pair, Sources
from recipes.matcher.layout import NOISE_IDS, Reader
from recipes.matcher.network import Answers, Network

BATCHES_SORTED_TOGETHER, MOST_UNITS = 24, 180
# No score passes the line through these cosines of the texts' vectors and scores.
CEILING = ((0.0, 0.3), (0.3, 1.45), (0.38, 1.9), (0.5, 3.1), (0.62, 4.0), (0.75, 5.0))
SAME_COSINE = 0.65
LABEL_OF_LOGIT = [1, 2, 3, 1]


@dataclass(frozen=True)
class Settings:
    pairs: int = 2_000_000
    batch_pairs: int = 256
    rate: float = 3e-3
    vector_rate: float = 4e-3
    row_rate: float = 1e-2
    offset_decay: float = 1.0
    #: A record that so many labelled texts hold learns at half the rate.
    half_trust: int = 1200
    weight_decay: float = 0.03
    dropout: float = 0.2
    score_weight: float = 1.7
    cosine_weight: float = 0.2
    fast_weight: float = 0.3
    #: Of same, of each coverage, and of the same of `fast`.
    logit_weights: tuple[float, ...] = (1.0, 0.4, 0.4, 0.2)
    steps_a_checkpoint: int = 1000
    #: How often each source is drawn from.
    shares: Mapping[str, float] = field(
        default_factory=lambda: {
            "labelled": 39, "taught": 16, "sts": 3.5, "listings": 1, "products": 2, "unknown": 1,
            "written": 6, "implied": 3.5, "joined": 1.5, "inferences": 2.5, "changes": 2.5,
            "rewordings": 1.5, "paws": 1.2, "edited": 6, "glossed": 1, "drilled": 14,
            "structures": 2.5, "cropped": 2, "surrounded": 1, "paragraphs": 1.2, "turned": 2,
            "look-alikes": 2,
        }
    )  # fmt: skip


def ceiling(cosine: Tensor) -> Tensor:
    most = torch.full_like(cosine, CEILING[0][1])
    for (start, low), (end, high) in zip(CEILING, CEILING[1:], strict=False):
        most = most + (high - low) * ((cosine - start) / (end - start)).clamp(0, 1)
    return most


def _misfit(raw: Tensor, score: Tensor) -> Tensor:
    """A score past an end of the scale is no error where the label is at that end."""
    raw = torch.where(score >= 5, raw.clamp(max=5), torch.where(score <= 0, raw.clamp(min=0), raw))
    return functional.huber_loss(raw, score, reduction="none", delta=0.7)


def loss_of(answers: Answers, labels: Tensor, settings: Settings) -> Tensor:
    """`labels` has the last four fields of Pair."""
    is_known, labels = ~labels.isnan(), labels.nan_to_num()
    score, same = labels[:, 0], labels[:, 1]
    of_score = settings.score_weight * _misfit(answers.score, score)
    of_score = of_score + settings.fast_weight * _misfit(answers.fast_score, score)
    of_ceiling = (score - ceiling(answers.cosine)).relu().square()
    of_cosine = _misfit(8 * answers.cosine - 2.4, score)
    logits = torch.stack([*answers[1:4], answers.fast_same_logit], 1)
    chances = functional.binary_cross_entropy_with_logits(
        logits, labels[:, LABEL_OF_LOGIT], reduction="none"
    )
    of_radius = same * (SAME_COSINE - answers.cosine).relu()
    scored = of_score + 0.2 * of_ceiling + settings.cosine_weight * of_cosine
    judged = (chances * is_known[:, LABEL_OF_LOGIT]) @ torch.tensor(settings.logit_weights)
    return (scored * is_known[:, 0] + judged + of_radius).mean()


def batches(reader: Reader, sources: Sources, settings: Settings) -> Iterator[list[Pair]]:
    """Without end. A batch has texts of like length, to spare padding, and fewer long ones."""

    rng = random.Random(0)

    def cycle(pairs: list[Pair]) -> Iterator[Pair]:
        while True:
            yield from rng.sample(pairs, len(pairs))

    names = [name for name in settings.shares if sources.get(name)]
    streams, shares = [cycle(sources[name]) for name in names], [settings.shares[n] for n in names]
    size = settings.batch_pairs
    while True:
        drawn = [next(s) for s in rng.choices(streams, shares, k=size * BATCHES_SORTED_TOGETHER)]
        sizes = reader([text for pair in drawn for text in pair[:2]])[0].reshape(-1, 2)
        sizes = np.where(sizes.all(1), sizes.max(1), MOST_UNITS + 1)
        order = np.argsort(sizes)[: (sizes <= MOST_UNITS).sum()]
        costs = np.cumsum(sizes[order] + 20)
        ends = np.searchsorted(costs, np.linspace(0, costs[-1], BATCHES_SORTED_TOGETHER + 1)[1:-1])
        for rows in rng.sample(np.split(order, ends), BATCHES_SORTED_TOGETHER):
            yield [drawn[row] for row in rows]


def trust_in_records(reader: Reader, sources: Sources, count: int, half_trust: int) -> Tensor:
    """A rare word would only learn its few pairs by heart."""
    texts = {
        text
        for name in ("written", "labelled")
        for pair in sources.get(name, ())
        for text in pair[:2]
    }
    uses = np.bincount(reader(list(texts))[1]["parts"].ravel(), minlength=count)
    uses[NOISE_IDS] = 0
    return torch.tensor(np.float32(uses / (uses + half_trust)))


def fit(
    network: Network, reader: Reader, sources: Sources, settings: Settings, progress: Path
) -> None:
    """A run that was stopped goes on from `progress`, if its settings are the same."""
    torch.set_flush_denormal(True)
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), fused=True)
    optimizer.param_groups[0]["weight_decay"] = settings.weight_decay
    steps, began, losses = settings.pairs // settings.batch_pairs, time.process_time(), []
    records = network.records
    trust = trust_in_records(reader, sources, len(records.traits), settings.half_trust)
    first_step = _resume(progress, settings, network, optimizer)
    network.train()
    for step, pairs in islice(enumerate(batches(reader, sources, settings)), first_step, steps):
        torch.manual_seed(step)
        left, right, *labels = zip(*pairs, strict=True)
        known = torch.from_numpy(np.float32(labels).T)
        loss = loss_of(network(make_batch(reader, left, right)), known, settings)
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        rate = min((step + 1) / 100, 1, 1.5 * (1 - step / steps))
        optimizer.param_groups[0]["lr"] = settings.rate * rate
        optimizer.step()
        records.vector_offsets.step(settings.vector_rate * rate, settings.offset_decay, trust)
        records.row_offsets.step(settings.row_rate * rate, settings.offset_decay, trust)
        losses.append(loss.item())
        if (step + 1) % settings.steps_a_checkpoint == 0:
            state = repr(settings), step + 1, network.state_dict(), optimizer.state_dict()
            torch.save(state, progress.with_suffix(".part"))
            progress.with_suffix(".part").replace(progress)
            seconds = time.process_time() - began
            print(
                f"step {step + 1}: loss {np.mean(losses[-200:]):.3f}, {seconds:.0f} s", flush=True
            )
    network.eval()


def _resume(
    progress: Path, settings: Settings, network: Network, optimizer: torch.optim.Optimizer
) -> int:
    """The step to go on from."""
    if not progress.exists():
        return 0
    saved_settings, step, weights, moments = torch.load(progress)
    if saved_settings != repr(settings):
        return 0
    network.load_state_dict(weights)
    optimizer.load_state_dict(moments)
    return step
