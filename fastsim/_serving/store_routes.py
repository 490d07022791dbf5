"""Search, add, get and remove, on the store of --index."""

import contextlib
import json
import uuid
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from fastsim._retrieval.keyed import Entry, Measure
from fastsim._serving.errors import Refusal
from fastsim._serving.lanes import MEDIUM
from fastsim._serving.service import Batch, Body, Service
from fastsim._serving.store import SavedIndex, Store, StoreError

PATHS = ("/search", "/add", "/get", "/remove")
Id = Annotated[str, Field(min_length=1, max_length=1000)] | int


class Item(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")
    id: Id | None = Field(None, description='by default, a new one; 7 and "7" are one id')
    text: str
    metadata: dict[str, Any] | None = None


class Items(Body):
    is_write = True
    items: Batch[Item]

    def size(self) -> tuple[int, int]:
        return len(self.items), sum(len(item.text) for item in self.items)


class Wanted(Body):
    effort = 10
    ids: Batch[Id]

    def size(self) -> tuple[int, int]:
        return len(self.ids), 0


class Unwanted(Wanted):
    is_write = True


class Query(Body):
    # A query is scored against a few hundred texts.
    effort = 500
    query: str
    k: int = Field(10, ge=1)
    by: Measure = Field("score", description="`same` gives only texts that can stand in for it")
    score_cutoff: Annotated[float, Field(ge=0, le=5)] | None = None
    where: dict[str, Any] | None = Field(None, description="values that the metadata must have")

    def size(self) -> tuple[int, int]:
        # By relevance, the first search after a write reads every text again.
        return self.k, len(self.query) + self.k + (MEDIUM // self.effort) * (self.by == "relevance")


class Ids(BaseModel):
    ids: list[str | int]


class Removed(BaseModel):
    removed: int


class Stored(BaseModel):
    id: str | int
    text: str
    metadata: dict[str, Any]


class Found(BaseModel):
    items: list[Stored]


class Hit(Stored):
    score: float


class Hits(BaseModel):
    matches: list[Hit]


def add_store_routes(service: Service, store: Store | SavedIndex) -> None:
    @service.post("/search", Hits, "Store")
    def search(body: Query) -> Any:
        """The best matches, best first. For a cache, ask `by` `same`, with `k` 1."""
        if body.by != "score" and (body.score_cutoff or 0) > 1:
            raise Refusal(400, f"by {body.by}, score_cutoff lies in 0..1", "score_cutoff")
        found = store.index.search(body.query, body.k, body.by, body.score_cutoff, body.where)
        return {"matches": [entry._asdict() | {"score": score} for entry, score in found]}

    @service.post("/add", Ids, "Store")
    def add(body: Items) -> Any:
        """Adds all or none, and answers once they are on disk. A known id's text is replaced."""
        entries = [_entry(item, at) for at, item in enumerate(body.items)]
        if len({entry.key for entry in entries}) < len(entries):
            raise Refusal(400, "two items have the same id, so one would be lost", "items")
        with _writing(store) as file:
            file.put(entries)
        return {"ids": [entry.id for entry in entries]}

    @service.post("/get", Found, "Store")
    def get(body: Wanted) -> Any:
        """The items with these ids. An unknown id is left out."""
        return {"items": [entry._asdict() for entry in store.index.get(body.ids)]}

    @service.post("/remove", Removed, "Store")
    def remove(body: Unwanted) -> Any:
        """Removes the items with these ids, and says how many there were."""
        with _writing(store) as file:
            return {"removed": file.remove(body.ids)}


def _entry(item: Item, at: int) -> Entry:
    try:
        json.dumps(item.metadata, allow_nan=False)
    except ValueError:
        raise Refusal(400, f"items.{at}.metadata: a number is not finite", "items") from None
    return Entry(str(uuid.uuid4()) if item.id is None else item.id, item.text, item.metadata or {})


@contextlib.contextmanager
def _writing(store: Store | SavedIndex) -> Iterator[Store]:
    if isinstance(store, SavedIndex):
        raise Refusal(409, "a saved index is only searched; for a store, give --index a new file")
    try:
        yield store
    except StoreError as error:
        raise Refusal(507, f"nothing was written: {str(error).rpartition(': ')[2]}") from None
