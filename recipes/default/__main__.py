"""Trains the bundled `default` further, refits what builds on it, and prints the figures.

A run that was stopped goes on from its cache. Delete `default/pairs` there to remake the pairs.
"""

import argparse
import subprocess
import sys

import torch

import fastsim
from fastsim._scoring.model_file import write_model
from recipes.default.calibrate import calibrate
from recipes.default.checkpoint import model_of, network_of
from recipes.default.examples import Examples
from recipes.default.pairs.sources import training_pairs
from recipes.default.train import Settings, train
from recipes.paths import BUNDLED, cache_dir

# Each runs in a process of its own, which reads the new files.
FOLLOWERS = ("fast", "accurate", "coverage", "multilingual.head", "default.report")


def bundle(model: fastsim.Model) -> None:
    model._pipeline.resources["aligner"].save(BUNDLED / "aligner.fsr")
    parts = model._pipeline, model._regressor, model._meta, model._rules
    write_model(BUNDLED / "default.fsm", *parts, as_bundled=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--start", default="default", help="a saved model to start from")
    parser.add_argument("--steps", type=int, default=Settings.steps)
    parser.add_argument("--rate", type=float, default=Settings.rate)
    options = parser.parse_args()
    torch.set_num_threads(1)  # The batches are too small to share.

    start = fastsim.load(options.start)
    network, examples = network_of(start), Examples(start, training_pairs(start))
    progress = cache_dir("default") / f"{start.signature[-12:]}-{options.steps}-{options.rate}.pt"
    train(network, examples, Settings(steps=options.steps, rate=options.rate), progress)
    calibrate(network, start)
    bundle(model_of(network, start))
    for recipe in FOLLOWERS:
        subprocess.run([sys.executable, "-m", f"recipes.{recipe}"], check=True)


if __name__ == "__main__":
    main()
