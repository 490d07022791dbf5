"""Rebuilds leaks.fsr from the design half of each source, in a minute: `python -m recipes.leaks`.

`pytest benchmarks/test_leaks.py` measures it on the held-out half.
"""

import random
import warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from fastsim._leaks.judge import USUAL_ITEMS, is_story
from fastsim._native._core import LEAK_MEASURES, Predictor
from fastsim._storage import Resource
from recipes.leaks.examples import Examples, examples, measured
from recipes.leaks.sources import SOURCES, families
from recipes.paths import BUNDLED

Arrays = dict[str, NDArray[np.float32]]

NETWORKS, HIDDEN = 4, 32
# Examples have far more leaks than real data do, so even odds are not enough.
LEAST_ODDS_OF_OTHER = 1.2
# Less than the 0.5% that is allowed, since new rows are flagged more often than those trained on.
STORIES_FLAGGED = 0.0035
OTHER_STORIES_WEIGHT = 0.15
# Most candidates are far from a leak, and a share of them stands for all.
MOST_CLEAN_PAIRS = 8000


def thinned(found: Examples) -> Examples:
    likeness = found.measures[:, -1] + found.measures[:, LEAK_MEASURES.index("item_soft_share")]
    chances = np.where(found.is_leak, 1, np.exp(4 * likeness))
    clean = ~found.is_leak
    chances[clean] = (chances[clean] * MOST_CLEAN_PAIRS / chances[clean].sum()).clip(max=1)
    kept = np.random.default_rng(0).random(len(chances)) < chances
    return found._replace(weights=found.weights / chances).take(kept)


def train(found: Examples, epochs: int) -> Arrays:
    """The mean of a few networks, laid side by side as one."""
    mean, spread = found.measures.mean(0), found.measures.std(0).clip(min=0.15)
    rows = (found.measures - mean) / spread
    settings = {"alpha": 0.1, "batch_size": 512, "learning_rate_init": 0.004, "max_iter": epochs}
    nets = [
        MLPClassifier(HIDDEN, random_state=seed, tol=0, **settings).fit(
            rows, found.is_leak, found.weights
        )
        for seed in range(NETWORKS)
    ]
    weights = np.hstack([net.coefs_[0] for net in nets]) / spread[:, None]
    arrays = {
        "layer0/weights": weights,
        "layer0/bias": np.hstack([net.intercepts_[0] for net in nets]) - mean @ weights,
        "output": np.hstack([net.coefs_[1][:, 0] for net in nets]) / NETWORKS,
        "bias": np.mean([net.intercepts_[1] for net in nets]),
        "direct": np.zeros(len(weights)),
    }
    return {name: np.asarray(array, np.float32) for name, array in arrays.items()}


def least_odds_of_story(network: Arrays, problems: list[str]) -> float:
    """The log odds that `STORIES_FLAGGED` of the clean rows reach."""
    predictor, highest = Predictor(Resource("net", network), len(LEAK_MEASURES)), []
    for seed in range(4):
        shuffled = random.Random(seed).sample(problems, len(problems))
        _, rows, measures = measured(shuffled[:USUAL_ITEMS], shuffled[USUAL_ITEMS:])
        highest.append(np.full(len(problems) - USUAL_ITEMS, -99.0))
        stories = is_story(measures)
        np.maximum.at(highest[-1], rows[stories], predictor.predict(measures[stories], 1))
    return float(np.quantile(highest, 1 - STORIES_FLAGGED))


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    design = {name: families(name, held_out=False) for name in SOURCES}
    stories, others = [], []
    for name, own in design.items():
        found = thinned(examples(name, own))
        rows = is_story(found.measures)
        others.append(found.take(~rows))
        if name != "word problems":
            found = found._replace(weights=found.weights * OTHER_STORIES_WEIGHT)
        stories.append(found.take(rows))
    story, other = (
        train(Examples(*map(np.concatenate, zip(*parts, strict=True))), epochs)
        for parts, epochs in ((stories, 40), (others, 15))
    )
    story["bias"] -= least_odds_of_story(story, [family[0] for family in design["word problems"]])
    other["bias"] -= LEAST_ODDS_OF_OTHER
    networks = {"story": story, "other": other}
    arrays = {f"{name}/{key}": a for name, net in networks.items() for key, a in net.items()}
    Resource("leaks", arrays).save(BUNDLED / "leaks.fsr")


if __name__ == "__main__":
    main()
