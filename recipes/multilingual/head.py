"""Fits the head that corrects the matcher's answers for pairs with a foreign text.

Its labels are the matcher's own answers for the English versions of those pairs.
Twin: csrc/matcher/languages/head.cpp.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fastsim._engine.pipeline import Pipeline
from fastsim._storage import Resource, bundled_resource
from recipes.multilingual import parallel
from recipes.multilingual.pairs import Pairs, english_pairs, make_pairs
from recipes.multilingual.stages import stage

KIND = "glossary_head"
SENTENCES, ENGLISH_PAIRS = {"head": 350, "check": 60}, 24_000
TEXT_INPUTS, PAIR_INPUTS, WIDTH, OUTPUTS = 18, 7, 32, 3
EPOCHS, BATCH_SIZE, LEARNING_RATE, DECAY = 10, 512, 1e-2, 0.05
# Two translations of one sentence differ a little, as a rewording does.
LABEL_BOUNDS = np.float32([[0, -5, -5, -5], [4.8, 5, 5, 5]])
ANSWER_SCALES = np.float32([0.4, 0.2, 0.2, 0.2])  # as inputs
LOGIT_WEIGHT = 0.05
# A glossary misses some of what a rewording shares, so a plain denial must score well below one.
DENIED_SHARE, DENIAL_SCORE = 0.9, 2.8


class Examples(NamedTuple):
    inputs: Tensor
    answers: Tensor  # the score, and the logits of sameness and of each text's being covered
    labels: Tensor


def blank_head() -> Resource:
    """One that corrects nothing."""
    shapes = {
        "first": (2 * TEXT_INPUTS + PAIR_INPUTS + 1, WIDTH),
        "second": (WIDTH + 1, WIDTH),
        "outputs": (WIDTH + 1, OUTPUTS),
    }
    return Resource(KIND, {name: np.zeros(shape, np.float32) for name, shape in shapes.items()})


def _examples(pairs: Pairs, *, as_foreign: bool = False) -> Examples:
    pipeline = Pipeline(["translated"], resources={KIND: blank_head()})

    def places(*names: str) -> list[int]:
        return [pipeline.columns.index(f"translated_{name}") for name in names]

    answers = places("score", "same_logit", "left_covered_logit", "right_covered_logit")
    is_english = places("left_is_english", "right_is_english")
    inputs = pipeline.features(pairs.left, pairs.right, workers=1)
    english = pipeline.features(pairs.english_left, pairs.english_right, workers=1)
    labels = (english[:, answers] / ANSWER_SCALES).clip(*LABEL_BOUNDS)
    is_denial = english[:, places("other_negations")].all(1)
    is_denial &= english[:, places("left_equal_share", "right_equal_share")].max(1) > DENIED_SHARE
    labels[is_denial, 0] = labels[is_denial, 0].clip(max=DENIAL_SCORE)
    if as_foreign:
        inputs[:, is_english] = 0
    kept = ~inputs[:, is_english].all(1)
    parts = inputs, inputs[:, answers] / ANSWER_SCALES, labels
    return Examples(*(torch.tensor(part[kept]) for part in parts))


def examples_of(part: parallel.Part) -> Examples:
    return _examples(stage(f"pairs-{part}", lambda: make_pairs(part, SENTENCES[part])))


def corrected(net: nn.Module, inputs: Tensor, answers: Tensor) -> Tensor:
    left, right, both = inputs.split([TEXT_INPUTS, TEXT_INPUTS, PAIR_INPUTS], 1)
    first, second = net(torch.stack([inputs, torch.cat([right, left, both], 1)]))
    return answers + torch.cat([(first + second)[:, :2], first[:, 2:], second[:, 2:]], 1)


def train(examples: Examples) -> nn.Sequential:
    torch.manual_seed(0)
    net = nn.Sequential(
        *(nn.Linear(examples.inputs.shape[1], WIDTH), nn.ReLU()),
        *(nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, OUTPUTS)),
    )
    optimizer = torch.optim.AdamW(net.parameters(), weight_decay=DECAY)
    count = len(examples.inputs)
    batches = [part for _ in range(EPOCHS) for part in torch.randperm(count).split(BATCH_SIZE)]
    for step, batch in enumerate(batches):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / len(batches))
        inputs, answers, labels = (part[batch] for part in examples)
        found = corrected(net, inputs, answers)
        loss = functional.huber_loss(found[:, 0], labels[:, 0], delta=0.5)
        loss = loss + LOGIT_WEIGHT * functional.huber_loss(found[:, 1:], labels[:, 1:])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return net


@torch.no_grad()
def print_fit(net: nn.Sequential, examples: Examples) -> None:
    inputs, answers, labels = examples
    for name, found in (("uncorrected", answers), ("corrected", corrected(net, inputs, answers))):
        scores = found[:, 0].clamp(0, 5)
        pearson, error = np.corrcoef(scores, labels[:, 0])[0, 1], (scores - labels[:, 0]).abs()
        print(f"held-out pairs, {name}: Pearson {pearson:.3f}, mean error {error.mean():.3f}")


def fit_head() -> Resource:
    # English pairs pass for pairs in one other language, as the parallel text is of few kinds.
    known = _examples(stage("pairs-english", lambda: english_pairs(ENGLISH_PAIRS)), as_foreign=True)
    net = train(Examples(*map(torch.cat, zip(examples_of("head"), known, strict=True))))
    print_fit(net, examples_of("check"))
    arrays = {
        name: torch.cat([layer.weight.T, layer.bias[None]]).detach().numpy()
        for name, layer in zip(blank_head().arrays, net[::2], strict=True)
    }
    fitted_to = {kind: bundled_resource(kind)._digest for kind in ("matcher", "glossary")}
    return Resource(KIND, arrays, {"fitted_to": fitted_to})
