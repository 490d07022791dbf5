"""Targets for the loaders of models and indexes. A file is refused with a ModelFileError, or works.

Nearly any changed byte would only fail the checksum. So an input is a JSON list of edits to a
sound file's manifest and arrays, and the result gets a right header.
"""

import json
import random
import zlib
from functools import cache, partial

import numpy as np

import fastsim
from fastsim._storage.container import ALIGNMENT, CHECKSUM_END, FORMAT_VERSION, HEADER, MAGIC
from tests.format1 import INDEX, MODEL
from tests.format2.make_index import INDEX as INDEX_2
from tests.fuzz.target import Target

DELETE = "delete"
NUMBERS = [0, 1, 2, -1, -2, 63, 64, 65, 255, 4096, 2**31 - 1, 2**31, 2**32, 2**63, 2**64, 10**400]
TYPES = ["|i1", "|u1", "<u2", "<i4", "<u4", "<i8", "<f4", "<f8", "|O", ">i4"]
OTHERS = [None, True, 0.5, 1e300, float("nan"), "", "nan", "\ud800", "a\0", [], {}, [[]], DELETE]
NAMES = ["default", "micro", "net", "trees", "stack", "model", "index", "aligner", "word_measure"]


@cache
def parts(path):
    """The manifest's text, and the bytes of the arrays."""
    data = path.read_bytes()
    start = HEADER.size + HEADER.unpack_from(data)[-1]
    return data[HEADER.size : start], data[start:]


def with_header(manifest, arrays):
    manifest += b" " * (-(HEADER.size + len(manifest)) % ALIGNMENT)
    sizes = HEADER.size + len(manifest) + len(arrays), len(manifest)
    checked = HEADER.pack(MAGIC, FORMAT_VERSION, 0, *sizes)[CHECKSUM_END:] + manifest + arrays
    return HEADER.pack(MAGIC, FORMAT_VERSION, zlib.crc32(checked), *sizes) + manifest + arrays


def edited(path, edits):
    """An edit is [keys that lead to a value, its replacement], or [an offset, new bytes in hex]."""
    manifest, arrays = json.loads(parts(path)[0]), bytearray(parts(path)[1])
    for place, value in edits:
        if isinstance(place, int):
            arrays[place : place + len(value) // 2] = bytes.fromhex(value)
            continue
        try:
            holder = manifest
            for key in place[:-1]:
                holder = holder[key]
            if value == DELETE:
                del holder[place[-1]]
            else:
                holder[place[-1]] = value
        except (LookupError, TypeError):
            pass  # an earlier edit took the place away
    return with_header(json.dumps(manifest).encode(), bytes(arrays))


def random_edit(path, rng):
    manifest = json.loads(parts(path)[0])
    if rng.random() < 0.4:
        # The native fuzzer covers a model's arrays, so an index's own come first.
        own = [name for name in manifest["arrays"] if not name.startswith("model/")]
        array = manifest["arrays"][rng.choice(own)]
        size, count = np.dtype(array["dtype"]).itemsize, max(1, int(np.prod(array["shape"])))
        number = rng.choice([rng.choice(NUMBERS), rng.randrange(70), rng.getrandbits(64)])
        new = (number % 256**size).to_bytes(size, "little")
        return [array["offset"] + size * rng.randrange(count), new.hex()]
    place, value = [], manifest
    while isinstance(value, dict | list) and value and (not place or rng.random() < 0.85):
        place.append(rng.choice([*value] if isinstance(value, dict) else range(len(value))))
        holder, value = value, value[place[-1]]
    if isinstance(holder, dict) and rng.random() < 0.15:
        place[-1] = rng.choice([*NAMES, "../x", "\ud800", ""])
    if type(value) is int and rng.random() < 0.5:
        return [place, value + rng.choice([-64, -1, 1, 64])]
    return [place, rng.choice(rng.choice([NUMBERS, TYPES, OTHERS, OTHERS, NAMES, [value]]))]


def mutate(path, data, seed):
    rng = random.Random(seed)
    kept = [edit for edit in json.loads(data or b"[]")[-3:] if rng.random() < 0.7]
    return json.dumps([*kept, random_edit(path, rng)]).encode()


def loader(path, load, use):
    def run(data, folder):
        (folder / "input").unlink(missing_ok=True)
        (folder / "input").write_bytes(edited(path, json.loads(data or b"[]")))
        try:
            loaded = load(folder / "input")
        except fastsim.ModelFileError:
            return False
        use(loaded)
        loaded.save(folder / "copy")
        return True

    return Target(run, lambda: [b"[]"], partial(mutate, path))


def use_model(model):
    scores = model.score(["A man cuts 2 loaves.", "café"], "The dog ran to Paris", workers=1)
    assert ((scores >= 0) & (scores <= 5)).all() and model.signature


def use_index(index):
    use_model(index.model)
    found, _ = fastsim.top_k(["A dog runs."], index, k=2, method="index", workers=1)
    assert all(index[position] for position in found[found >= 0])
    fastsim.near_duplicates(["A cat sleeps."], against=index, method="index", workers=1)


TARGETS = {
    "model-file": loader(MODEL, fastsim.load, use_model),
    "index-file": loader(INDEX, fastsim.Index.load, use_index),
    "index-file-2": loader(INDEX_2, fastsim.Index.load, use_index),
}
