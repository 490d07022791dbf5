"""Trains the tagger, chunker, recogniser and parser: `python -m recipes.syntax.train [TASK ...]`.

The last three read the bundled tagger's tags, so the tagger comes first.
"""

import argparse
import random
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsim._native import _core
from fastsim._storage import Resource, word_array
from recipes.paths import BUNDLED
from recipes.syntax import treebanks
from recipes.syntax.examples import CASINGS, Example, examples


class Settings(NamedTuple):
    weight_count: int
    margin: int
    epochs: int


SETTINGS = {
    "tagger": Settings(900_000, 40, 6),
    "chunker": Settings(250_000, 40, 3),
    "recogniser": Settings(750_000, 20, 6),
    "parser": Settings(750_000, 50, 5),
}
# How often a sentence is shown in each of CASINGS.
CASING_SHARES = (0.75, 0.15, 0.1)
# Rarer words count as unknown, which teaches the classifiers what to do with such words.
LEXICON_MIN_COUNT = 3
# A word this common, whose commonest tag has this share, skips the classifier.
SURE_COUNT, SURE_SHARE = 20, 0.997
USUAL_SHARE = 0.03


def lexicon(training: list[Example]) -> dict[str, NDArray[np.uint8]]:
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for example in training:
        for token, tag in zip(example.tokens, example.labels, strict=True):
            counts[token.lower()][tag] += 1
    no_tag = len(_core.syntax_label_names("tagger"))
    rows = {}
    for word, tags in sorted(counts.items(), key=lambda item: -item[1].total()):
        total, commonest = tags.total(), tags.most_common(3)
        if total >= LEXICON_MIN_COUNT:
            usual = [tag for tag, count in commonest if count >= USUAL_SHARE * total]
            sure = total >= SURE_COUNT and commonest[0][1] >= SURE_SHARE * total
            rows[word] = [*usual, no_tag, no_tag][:3] + [sure]
    return {"words": word_array(rows), "lexicon": np.array(list(rows.values()), np.uint8)}


def quantize(weights: NDArray[np.float32]) -> NDArray[np.int8]:
    """Only the order of the scores matters, so no scale is kept. A few outliers are clipped."""
    largest = np.quantile(np.abs(weights[weights != 0]), 0.9999)
    return np.clip(np.rint(weights * (127 / largest)), -127, 127).astype(np.int8)


def train(
    task: str, training: list[Example], settings: Settings, tagger: Resource | None
) -> Resource:
    """`tagger` is None when it is the task."""
    arrays = lexicon(training) if tagger is None else {}
    tagger = tagger or Resource("tagger", {**arrays, "weights": np.zeros(1024, np.int8)})
    trainer = _core.SyntaxTrainer(task, tagger, settings.weight_count, settings.margin)
    rng = random.Random(0)
    for _ in range(settings.epochs):
        casings = rng.choices(list(CASINGS.values()), CASING_SHARES, k=len(training))
        for example, recase in zip(rng.sample(training, len(training)), casings, strict=True):
            trainer.learn(recase(example.text), example.labels)
    weights = quantize(trainer.averaged_weights())
    return Resource(task, {**arrays, "weights": weights}, {"sentences": len(training)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help=", ".join(SETTINGS))
    tasks = parser.parse_args().tasks or list(SETTINGS)
    labelled = list(treebanks.teacher_labelled(held_out=False))
    for task in tasks:
        training = examples(labelled, task)
        tagger = None if task == "tagger" else Resource.load(BUNDLED / "tagger.fsr")
        resource = train(task, training, SETTINGS[task], tagger)
        resource.save(BUNDLED / f"{task}.fsr")
        print(resource, f"from {len(training):,} sentences", flush=True)


if __name__ == "__main__":
    main()
