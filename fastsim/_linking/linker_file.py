"""A fitted linker in the container of docs/model-files.md."""

import os
from typing import NamedTuple

import numpy as np

from fastsim._errors import ModelFileError
from fastsim._linking.estimation import CONTEXT_WIDTH, Weights
from fastsim._linking.evidence import width
from fastsim._linking.fields import Field
from fastsim._linking.kinds import KINDS
from fastsim._linking.labels import Labels
from fastsim._linking.telling_words import TellingWords
from fastsim._storage import Container, PathLike, read_container, write_container

VERSION = 1


class Fitted(NamedTuple):
    fields: list[Field]
    weights: Weights
    labels: Labels


def save_linker(path: PathLike, fitted: Fitted, one_to_one: bool) -> None:
    fields, weights, labels = fitted
    meta = {"version": VERSION, "one_to_one": one_to_one, "fields": [f._asdict() for f in fields]}
    arrays = {
        "own": weights.own,
        "correction": weights.correction,
        "words/hashes": weights.words.hashes,
        "words/weights": weights.words.weights,
        "labels/hashes": labels.hashes,
        "labels/matches": labels.matches.astype(np.uint8),
    }
    write_container(path, Container("linker", meta, arrays))


def load_linker(path: PathLike) -> tuple[Fitted, bool]:
    _, meta, arrays = read_container(path, "linker")
    if meta.get("version") != VERSION:
        raise ModelFileError(f"{os.fspath(path)}: it is damaged, or needs a newer fastsim")
    try:
        fields = [Field(tuple(f["left"]), tuple(f["right"]), f["kind"]) for f in meta["fields"]]
        numbers = [
            arrays[name].astype(np.float64) for name in ("own", "correction", "words/weights")
        ]
        words = TellingWords(arrays["words/hashes"].astype(np.uint64), numbers[2])
        labels = Labels(
            arrays["labels/hashes"].astype(np.uint64), arrays["labels/matches"].astype(bool)
        )
        size = width(len(fields))
        is_valid = (
            fields
            and all(f.left and f.right and f.kind in KINDS for f in fields)
            and all(isinstance(name, str) for f in fields for name in f.left + f.right)
            and [part.shape for part in numbers]
            == [(size,), (size + CONTEXT_WIDTH,), (len(words.hashes),)]
            and words.hashes.ndim == 1
            and all((np.abs(part) < 1e6).all() for part in numbers)
            and labels.hashes.shape == (len(labels.matches), 2)
            and labels.matches.ndim == 1
            and isinstance(meta["one_to_one"], bool)
        )
    except (KeyError, TypeError):
        is_valid = False
    if not is_valid:
        raise ModelFileError(f"{os.fspath(path)}: damaged: it does not describe a linker")
    return Fitted(fields, Weights(numbers[0], numbers[1], words), labels), meta["one_to_one"]
