"""An index whose texts have their user's ids and metadata, for the server and the adapters."""

import itertools
import re
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from fastsim._retrieval.api import retrieve
from fastsim._scoring.model import Model
from fastsim._scoring.same import SAME_FROM
from fastsim._search.api import near_duplicates, top_k
from fastsim._search.index import Index

Measure: TypeAlias = Literal["score", "same", "relevance"]
Where: TypeAlias = Mapping[str, Any] | Callable[["Entry"], bool] | None

# An index is built anew once it has this many dead rows more than live ones.
_SLACK = 1000
_WIDENING = 8
_SENTENCE_END = re.compile(r"\n|(?<=[.?!:]) ")


class Entry(NamedTuple):
    id: str | int
    text: str
    metadata: dict[str, Any]

    @property
    def key(self) -> str:
        return str(self.id)


Hits: TypeAlias = list[tuple[Entry, float]]


class KeyedIndex:
    """Threads can share it, and a search seldom waits for a write.

    Removing from an `Index` copies it, so a removed row stays there, dead, until a search meets it.
    """

    def __init__(self, model: Model, workers: int | None = None) -> None:
        self._model, self._workers, self._changing = model, workers, threading.Lock()
        self._by_key: dict[str, tuple[int, Entry]] = {}
        self._build()

    def _build(self) -> None:
        entries = [entry for _, entry in self._by_key.values()]
        index = Index([entry.text for entry in entries], model=self._model, workers=self._workers)
        self._by_key = {entry.key: (row, entry) for row, entry in enumerate(entries)}
        self._searched, self._dead = (index, dict(enumerate(entries))), list[int]()

    def __len__(self) -> int:
        return len(self._by_key)

    def ids(self, most: int | None = None) -> list[str]:
        """The oldest first."""
        with self._changing:
            return list(itertools.islice(self._by_key, most))

    def get(self, ids: Iterable[str | int]) -> list[Entry]:
        with self._changing:
            keys = dict.fromkeys(map(str, ids))
            return [self._by_key[key][1] for key in keys if key in self._by_key]

    def check(self, entries: Sequence[Entry]) -> None:
        """Raises the `TextError` that `put` would."""
        self._model.embed([entry.text for entry in entries], workers=self._workers)

    def put(self, entries: Sequence[Entry]) -> None:
        """Adds all or none. An entry replaces the one with its id."""
        with self._changing:
            index, by_row = self._searched
            rows = index.add([entry.text for entry in entries], workers=self._workers)
            for row, entry in zip(rows.tolist(), entries, strict=True):
                self._forget(entry.key)
                self._by_key[entry.key], by_row[row] = (row, entry), entry
            self._compact()

    def remove(self, ids: Iterable[str | int]) -> int:
        """Returns how many of them were held."""
        with self._changing:
            count = sum(self._forget(str(id)) for id in ids)
            self._compact()
            return count

    def _forget(self, key: str) -> bool:
        if held := self._by_key.pop(key, None):
            del self._searched[1][held[0]]
            self._dead.append(held[0])
        return held is not None

    def _compact(self) -> None:
        if len(self._searched[0]) > 2 * len(self) + _SLACK:
            self._build()

    def search(
        self, query: str, k: int, by: Measure, cutoff: float | None = None, where: Where = None
    ) -> Hits:
        """The best `k` that pass `where`: a test, or values that their metadata must have."""
        asked = query, k, by, cutoff or 0, _as_test(where)
        # Dead rows would count towards how rare a word is.
        if by == "relevance" and self._dead:
            with self._changing:
                self._drop_dead()
        if (hits := self._search(*asked)) is None:
            with self._changing:
                self._drop_dead()
                hits = self._search(*asked)
        assert hits is not None
        return hits

    def _drop_dead(self) -> None:
        if self._dead:
            self._searched[0].remove(self._dead)
            self._dead = []

    def _search(
        self, query: str, k: int, by: Measure, cutoff: float, passes: Callable[[Entry], bool]
    ) -> Hits | None:
        """None if it met a dead row, or a write that is under way."""
        (index, by_row), count = self._searched, k
        while by_row:
            ranked = self._ranked(index, query, min(count, len(index)), by)
            ranked = [(row, score) for row, score in ranked if score >= cutoff]
            hits = [(entry, score) for row, score in ranked if (entry := by_row.get(row))]
            if len({entry.key for entry, _ in hits}) < len(ranked):
                return None
            hits = [hit for hit in hits if passes(hit[0])]
            if len(hits) >= k or len(ranked) < count or by == "same":
                return hits[:k]
            count *= _WIDENING
        return []

    def _ranked(self, index: Index, query: str, count: int, by: Measure) -> list[tuple[int, float]]:
        """Rows and scores, best first. By `same` it gives every match, whatever `count` is."""
        if by == "same":
            return self._stand_ins(index, query)
        rank: Any = retrieve if by == "relevance" else top_k
        best, scores = rank([query], index, k=count, workers=self._workers)
        return [
            hit for hit in zip(best[0].tolist(), scores[0].tolist(), strict=True) if hit[0] >= 0
        ]

    def _stand_ins(self, index: Index, query: str) -> list[tuple[int, float]]:
        rows = near_duplicates([query], against=index, workers=self._workers)[1].tolist()
        texts = {row: text for row in rows if (text := index[row]) and self._agree(query, text)}
        chances = self._model.same(query, list(texts.values()), workers=self._workers)
        # Of equals, the text that was asked for wins, and then the newest.
        found = zip(texts, chances.tolist(), strict=True)
        return sorted(found, key=lambda hit: (-hit[1], texts[hit[0]] != query, -hit[0]))

    def _agree(self, left: str, right: str) -> bool:
        """Whether the sentences that differ are the same too: a template must not outweigh them."""
        ours, theirs = ([*filter(str.strip, _SENTENCE_END.split(text))] for text in (left, right))
        shared = set(ours) & set(theirs)
        # Steps in another order, or a line that comes once more, ask for another answer.
        if [s for s in ours if s in shared] != [s for s in theirs if s in shared]:
            return False
        left = " ".join(sentence for sentence in ours if sentence not in shared)
        right = " ".join(sentence for sentence in theirs if sentence not in shared)
        return not self._model.same(left, right) < SAME_FROM  # NaN if a side has none


def _as_test(where: Where) -> Callable[[Entry], bool]:
    if callable(where):
        return where
    wanted = (where or {}).items()
    return lambda entry: all(
        name in entry.metadata and _is_equal(entry.metadata[name], value) for name, value in wanted
    )


def _is_equal(held: Any, wanted: Any) -> bool:
    """To Python, but not in JSON, true is 1."""
    return bool(held == wanted) and isinstance(held, bool) == isinstance(wanted, bool)
