"""Builds the papers' six bundled models: `python -m recipes.papers.models [NAME ...]`.

They are fitted to the bundled resources, so run this again after rebuilding any of those.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fastsim import SimilarityRegressor
from fastsim._scoring.model_file import write_model
from recipes.paths import BUNDLED
from recipes.sts_data import NOISY, RESEARCH_ONLY, training_subsets

# Each model's features and regressor.
MODELS = {
    "macro": ("macro", "random_forest"),
    "micro": ("micro", "random_forest"),
    "hybrid": ("hybrid", "random_forest"),
    "saarsheff-linear": ("saarsheff", "linear"),
    "saarsheff-boosted": ("saarsheff", "boosted"),
    "saarsheff-xgboost": ("saarsheff", "xgboost"),
}
# Cyrillic, Greek, Arabic and emoji; and Chinese.
ALPHABETS = [range(0x430, 0x450), range(0x3B1, 0x3CA), range(0x627, 0x63B), range(0x1F600, 0x1F650)]
HAN = range(0x4E00, 0x5A00)


def short_unrelated_pairs(count: int) -> Iterator[tuple[str, str]]:
    """A few made-up words in another script. The texts share only their last mark."""
    rng = random.Random(0)

    def text(alphabet: range, letters: int, mark: str) -> str:
        words = (
            "".join(map(chr, rng.choices(alphabet, k=letters)))
            for _ in range(rng.choice([1, 1, 2, 3]))
        )
        return ("" if alphabet is HAN else " ").join(words) + mark

    for _ in range(count):
        alphabet = rng.choice([*ALPHABETS, HAN, HAN])
        letters = 1 if alphabet.start > 0x1000 else rng.randint(2, 6)
        mark = rng.choice(".!?。।؟")
        yield text(alphabet, letters, mark), text(alphabet, letters, mark)


def fit(
    features: Any,
    regressor: str,
    test_year: int = 2016,
    unrelated: Sequence[tuple[str, str]] = (),
    resources: Any = None,
) -> SimilarityRegressor:
    """A model that has seen only the years before `test_year`, and none of its sentences."""
    subsets = training_subsets(test_year, without=NOISY + RESEARCH_ONLY)
    pairs = [pair for subset in subsets for pair in subset.pairs]
    gold = np.concatenate([subset.gold for subset in subsets])
    sources = [f"{subset.folder}/{subset.name}" for subset in subsets for _ in subset.gold]
    unfitted = SimilarityRegressor(
        features=features, regressor=regressor, resources=resources, validate=False
    )
    # A source of one pair keeps its label as it is.
    sources += [f"unrelated/{number}" for number in range(len(unrelated))]
    return unfitted.fit([*pairs, *unrelated], np.pad(gold, (0, len(unrelated))), groups=sources)


def train(name: str, test_year: int = 2016) -> SimilarityRegressor:
    # Asiya's n-grams count punctuation, which is half of a very short text.
    count = 150 if name.startswith("saarsheff") else 0
    return fit(*MODELS[name], test_year, list(short_unrelated_pairs(count)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(MODELS)}")
    for name in parser.parse_args().names or MODELS:
        fitted, path = train(name), BUNDLED / f"{name}.fsm"
        dropped = fitted.feature_names_[~fitted.support_].tolist()
        notes = {"name": name, "trained_on": "STS 2012-2015", "low_variance": dropped}
        write_model(path, fitted.model_._pipeline, fitted.model_._regressor, notes, as_bundled=True)
        print(f"{path.name}: {path.stat().st_size / 1e6:.2f} MB, {len(dropped)} columns dropped")


if __name__ == "__main__":
    main()
