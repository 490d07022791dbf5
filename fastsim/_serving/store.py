"""Texts with ids and metadata: kept in SQLite, and searched in memory."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Iterator, Sequence

from pydantic_core import to_jsonable_python

from fastsim._retrieval.keyed import Entry, KeyedIndex
from fastsim._scoring.model import Model
from fastsim._search.index import Index
from fastsim._storage.container import MAGIC

_APPLICATION, _VERSION = int.from_bytes(b"fsim", "big"), 1


class StoreError(OSError):
    """The file can't be opened or written."""


class SavedIndex:
    """A file of `Index.save`, to search only. Ids are row numbers; its columns are metadata."""

    def __init__(self, saved: Index, model: Model, workers: int | None = None) -> None:
        carried, self.index = saved._state.carried, KeyedIndex(model, workers)
        columns = carried.table.to_pylist() if carried else [{}] * len(saved)
        columns = to_jsonable_python(columns, bytes_mode="base64", fallback=str)
        texts = ((row, saved[row]) for row in range(len(saved)))
        self.index.put([Entry(row, text, columns[row]) for row, text in texts if text is not None])


def is_saved_index(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(len(MAGIC)) == MAGIC


class Store:
    """A write returns once it is on disk. Only one thread may write at a time.

    The file holds no vectors, so it suits any model and any release.
    """

    def __init__(self, path: str, model: Model, workers: int | None = None) -> None:
        self._path, self.index = path, KeyedIndex(model, workers)
        # SQLite would let everyone read a new file.
        if not os.path.exists(path):
            os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        with self._errors_named():
            self._db = sqlite3.connect(os.path.abspath(path), timeout=1, check_same_thread=False)
            try:
                self._prepare()
                rows = self._db.execute("SELECT id, text, metadata FROM texts ORDER BY rowid")
                while part := rows.fetchmany(50_000):
                    self.index.put([Entry(json.loads(i), t, json.loads(m)) for i, t, m in part])
            except BaseException:
                self._db.close()
                raise

    def _prepare(self) -> None:
        run = self._db.execute
        # A second server would not see this one's writes.
        run("PRAGMA locking_mode = EXCLUSIVE")
        marks = [run(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")]
        is_new = not run("SELECT 1 FROM sqlite_master").fetchall()
        if not is_new and marks != [_APPLICATION, _VERSION]:
            raise StoreError(f"{self._path}: it is another program's, or needs a newer fastsim")
        run("PRAGMA journal_mode = WAL")
        run("PRAGMA synchronous = FULL")
        self._db.executescript(f"""
            BEGIN EXCLUSIVE;
            PRAGMA application_id = {_APPLICATION};
            PRAGMA user_version = {_VERSION};
            CREATE TABLE IF NOT EXISTS texts (
                key TEXT PRIMARY KEY, id TEXT NOT NULL, text TEXT NOT NULL, metadata TEXT NOT NULL
            );
            COMMIT;
        """)

    def put(self, entries: Sequence[Entry]) -> None:
        """Adds all or none. An id that is held gets the new text and metadata."""
        self.index.check(entries)
        rows = [(e.key, json.dumps(e.id), e.text, json.dumps(e.metadata)) for e in entries]
        with self._errors_named(), self._db:
            self._db.executemany("REPLACE INTO texts VALUES (?, ?, ?, ?)", rows)
        self.index.put(entries)

    def remove(self, ids: Sequence[str | int]) -> int:
        with self._errors_named(), self._db:
            self._db.executemany("DELETE FROM texts WHERE key = ?", [(str(id),) for id in ids])
        return self.index.remove(ids)

    def close(self) -> None:
        self._db.close()

    @contextlib.contextmanager
    def _errors_named(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            reason = "another program has it open" if "locked" in str(error) else error
            raise StoreError(f"{self._path}: {reason}") from None
