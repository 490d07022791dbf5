"""How the files here were made: python -m tests.format1.make

They stand for files that users have saved, so once released they are never made again. The models
mean nothing: their weights are random, so that a change in any feature moves a score.
"""

import itertools
import json
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor

import fastsim
from fastsim import resources
from fastsim._accurate.blend import KNOTS, Blend
from fastsim._accurate.model import AccurateModel, encoder_entry
from fastsim._export import export, stack
from fastsim._native import _core
from fastsim._pipeline import Pipeline
from fastsim._storage import Resource, array_words, word_array
from fastsim.resources._meteor import dictionary, read_table, with_table
from tests.format1 import ACCURATE, INDEX, MODEL, RESULTS
from tests.fuzz import samples

TEXTS = [
    "A dog runs in the park.",
    "The puppy ran after a bigger cat.",
    "The cat doesn't sleep on the couch",
    "A kitten sleeps on the sofa, and the dog chases the men!",
    "A man cuts a loaf of bread in Paris on 3 May 2021.",
    "The woman slices bread at the U.S. café for $2,000.50",
    "two thousand men cut 5km of e-mail",
    "“Dr. Kazimierz’s  naïve” catpark (qzxv) 東京 👍🏽",
    "dog",
    "Сегодня шёл дождь?",
    "A dog runs in the park. " * 3 + "The man's cat sleeps. " * 12,
]
WORDS = {word.lower() for tokens in fastsim.kernels.tokenize(TEXTS) for word in tokens["text"]}
OPTIONS = {"stop_words": 1, "importance_weights": 1, "tag_weights": 1}
rng = np.random.default_rng(0)


def cut_down(kind):
    """A bundled resource with only its first few words and those of TEXTS."""
    arrays = dict(resources.bundled(kind).arrays)
    if "weights" in arrays and arrays["weights"].dtype == np.int8:
        arrays["weights"] = rng.integers(-100, 100, 1024, np.int8)
    lists = {name: array_words(arrays[name]) for name in ("words", "endings") if name in arrays}
    kept = {
        name: np.array([row < 8 or word in WORDS for row, word in enumerate(words)])
        for name, words in lists.items()
    }
    rows = np.concatenate([np.zeros(0, bool), *kept.values()])
    arrays = {name: a[rows] if len(a) == len(rows) else a for name, a in arrays.items()}
    arrays |= {name: word_array(itertools.compress(lists[name], kept[name])) for name in lists}
    return Resource(kind, arrays)


def from_samples(folder):
    files = {"stop": samples.STOPWORDS, "ppdb": samples.PPDB, "mrc": samples.MRC}
    for name, text in (files | samples.WORDNET | samples.WEB1T | {"mt": samples.METEOR}).items():
        (folder / name).write_text(text, "utf-8")
    corpus = samples.CORPUS.splitlines()
    words = ["a", "the", "dog", "puppy", "man", "men"]
    lexicon = dictionary(words, words[:2], {"dog": [1, 300], "puppy": [300]}, {"men": ["man"]})
    table = {phrase: [paraphrase] for _, phrase, paraphrase in read_table(folder / "mt")}
    built = [
        resources.import_stopwords(folder / "stop"),
        resources.import_ppdb(folder / "ppdb"),
        resources.import_mrc(folder / "mrc"),
        resources.import_web1t(folder / "unigrams", folder / "bigrams"),
        resources.import_wordnet(folder, folder / "ic.dat"),
        resources.import_lemmas(folder),
        resources.train_count_vectors(corpus, min_count=1, top_contexts=4),
        resources.train_topics(corpus, topic_counts=[2, 5], iterations=20, min_count=1),
        resources.paper_word_regression(),
        with_table(lexicon, table, source="samples"),
        resources.bundled("beer"),
    ]
    return {resource.kind: resource for resource in built}


def random_net(width):
    shapes = {"direct": width, "bias": 1, "output": 32, "layer0/weights": (width, 32)}
    shapes |= {"layer0/bias": 32, "layer1/weights": (32, 32), "layer1/bias": 32}
    return Resource("net", {n: np.float32(rng.normal(0, 0.2, s)) for n, s in shapes.items()})


def random_additive(rows):
    """Reads every column, and has a product of hinges and a spline."""
    spread = np.where(rows.std(0) > 1e-3, rows.std(0), 1)
    weights = rng.choice([-0.03, 0.03], rows.shape[1]) / spread
    arrays = {
        "intercept": [2.5 - rows.mean(0) @ weights],
        "weights": weights,
        "product_weights": [0.1],
        "product_offsets": np.uint32([0, 2]),
        "hinge_columns": np.uint32([0, 1]),
        "hinge_knots": np.median(rows[:, :2], axis=0),
        "hinge_slopes": [1.0, -1.0],
        "spline_columns": np.uint32([0]),
        "spline_offsets": np.uint32([0, 2]),
        "piece_origins": [0.0, 0.321],
        "piece_coefficients": rng.normal(0, 0.05, 8),
    }
    return Resource("additive", arrays)


def random_model(own, options):
    groups = ["default", *sorted(_core.group_versions().keys() - {"default"})]
    pipeline = Pipeline(groups, options, own, fallback=cut_down)
    rows = pipeline.features(*zip(*itertools.permutations(TEXTS, 2), strict=True))
    base_width = len(Pipeline(["default"]).columns)

    def with_result(regressor, width):
        result = _core.Predictor(regressor, width).predict(rows[:, :width].copy(), 1)
        return np.column_stack([rows, result])

    net = random_net(base_width)
    rows = with_result(net, base_width)
    forest = ExtraTreesRegressor(9, max_depth=3, random_state=0).fit(rows, rng.random(len(rows)))
    rows = with_result(export(forest), rows.shape[1])
    stages = [net, export(forest), random_additive(np.float64(rows))]
    return fastsim.Model(pipeline, stack(stages, base_width), {"name": "format-1"})


def with_encoder():
    pipeline = Pipeline(["default"], fallback=cut_down)
    rows = pipeline.features(*zip(*itertools.permutations(TEXTS, 2), strict=True))
    blend = Blend(tuple(5 * knot**2 for knot in KNOTS), 0.5, 0.5)
    return AccurateModel(pipeline, random_additive(np.float64(rows)), {}, encoder_entry(blend))


def main():
    with tempfile.TemporaryDirectory() as folder:
        own = from_samples(Path(folder))
    model = random_model(own, {})
    model.save(MODEL)
    pairs = [f"{a} {b}" for a, b in itertools.permutations(TEXTS[:-3], 2)]
    corpus = [*TEXTS, None, TEXTS[0], *pairs]
    with mock.patch("fastsim._search.neighbours.GRAPH_FROM", 1):
        index = fastsim.Index(corpus, model=random_model(own, OPTIONS), workers=1)
    index.save(INDEX)
    accurate = with_encoder()
    accurate.save(ACCURATE)
    positions, scores = fastsim.top_k(TEXTS, index, k=5, method="index")
    results = {
        "texts": TEXTS,
        "scores": np.float64(model.cdist(TEXTS, TEXTS)).round(6).tolist(),
        "accurate_scores": np.float64(accurate.score(TEXTS[1:], TEXTS[:-1])).round(6).tolist(),
        "corpus": corpus,
        "best_positions": positions.tolist(),
        "best_scores": np.float64(scores).round(6).tolist(),
    }
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in results.items()]
    RESULTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
