"""A corpus made ready for search, which can change and be saved."""

import contextlib
import errno
import fcntl
import functools
import operator
import os
import threading
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastsim._engine.pipeline import OnError
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import Texts, as_batch
from fastsim._engine.word_measure import as_word_measure
from fastsim._errors import ModelFileError
from fastsim._scoring.catalog import ModelLike, model_from_container, resolve_model
from fastsim._scoring.model import Model
from fastsim._search.arrays import Ids
from fastsim._search.index_file import READABLE_VERSIONS, VERSION, Arrays, IndexState, section
from fastsim._search.index_store import IndexStore
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun
from fastsim._storage import Container, PathLike, read_container, write_container
from fastsim._storage.container import HEADER

# Held while any index changes. A reader holds it only to get the state, which never changes.
_changing = threading.Lock()


def _forget_other_threads() -> None:
    global _changing
    _changing = threading.Lock()


os.register_at_fork(after_in_child=_forget_other_threads)


class Index:
    """Texts with their vectors and the model that scores them, for searching many times.

    Pass it as the corpus of `top_k` or as `against` of `near_duplicates`. `index[i]` is the text
    of row i, or None if that was removed or can't be scored. It can be shared by threads, survives
    `fork`, and pickles. A search or a save sees it before a change or after, never between.
    """

    # The name of the column that the command made it from.
    _column: str | None = None
    # The header, with its checksum, of each file that it was loaded from or saved to.
    _headers: Mapping[str, bytes] = {}

    def __init__(
        self,
        texts: Texts,
        *,
        model: ModelLike = "default",
        workers: int | None = None,
        on_error: OnError = "raise",
    ) -> None:
        self._model = resolve_model(model)
        self._store = IndexStore(IndexState(self._read(texts, workers, on_error)))

    def _read(self, texts: Texts, workers: int | None, on_error: OnError) -> DistinctRows:
        run = SearchRun(self._model, resolve_workers(workers))
        return DistinctRows.read(run, [as_batch(texts)], on_error).scorable()

    @property
    def _state(self) -> IndexState:
        with _changing:
            return self._store.state

    @property
    def model(self) -> Model:
        return self._model

    @functools.cached_property
    def _scorer(self) -> Model:
        """With room for the texts of the index, and for many queries."""
        return self._model._with_cache(2 * len(self._state.rows) + 10_000)

    def __len__(self) -> int:
        """How many row numbers were given out, with those of removed rows."""
        return len(self._store)

    def __getitem__(self, position: int) -> str | None:
        """-1, the padding of `top_k`, gives None."""
        rows = self._state.rows
        if not -1 <= operator.index(position) < len(rows.ids):
            raise IndexError(f"position {position} is out of range for {len(rows.ids)} texts")
        text_id = rows.ids[position] if position >= 0 else -1
        return rows.columns[0].texts[text_id] if text_id >= 0 else None

    def __repr__(self) -> str:
        return (
            f"<fastsim.Index of {len(self._state.rows.rows):,} texts, model {self._model.name!r}>"
        )

    def add(self, texts: Texts, *, workers: int | None = None, on_error: OnError = "raise") -> Ids:
        """Append texts, and return their row numbers. If one is refused, none is added."""
        return self._add_rows(self._read(texts, workers, on_error))

    def _add_rows(self, added: DistinctRows, other_columns: Any = None) -> Ids:
        """`other_columns` is an Arrow table with a row for each added row."""
        with _changing:
            self._store.add(added, other_columns)
            return len(self._store) - len(added.ids) + np.arange(len(added.ids))

    def remove(self, rows: ArrayLike) -> None:
        """Forget the texts of these rows. Other rows keep their numbers, and none is used again.

        Removing a row twice does nothing more. If a number is out of range, none is removed.
        """
        numbers = np.atleast_1d(list(rows) if isinstance(rows, set | frozenset) else rows)
        if numbers.ndim != 1 or (numbers.size and numbers.dtype.kind not in "iu"):
            raise TypeError(
                f"rows must be row numbers, got {numbers.dtype} of shape {numbers.shape}"
            )
        with _changing:
            held, carried = self._store.state
            for number in numbers[(numbers < 0) | (numbers >= len(held.ids))]:
                raise IndexError(f"row {number} is out of range for {len(held.ids)} texts")
            removed = numbers.astype(np.int64)
            carried = carried and carried.without(removed)
            self._store = IndexStore(IndexState(held.without(removed), carried))

    def save(self, path: PathLike) -> None:
        """Write one file, whole or not at all, with the texts, their vectors and the model.

        If another program has changed the file since this index read or wrote it, that change would
        be lost, so `FileExistsError` is raised.
        """
        model, target = self._model._container(), os.path.realpath(path)
        meta = {"version": VERSION, "model": model.meta, "column": self._column}
        arrays = {f"model/{name}": array for name, array in model.arrays.items()}
        with _folder_locked(os.path.dirname(target)):
            if target in self._headers and _header(target) not in (b"", self._headers[target]):
                reason = "it has changed since it was read; load it again, and repeat the change"
                raise FileExistsError(errno.EEXIST, reason, os.fspath(path))
            write_container(path, Container("index", meta, self._state.to_arrays() | arrays))
            self._headers = {**self._headers, target: _header(target)}

    @classmethod
    def load(cls, path: PathLike, *, word_measure: Any = None) -> "Index":
        """Open a saved index. A damaged file raises `ModelFileError`.

        `word_measure` is as for `fastsim.load`.
        """
        header = _header(path)  # first, so that a save in between counts as a change
        _, meta, arrays = read_container(path, "index")
        functions = {} if word_measure is None else {"word_measure": as_word_measure(word_measure)}
        try:
            if meta.get("version") not in READABLE_VERSIONS:
                raise ModelFileError("it is damaged, or needs a newer fastsim")
            model = Container("model", meta.get("model", {}), section(arrays, "model/"))
            index = _from_arrays(model_from_container(model, functions), arrays)
        except ModelFileError as error:
            raise ModelFileError(f"{os.fspath(path)}: {error}") from None
        index._column = column if isinstance(column := meta.get("column"), str) else None
        index._headers = {os.path.realpath(path): header}
        return index

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_arrays, (self._model, self._state.to_arrays()), {"_headers": self._headers}


def _from_arrays(model: Model, arrays: Arrays) -> Index:
    index = Index.__new__(Index)
    index._model = model
    state = IndexState.from_arrays(SearchRun(model, resolve_workers(None)), arrays)
    index._store = IndexStore(state, (arrays["text"], arrays["offsets"]))
    return index


def _header(path: PathLike) -> bytes:
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read(HEADER.size)


@contextlib.contextmanager
def _folder_locked(folder: str) -> Iterator[None]:
    """A save replaces the file, so a lock on that would not last."""
    with contextlib.ExitStack() as stack:
        # Some network file systems have no locks. The check still catches all but a close race.
        with contextlib.suppress(OSError):
            stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            stack.callback(fcntl.flock, descriptor, fcntl.LOCK_UN)  # a forked child shares it
        yield
