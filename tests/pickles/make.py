"""How the files here were made, with release 0.1 installed: python -m tests.pickles.make

They stand for pickles that users keep, so they are never made again. To load under other versions
of the libraries, they hold no scikit-learn tree, whose layout changes, and no Numba dispatcher.
"""

import io
import itertools
import json
import pickle
import tarfile
from unittest import mock

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge

import fastsim
from fastsim._selection import select
from fastsim.features import MicroFeatures, NgramFeatures
from fastsim.integrations import BatchScorer
from fastsim.predictor import compile_estimator
from tests.format1 import ACCURATE, MODEL
from tests.pickles import LEFT, PAIRS, PICKLES, RESULTS, RIGHT, TEXTS, results_of, same_initial


class Pickler(pickle.Pickler):
    def reducer_override(self, value):
        if isinstance(value, fastsim.WordMeasure):
            return value.__reduce__()[0], (same_initial,)
        return NotImplemented


def fitted(**settings):
    pairs = list(itertools.combinations(TEXTS, 2))
    gold = fastsim.score(*zip(*pairs, strict=True), model="hybrid")
    return fastsim.SimilarityRegressor(workers=1, **settings).fit(pairs, gold)


def adapted():
    """From a small stand-in for `default`, whose aligner would take 20 MB."""
    small = fastsim.load(ACCURATE)
    small = fastsim.Model(small._pipeline, small._regressor)
    with (
        mock.patch("fastsim._regressor.estimator.load", lambda _: small),
        mock.patch("fastsim._selection.load", lambda _: small),
    ):
        return fitted(features="default", regressor=Ridge())


def objects():
    model, measure = fastsim.load(MODEL), fastsim.WordMeasure(same_initial)
    own = model._pipeline.resources
    micro = {kind: own[kind] for kind in select("micro").pipeline().resources}
    compiled = fitted(features=NgramFeatures(), regressor=Ridge(), gold_range=(0, 6))
    return {
        "compiled regressor": compiled,
        "uncompiled regressor": fitted(features="ngram", regressor=KernelRidge(kernel="rbf")),
        "MARS regressor": fitted(features="ngram", regressor="mars"),
        "adapted regressor": adapted(),
        "regressor with a selection": fitted(features=select("ngram+beer"), regressor=Ridge()),
        "importances": compiled.importances(),
        "model": model,
        "bundled model": fastsim.load("saarsheff-linear"),
        "model with an encoder": fastsim.load(ACCURATE),
        "index": fastsim.Index(TEXTS, model=model),
        "transformer": NgramFeatures(),
        "fitted transformer": MicroFeatures(word_measure=measure, resources=micro).fit(PAIRS),
        "word measure": measure,
        "predictor": compile_estimator(Ridge().fit(np.eye(3), [1, 2, 4])),
        "batch scorer": BatchScorer("a", "b", model=model),
        "explanation": fastsim.explain(TEXTS[4], TEXTS[5], model=model),
        "matrices": fastsim.kernels.word_similarity_matrix(LEFT, RIGHT, measure="levenshtein"),
    }


def main():
    lines = []
    with tarfile.open(PICKLES, "w:xz") as archive:
        for name, thing in objects().items():
            results = np.float64(results_of(thing)).round(6).tolist()
            lines.append(f"{json.dumps(name)}: {json.dumps(results)}")
            Pickler(file := io.BytesIO(), 4).dump(thing)
            entry = tarfile.TarInfo(name)
            entry.size = file.tell()
            archive.addfile(entry, io.BytesIO(file.getvalue()))
    RESULTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
