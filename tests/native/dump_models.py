"""python -m tests.native.dump_models FOLDER

Writes each model for dump.hpp, with seeded pairs and the scores that it gives them here.
"""

import random
import sys
from pathlib import Path

import numpy as np

import fastsim
from fastsim._engine.pipeline import DETAILS_GROUP, Pipeline
from fastsim._scoring.catalog import MODELS
from fastsim._scoring.coverage import coverage_model
from fastsim._storage import Resource, bundled_resource
from tests.format1 import INDEX, small_model
from tests.format2.make_model import MODEL as FORMAT_2_MODEL
from tests.languages.samples import scrambled, with_noise
from tests.random_texts import random_pairs

PAIRS = 400


def strings(name, values):
    encoded = [value.encode("utf-8", "surrogatepass") for value in values]
    return {
        f"{name}/bytes": np.frombuffer(b"".join(encoded), np.uint8),
        f"{name}/offsets": np.cumsum([0, *map(len, encoded)]).astype(np.uint32),
    }


def dump(model, path):
    pipeline = model._pipeline
    left, right = random_pairs(random.Random(0), PAIRS)
    if pipeline.has_matcher:
        left[::2], right[::3] = scrambled(len(left[::2]), 1), scrambled(len(right[::3]), 2)
    arrays = {
        **model._container().arrays,
        **strings("kind", [model._regressor.kind]),
        **strings("groups", pipeline.groups),
        **strings("options", pipeline.options),
        **{f"option/{name}": np.float64([value]) for name, value in pipeline.options.items()},
        "top": np.float32([model._rules.top]),
        "ceiling": np.float32(model._rules.ceiling).ravel(),
        "documents": np.uint8([model._rules.documents]),
        **strings("left", left),
        **strings("right", right),
        "scores": model.score(left, right, on_error="nan"),
    }
    write_arrays(arrays, path)


def write_arrays(arrays, path):
    with open(path, "wb") as file:
        for name, a in arrays.items():
            fields = [name, a.dtype.kind, a.itemsize, a.nbytes, a.ndim, *a.shape]
            file.write(" ".join(map(str, fields)).encode() + b"\n" + a.tobytes())


def matcher_model():
    """Its score moves with each of the matcher's four answers."""
    hidden = np.zeros(32, np.float32)
    layer = {"layer0/weights": np.stack([hidden] * 4), "layer0/bias": hidden, "output": hidden}
    line = {"direct": np.full(4, 0.05, np.float32), "bias": np.float32(2.5)}
    return fastsim.Model(Pipeline(["matcher"]), Resource("net", layer | line))


def taught_model():
    """It has training's columns, and terms that are short enough for a fuzzer to meet."""
    default = fastsim.load()
    model = fastsim.Model(Pipeline([DETAILS_GROUP]), default._regressor, {}, default._rules)
    return model.with_synonyms(
        [["a", "5 kg of tea"], ["IT", "e-mail", "\u00bd"], ["not", "x.", "?"]]
    )


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    dump(small_model(), folder / "small.dump")
    dump(fastsim.Index.load(INDEX).model, folder / "small-with-options.dump")
    dump(fastsim.load(FORMAT_2_MODEL), folder / "small-format2.dump")
    dump(coverage_model("default"), folder / "coverage.dump")
    dump(matcher_model(), folder / "matcher.dump")
    dump(with_noise("entries", "habits"), folder / "multilingual-noise.dump")
    dump(taught_model(), folder / "taught.dump")
    write_arrays(bundled_resource("guards").arrays, folder / "guards.arrays")
    # The native part of `accurate` is `default`.
    for name in MODELS.keys() - {"accurate"}:
        dump(fastsim.load(name), folder / f"{name}.dump")
