"""The PyTorch network that trains the matcher is the network that the core runs."""

import re
from pathlib import Path

import numpy as np
import pytest

from fastsim._engine.pipeline import Pipeline
from fastsim._storage import bundled_resource
from tests.needs import library

RECIPE = Path(__file__).parents[2] / "recipes" / "matcher"
LEFT = [
    "The ferry to Oslo leaves at 15:00 on 3 May.",
    "Mara can't pay the $40 fee, so they called off the trip.",
    "Swap the KDL-40 cable with the hyperflexible one.",
    "A dog chased the postman down the lane.",
    "The WHO sent a recipt for 5 miles of e-mail.",
]
RIGHT = [
    "The ferry from Oslo departs at 3 pm on 4 May.",
    "The trip was cancelled, as Mara cannot pay 40 dollars.",
    "Swap the inflexible one with the KDL40 cable.",
    "Rain",
    "The World Health Organization sent a receipt for 8 km of email.",
]
SIDES = tuple(zip(*[(a, b) for a in LEFT for b in RIGHT + LEFT], strict=True))


@pytest.fixture(scope="module")
def torch():
    return library("torch", "test-pipelines")


def core_answers(resource, left, right):
    return Pipeline(["matcher", "matcher_fast"], resources={"matcher": resource}).features(
        left, right
    )


def assert_equal_to_the_core(torch, network, resource):
    from recipes.matcher.batches import make_batch
    from recipes.matcher.layout import Reader
    from recipes.matcher.network import held_score

    with torch.no_grad():
        raw = network.eval()(make_batch(Reader(resource), *SIDES))
    judged, fast = held_score(*raw[:2]), held_score(raw.fast_score, raw.fast_same_logit)
    answers = torch.stack([judged, *raw[1:4], fast], 1)
    answers[[a == b for a, b in zip(*SIDES, strict=True)], ::4] = 4.98
    errors = np.abs(answers.numpy() - core_answers(resource, *SIDES)).max(1)
    # Rounding may give a word another of two equally poor partners.
    assert np.median(errors) < 0.1 and np.quantile(errors, 0.9) < 0.3


def test_the_bundled_matcher_loads_and_exports_unchanged(torch):
    from recipes.matcher.export import export, restore

    bundled = bundled_resource("matcher")
    network = restore(bundled).eval()
    assert_equal_to_the_core(torch, network, bundled)
    again = core_answers(export(network, bundled.arrays), *SIDES)
    assert np.median(np.abs(again - core_answers(bundled, *SIDES))) < 0.02


def test_training_reaches_the_core_and_can_be_resumed(torch, tmp_path):
    from recipes.matcher.export import export, restore
    from recipes.matcher.labels import related
    from recipes.matcher.layout import Reader
    from recipes.matcher.train import Settings, fit

    bundled = bundled_resource("matcher")
    sources = {"written": [related(a, b, "x", 1.0) for a, b in zip(LEFT, RIGHT, strict=True)]}
    settings = Settings(pairs=240, batch_pairs=8, steps_a_checkpoint=20, shares={"written": 1})
    answers = []
    for _ in range(2):
        torch.manual_seed(0)
        network = restore(bundled)
        fit(network, Reader(bundled), sources, settings, tmp_path / "progress.pt")
        trained = export(network, bundled.arrays)
        answers.append(core_answers(trained, LEFT, RIGHT))
    assert_equal_to_the_core(torch, network, trained)
    before = core_answers(bundled, LEFT, RIGHT)
    assert abs(answers[0][:, 0] - 1).mean() < abs(before[:, 0] - 1).mean() * 0.7
    np.testing.assert_array_equal(*answers)


@pytest.mark.parametrize(
    ("folder", "line"),
    [
        ("written", r"(\* \S.*|[=+x-] [0-5](\.5)? \S.*)?"),
        ("labelled", r"([0-9a-f]{12}\t){2}[=+x-]\t[0-5](\.5)?"),
        ("thesaurus", r"([^:!]+:[^:!]*(![^:!]*)?)?"),
    ],
)
def test_the_committed_labels_keep_to_their_format(folder, line):
    lines = [
        each for path in RECIPE.glob(f"{folder}/*") for each in path.read_text("utf-8").splitlines()
    ]
    assert len(lines) > 1000 and [each for each in lines if not re.fullmatch(line, each)] == []
