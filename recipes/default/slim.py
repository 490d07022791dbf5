"""Drops the hidden units that the others can stand in for, and retrains. They cost most time."""

import copy

import numpy as np
import torch
from torch import Tensor, nn

from recipes.default.batches import Arrays, Corpus
from recipes.default.distil import taught_examples
from recipes.default.encode import encode_texts
from recipes.default.export import words_of
from recipes.default.student import Student
from recipes.default.train import Settings, train
from recipes.default.word_list import vocabulary

JUDGE_UNITS, HEAD_UNITS = 32, 64
SETTINGS = Settings(steps=3000, batch_units=4096, network_rate=1.5e-3)
PAIRS = 600_000
CPU = torch.device("cpu")


def slimmed(student: Student, texts: list[str], columns: Arrays, year: int) -> Student:
    torch.manual_seed(0)
    rows = np.random.default_rng(1).choice(np.flatnonzero(~columns["dev"]), PAIRS, replace=False)
    taught = taught_examples(columns, year, rows, CPU)
    chosen = [texts[number] for number in taught.pairs.flatten().tolist()]
    words, aligner = words_of(student.records), copy.deepcopy(student.aligner)
    corpus = Corpus(encode_texts(vocabulary(), chosen), words.vector.shape[1], CPU)
    # The wide model's scores carry less of what no model of this kind can learn.
    wide = torch.from_numpy(student.compiled().score(chosen[::2], chosen[1::2]))
    pairs = torch.arange(len(chosen)).view(-1, 2)
    examples = taught._replace(pairs=pairs, score=(taught.score + wide) / 2)

    for network, units in ((aligner.judge, JUDGE_UNITS), (aligner.head, HEAD_UNITS)):
        seen: list[Tensor] = []
        hook = network[1].register_forward_hook(lambda _, __, out, seen=seen: seen.append(out))
        corpus.predict(aligner, words, pairs[:10_000])
        hook.remove()
        _keep_units(network, torch.cat([part.flatten(0, -2) for part in seen]), units)
    train(words, aligner, corpus, examples, SETTINGS)
    return Student(student.records, aligner)


@torch.no_grad()
def _keep_units(network: nn.Sequential, activations: Tensor, count: int) -> None:
    """Drops a unit at a time, by least squares (Hassibi and Stork's Optimal Brain Surgeon)."""
    first, second = network[0], network[2]
    mean, covariance = activations.mean(0), activations.T.cov() + 1e-4 * torch.eye(len(first.bias))
    kept, weight = list(range(len(mean))), second.weight
    while len(kept) > count:
        inverse = covariance[kept][:, kept].inverse()
        kept.pop(int((weight.square().sum(0) / inverse.diag()).argmin()))
        weight = second.weight @ covariance[:, kept] @ covariance[kept][:, kept].inverse()
    second.bias += second.weight @ mean - weight @ mean[kept]
    second.weight = nn.Parameter(weight)
    first.weight, first.bias = nn.Parameter(first.weight[kept]), nn.Parameter(first.bias[kept])
