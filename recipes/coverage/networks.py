"""Fits the networks to the measures that the core takes of each case."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from fastsim._engine.pipeline import Pipeline
from fastsim._engine.texts import as_batch
from fastsim._native import _core
from fastsim._scoring.coverage import BEST_NEARBY, IS_COPIED, SIMILARITY
from fastsim._storage import Resource
from recipes.coverage.case import Case

HIDDEN, STEPS, BATCH = 64, 2500, 512
# Most labels are all or nothing. This pull towards a word's similarity keeps the result graded.
PULL_TO_SIMILARITY = 0.25
# It leads to this value for an equal word that has other neighbours.
UNCOPIED = 0.9
UNGRADED = ("scattered", "exactness", "short_answer", "alias", "rival")
FALSE_ALARM_COST = 4.0


class Net(torch.nn.Module):
    """csrc/predict/net.cpp, with one hidden layer."""

    def __init__(self, rows: torch.Tensor) -> None:
        super().__init__()
        self.mean, self.spread = rows.mean(0), rows.std(0).clamp(min=0.2)
        self.hidden = torch.nn.Linear(rows.shape[1], HIDDEN)
        self.output = torch.nn.Linear(HIDDEN, 1)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        """Clipped to 0..1, but with a slope beyond, so that a wrong 0 or 1 can still be mended."""
        raw = self.output(self.hidden((rows - self.mean) / self.spread).relu())[:, 0] + 0.5
        return raw.clamp(0, 1) + 0.2 * (raw - raw.detach())

    def arrays(self) -> dict[str, NDArray[np.float32]]:
        weights = self.hidden.weight.T / self.spread[:, None]
        tensors = {
            "layer0/weights": weights,
            "layer0/bias": self.hidden.bias - self.mean @ weights,
            "output": self.output.weight[0],
            "bias": self.output.bias + 0.5,
            "direct": torch.zeros(len(weights)),
        }
        return {name: tensor.detach().numpy() for name, tensor in tensors.items()}

    def fit(self, count: int, loss: Callable[[torch.Tensor], torch.Tensor]) -> None:
        optimiser = torch.optim.AdamW(self.parameters(), weight_decay=0.1)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=STEPS)
        for _ in range(STEPS):
            optimiser.zero_grad()
            loss(torch.randint(count, (BATCH,))).backward()
            optimiser.step()
            schedule.step()


def _resource(said: Net, contradicted: Net) -> Resource:
    nets = {"said": said, "contradicted": contradicted}
    arrays = {f"{key}/{name}": a for key, net in nets.items() for name, a in net.arrays().items()}
    return Resource("coverage", arrays)


def _tensor(values: Any) -> torch.Tensor:
    return torch.tensor(np.ascontiguousarray(values, np.float32))


def _measure(cases: Sequence[Case]) -> tuple[NDArray[np.void], NDArray[np.void]]:
    """No measure depends on the networks, so untrained ones will do."""
    widths = (kind["measures"].shape[0] for kind in (_core.COVERED_WORD, _core.COVERED_CLAIM))
    untrained = _resource(*(Net(torch.zeros(2, width)) for width in widths))
    plan = Pipeline(["coverage"], resources={"coverage": untrained}).plan
    parts, wholes = as_batch([c.part for c in cases]), as_batch([c.whole for c in cases])
    return _core.trace_coverage(plan, parts, wholes)


def train(cases: Sequence[Case]) -> Resource:
    torch.manual_seed(0)
    claims, words = _measure(cases)
    sizes = np.bincount(words["claim"])
    is_used = (np.bincount(claims["pair"])[claims["pair"]] == 1) & (claims["is_verbatim"] == 0)
    known = [cases[pair] for pair in claims["pair"][is_used]]
    starts, sizes = (torch.tensor(a[is_used]) for a in (np.cumsum(sizes) - sizes, sizes))
    totals = np.bincount(words["claim"], words["weight"])
    shares, word_rows = (
        _tensor(words["weight"] / totals[words["claim"]]),
        _tensor(words["measures"]),
    )
    bounds = _tensor([case.said for case in known])
    is_graded = _tensor([case.kind not in UNGRADED for case in known])
    said = Net(word_rows)

    def said_loss(batch: torch.Tensor) -> torch.Tensor:
        counts = sizes[batch]
        claim = torch.repeat_interleave(counts)
        at = torch.arange(len(claim)) + (starts[batch] - counts.cumsum(0) + counts)[claim]
        rows, share = word_rows[at], shares[at]
        values = torch.where(rows[:, IS_COPIED] > 0, 1.0, said(rows))
        sums = torch.zeros(len(batch)).index_add(0, claim, share * values)
        outside = sums - sums.detach().clamp(*bounds[batch].T)
        similarity = (rows[:, SIMILARITY] + rows[:, BEST_NEARBY]) / 2
        by_similarity = UNCOPIED * ((similarity - 0.2) / 0.7).clamp(0, 1)
        pulls = PULL_TO_SIMILARITY * share * is_graded[batch][claim]
        return outside.square().sum() + pulls @ (values - by_similarity).square()

    said.fit(len(known), said_loss)

    degrees = _tensor([case.contradicted for case in known])
    is_labelled = ~degrees.isnan()
    claim_rows, degrees = _tensor(claims["measures"][is_used])[is_labelled], degrees[is_labelled]
    contradicted = Net(claim_rows)

    def contradicted_loss(batch: torch.Tensor) -> torch.Tensor:
        # A quantile loss: a claim loses its coverage only where a contradiction is very likely.
        errors = contradicted(claim_rows[batch]) - degrees[batch]
        costs = torch.nn.functional.smooth_l1_loss(
            errors, 0 * errors.detach(), reduction="none", beta=0.2
        )
        return (costs * torch.where(errors > 0, FALSE_ALARM_COST, 1.0)).mean()

    contradicted.fit(len(degrees), contradicted_loss)
    return _resource(said, contradicted)
