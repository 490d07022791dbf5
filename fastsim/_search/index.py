"""A corpus made ready for search, which can be saved."""

import functools
import operator
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import OnError
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import Texts, as_batch
from fastsim._engine.word_measure import as_word_measure
from fastsim._errors import ModelFileError
from fastsim._native._core import TextBatch
from fastsim._scoring.catalog import ModelLike, model_from_container, resolve_model
from fastsim._scoring.model import Model
from fastsim._search.corpus import Corpus, can_be_scored
from fastsim._search.graph import Graph, Vectors
from fastsim._search.neighbours import Neighbours, embed
from fastsim._storage import Container, PathLike, read_container, write_container

INDEX_VERSION = 1
# So many texts are embedded again on load, to see that the stored vectors still hold.
PROBES = 32


class Index:
    """Texts with their sentence vectors and the model that scores them, for searching many times.

    Pass it as the corpus of `top_k` or as `against` of `near_duplicates`. `index[i]` is the text
    at position i, or None if that can't be scored. It never changes, can be shared by threads,
    survives `fork`, and pickles.
    """

    def __init__(
        self,
        texts: Texts,
        *,
        model: ModelLike = "default",
        workers: int | None = None,
        on_error: OnError = "raise",
    ) -> None:
        threads = resolve_workers(workers)
        self._model = resolve_model(model)
        self._corpus = Corpus.collapse(as_batch(texts), threads, on_error)
        self._neighbours = Neighbours(embed(self._model, self._corpus.texts, threads))
        self._neighbours.update_graph(threads)

    @property
    def model(self) -> Model:
        return self._model

    @functools.cached_property
    def _scorer(self) -> Model:
        """With room for the texts of the index, and for many queries."""
        return self._model._with_cache(2 * len(self._corpus) + 10_000)

    def __len__(self) -> int:
        return len(self._corpus.ids)

    def __getitem__(self, position: int) -> str | None:
        """-1, the padding of `top_k`, gives None."""
        if not -1 <= operator.index(position) < len(self):
            raise IndexError(f"position {position} is out of range for {len(self)} texts")
        text_id = self._corpus.ids[position] if position >= 0 else -1
        return self._corpus.texts[text_id] if text_id >= 0 else None

    def __repr__(self) -> str:
        return f"<fastsim.Index of {len(self):,} texts, model {self._model.name!r}>"

    def save(self, path: PathLike) -> None:
        """Write one file, whole or not at all, that holds the texts, the index and the model."""
        model = self._model._container()
        arrays = self._arrays() | {f"model/{name}": a for name, a in model.arrays.items()}
        meta = {"version": INDEX_VERSION, "model": model.meta}
        write_container(path, Container("index", meta, arrays))

    @classmethod
    def load(cls, path: PathLike, *, word_measure: Any = None) -> "Index":
        """Open a saved index. A damaged file raises `ModelFileError`.

        `word_measure` is as for `fastsim.load`.
        """
        _, meta, arrays = read_container(path, "index")
        functions = {} if word_measure is None else {"word_measure": as_word_measure(word_measure)}
        try:
            if meta.get("version") != INDEX_VERSION:
                raise ModelFileError("it is damaged, or needs a newer fastsim")
            model = Container("model", meta.get("model", {}), _section(arrays, "model/"))
            return _from_arrays(model_from_container(model, functions), arrays)
        except ModelFileError as error:
            raise ModelFileError(f"{os.fspath(path)}: {error}") from None

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_arrays, (self._model, self._arrays())

    def _arrays(self) -> dict[str, NDArray[Any]]:
        texts, graph = self._corpus.texts, self._neighbours.graph
        encoded = [str(texts[i]).encode() for i in range(len(texts))]
        links = {} if graph is None else graph.to_arrays()
        return {
            "text": np.frombuffer(b"".join(encoded), np.uint8),
            "offsets": np.cumsum([0, *map(len, encoded)], dtype=np.int64),
            "ids": self._corpus.ids,
            "vectors": self._neighbours.vectors,
            **{f"graph/{name}": array for name, array in links.items()},
        }


def _from_arrays(model: Model, arrays: Mapping[str, NDArray[Any]]) -> Index:
    def get(name: str, dtype: type, ndim: int = 1) -> NDArray[Any]:
        array = arrays.get(name)
        if array is None or array.dtype != dtype or array.ndim != ndim:
            raise ModelFileError(f"damaged: its {name!r} array is missing or of the wrong type")
        return array

    texts = _checked_texts(get("text", np.uint8), get("offsets", np.int64))
    corpus = Corpus(texts, _checked_ids(get("ids", np.int64), len(texts)))
    vectors, graph = _current_vectors(model, texts, get("vectors", np.int8, ndim=2)), None
    if _section(arrays, "graph/"):
        parts = (get(f"graph/{name}", np.int32) for name in ("levels", "links", "entry"))
        graph = Graph.from_arrays(vectors, *parts)
    index = Index.__new__(Index)
    index._model, index._corpus, index._neighbours = model, corpus, Neighbours(vectors, graph)
    return index


def _section(arrays: Mapping[str, NDArray[Any]], prefix: str) -> dict[str, NDArray[Any]]:
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}


def _checked_texts(text: NDArray[np.uint8], offsets: NDArray[np.int64]) -> TextBatch:
    import pyarrow as pa

    is_rising = len(offsets) > 0 and np.all(offsets[1:] > offsets[:-1])
    if not is_rising or offsets[0] != 0 or offsets[-1] != len(text):
        raise ModelFileError("damaged: its offsets do not fit its texts")
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(text)]
    texts = as_batch(pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers))
    if not can_be_scored(texts, 1, "nan").all():
        raise ModelFileError("damaged: it holds a text that can't be scored")
    return texts


def _checked_ids(ids: NDArray[np.int64], count: int) -> NDArray[np.int64]:
    """Every id below `count` must occur, each for the first time after the one before it."""
    highest = np.maximum.accumulate(np.concatenate([[-1], ids]))
    if np.any(ids < -1) or highest[-1] != count - 1 or np.any(np.diff(highest) > 1):
        raise ModelFileError("damaged: its rows do not fit its texts")
    return ids


def _current_vectors(model: Model, texts: TextBatch, stored: Vectors) -> Vectors:
    """Some models borrow their sentence vectors from a bundled one, which a release may change.

    The old graph still links texts of like meaning, so only the vectors are then made anew.
    """
    if len(stored) != len(texts):
        raise ModelFileError("damaged: its vectors do not fit its texts")
    probes = np.arange(min(PROBES, len(texts)))
    if np.array_equal(embed(model, texts.take(probes), 1), stored[probes]):
        return stored
    return embed(model, texts, resolve_workers(None))
