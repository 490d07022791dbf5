"""Hypotheses and references on their way to a metric, and corpus scores from summed counts.

A function of counts takes them on the last axis, so a bootstrap scores all its samples at once.
"""

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.references import as_alternatives
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import Texts, as_batch, check_equally_long, is_single
from fastsim._native._core import MetricRun

Counts = NDArray[np.float64]

_NAMES = ("hypotheses", "references")


def metric_run(
    hypotheses: Texts, references: Texts, workers: int | None, lenient: bool = False
) -> MetricRun:
    """A single text on one side goes with every row of the other."""
    outputs = as_batch(hypotheses, _NAMES[0])
    texts, offsets = as_alternatives(references, _NAMES[1])
    rows = len(texts) if offsets is None else len(offsets) - 1
    if is_single(hypotheses):
        outputs = outputs.take(np.zeros(rows, np.int64))
    elif is_single(references):
        texts = texts.take(np.zeros(len(outputs), np.int64))
    elif offsets is not None and rows != len(outputs) == offsets[1]:
        raise ValueError(
            f"references must have a list for each of the {len(outputs)} hypotheses, but has "
            f"{rows}. If each list is a whole set of references, pass list(zip(*references))"
        )
    else:
        check_equally_long(len(outputs), rows, _NAMES)
    return MetricRun(outputs, texts, offsets, resolve_workers(workers), lenient)


def _share(part: Counts, whole: Counts) -> Counts:
    """0 where `whole` is."""
    return np.divide(part, whole, out=np.zeros_like(part), where=whole != 0)


def bleu_of(counts: Counts) -> Counts:
    """With sacreBLEU's "exp" smoothing: orders without a match get 1/2, 1/4... of one."""
    length, reference_length = counts[..., 0], counts[..., 1]
    matches, totals = counts[..., 2::2], counts[..., 3::2]
    smoothed = np.where(matches > 0, matches, 0.5 ** np.cumsum(matches == 0, axis=-1))
    precision = _share(smoothed, totals).prod(axis=-1) ** (1 / totals.shape[-1])
    penalty = np.exp(np.minimum(1 - _share(reference_length, length), 0))
    return np.where(matches[..., 0] > 0, penalty * precision, 0.0)


def chrf_of(counts: Counts, beta: float = 2) -> Counts:
    said, wanted, matches = counts[..., 0::3], counts[..., 1::3], counts[..., 2::3]
    orders = np.maximum((said > 0).sum(axis=-1), 1)
    precision = _share(matches, said).sum(axis=-1) / orders
    recall = _share(matches, wanted).sum(axis=-1) / orders
    return _share((1 + beta**2) * precision * recall, beta**2 * precision + recall)


def ter_of(counts: Counts) -> Counts:
    """Against no words, any edit is a rate of 1."""
    edits, length = counts[..., 0], counts[..., 1]
    return np.where(length == 0, np.sign(edits), _share(edits, length))
