"""Rebuilds `fast` on the word records of `default`: `python -m recipes.fast`.

A small net learns the scores that `default` gives to the pairs of the training years, and to more
pairs made from their sentences. Gold labels in their place did worse on left-out subsets.
"""

import random
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.neural_network import MLPRegressor

import fastsim
from fastsim._engine.pipeline import Pipeline
from fastsim._scoring.model_file import write_model
from fastsim._storage import Resource
from recipes.default.pairs.texts import gold_subsets
from recipes.default.report import print_probes, print_year
from recipes.default.unknown_words import unknown_script_pairs, unknown_word_pairs
from recipes.paths import BUNDLED
from recipes.sts_data import LeakFilter, Subset

YEAR = 2016
NEIGHBOURS, STS_COPIES, HIDDEN, EPOCHS = 3, 8, 32, 40
AUXILIARIES = {"is", "are", "was", "were", "can", "will", "would", "should", "has", "have", "do"}
SMALL_WORDS = "the a this just also really very now".split()


def edited(text: str, pool: Sequence[str], rng: random.Random) -> str:
    """One small change, which may or may not matter: the teacher decides."""
    words, choice = text.split(), rng.random()
    at = rng.randrange(len(words))
    verbs = [i for i, word in enumerate(words) if word in AUXILIARIES]
    numbers = [i for i, word in enumerate(words) if word.isdigit()]
    if verbs and choice < 0.3:
        words.insert(rng.choice(verbs) + 1, rng.choice(["not", "not", "never", "also", "still"]))
    elif numbers and choice < 0.6:
        words[rng.choice(numbers)] = str(rng.randint(2, rng.choice([10, 100, 2000])))
    elif choice < 0.65:
        words[at] = rng.choice(rng.choice(pool).split())
    elif choice < 0.8 or len(words) < 4:
        words.insert(at, rng.choice(SMALL_WORDS))
    else:
        del words[at]
    return " ".join(words)


def made_pairs(subsets: Sequence[Subset]) -> Iterator[tuple[str, str]]:
    """The STS pairs, then neighbours, small edits, unrelated texts, fragments and paragraphs."""
    rng = random.Random(0)
    pairs = [pair for subset in subsets for pair in subset.pairs]
    yield from pairs * STS_COPIES
    texts = sorted({text for pair in pairs for text in pair})
    nearest, _ = fastsim.top_k(texts, texts, k=NEIGHBOURS + 1)
    for text, others in zip(texts, nearest, strict=True):
        yield from ((text, texts[other]) for other in others)
        yield from ((text, edited(text, texts, rng)) for _ in range(2))
        yield text, rng.choice(texts)
    for left, right in pairs:
        size = rng.randint(1, 4)
        yield " ".join(left.split()[-size:]), " ".join(right.split()[-size:])
        alike = rng.random()
        more = rng.sample(pairs, rng.randint(2, 12))
        lefts, rights = zip(
            *(
                (a, rng.choice([a, b]) if rng.random() < alike else rng.choice(texts))
                for a, b in more
            ),
            strict=True,
        )
        yield " ".join(lefts), " ".join(rights)


def fit(subsets: Sequence[Subset]) -> fastsim.Model:
    leaks = LeakFilter([YEAR])
    left, right = zip(
        *(p for p in made_pairs(subsets) if p[0] != p[1] and leaks.allows(*p)), strict=True
    )
    taught = list(zip(left, right, fastsim.score(left, right).tolist(), strict=True))
    unknown = [*unknown_word_pairs(taught, 6000), *unknown_script_pairs(3000)]
    left, right, scores = zip(*taught, *unknown, strict=True)

    pipeline = Pipeline(["fast"])
    rows = pipeline.features(left, right)
    mean, spread = rows.mean(0), rows.std(0)
    standardised, targets = (rows - mean) / spread, np.float32(scores)
    net = MLPRegressor(
        hidden_layer_sizes=[HIDDEN],
        alpha=0.05,
        random_state=0,
        learning_rate_init=3e-3,
    )
    for epoch in range(EPOCHS):
        # Ever larger batches settle the weights, as a falling rate would.
        net.set_params(batch_size=512 << 5 * epoch // EPOCHS)
        net.partial_fit(standardised, targets)
    weights = net.coefs_[0] / spread[:, None]
    arrays = {
        "layer0/weights": weights,
        "layer0/bias": net.intercepts_[0] - mean @ weights,
        "output": net.coefs_[1][:, 0],
        "bias": net.intercepts_[1],
        "direct": np.zeros(len(mean)),
    }
    regressor = Resource("net", {name: np.float32(array) for name, array in arrays.items()})
    return fastsim.Model(pipeline, regressor, {"name": "fast"}, fastsim.load()._rules)


def main() -> None:
    model = fit(gold_subsets())
    path = BUNDLED / "fast.fsm"
    write_model(path, model._pipeline, model._regressor, model._meta, model._rules, as_bundled=True)
    print_year(model, YEAR)
    print_probes(model)


if __name__ == "__main__":
    main()
