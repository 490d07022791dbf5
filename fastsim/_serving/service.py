"""How a JSON request becomes a call: parsed, held to the limits, and run in its lane."""

import codecs
import time
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, ClassVar, TypeVar

from fastapi import FastAPI
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import to_json

from fastsim._errors import TextError
from fastsim._scoring.model import Model
from fastsim._serving.errors import Refusal, error_shape, invalid_body
from fastsim._serving.lanes import Lanes
from fastsim._serving.settings import Settings

T = TypeVar("T")
Batch = Annotated[list[T], Field(fail_fast=True)]
Endpoint = Callable[[Any], Any]
Handler = Callable[[bytes], Awaitable[bytes]]

# Handing a request to a thread costs more than scoring a pair of sentences with a quick model.
_INLINE_CHARACTERS, _INLINE_SECONDS = 1000, 1e-4


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", cache_strings="keys")

    #: Whether a small one is as quick as `score`.
    is_quick: ClassVar[bool] = False
    is_write: ClassVar[bool] = False
    #: How many times the work of `score` each character is, roughly.
    effort: ClassVar[int] = 1

    def size(self) -> tuple[int, int]:
        """How many rows it has, and how many characters there are to read."""
        raise NotImplementedError


class Service:
    """What the routes share."""

    def __init__(self, app: FastAPI, model: Model, settings: Settings) -> None:
        self.app, self.model, self.settings = app, model, settings
        self.lanes = Lanes(settings.max_queue)
        #: The gate calls these by path, and FastAPI only describes them. Its way to a route takes
        #: ten times as long as scoring a pair, and copies each text and number several times.
        self.handlers: dict[str, Handler] = {}
        self.model_names = list(dict.fromkeys([model.name, "fastsim", *settings.aliases]))
        self._is_quick = _seconds_a_pair(model) < _INLINE_SECONDS

    def check_model(self, name: str | None) -> None:
        """Answering for another model would mix our vectors with its own, unnoticed."""
        if name is not None and name not in self.model_names:
            message = (
                f"that model is not served here: ask for {self.model.name!r}, or give the server "
                "your name for it with --alias"
            )
            raise Refusal(404, message, "model", "model_not_found")

    def post(self, path: str, answer: type[BaseModel], tag: str) -> Callable[[Endpoint], Endpoint]:
        """Adds a route. Its function takes `body`, a `Body`, and gives what `answer` describes."""

        def add(endpoint: Endpoint) -> Endpoint:
            self.handlers[path] = self._handler(endpoint)
            refused = {"model": error_shape(path), "description": "Refused"}
            describe = self.app.post(
                path, response_model=answer, responses={"4XX": refused}, tags=[tag]
            )
            return describe(endpoint)

        return add

    def _handler(self, endpoint: Endpoint) -> Handler:
        shape: type[Body] = endpoint.__annotations__["body"]

        def answer(body: Body) -> bytes:
            try:
                return to_json(endpoint(body), inf_nan_mode="null")
            except TextError as error:
                raise Refusal(413, str(error)) from None

        async def handle(content: bytes) -> bytes:
            if _has_more_values(content, most := self.settings.max_values):
                raise Refusal(413, f"the body is over the limit of {most:,} JSON values")
            try:
                body = shape.model_validate_json(content.removeprefix(codecs.BOM_UTF8))
            except ValidationError as error:
                raise invalid_body(error) from None
            characters, lanes = self._checked_size(body), self.lanes
            if self._is_quick and body.is_quick and characters <= _INLINE_CHARACTERS:
                return answer(body)
            lane = lanes.writes if body.is_write else lanes.for_size(characters * body.effort)
            return await lane.run(lambda: answer(body))

        return handle

    def _checked_size(self, body: Body) -> int:
        (rows, characters), limits = body.size(), self.settings
        if rows > limits.max_batch:
            raise Refusal(413, f"a batch of {rows:,} is over the limit of {limits.max_batch:,}")
        if characters > limits.max_characters:
            raise Refusal(
                413,
                f"{characters:,} characters to compare are over the limit of "
                f"{limits.max_characters:,}; send fewer pairs",
            )
        return characters + 10 * rows


def _has_more_values(content: bytes, most: int) -> bool:
    """Counts roughly, by commas outside strings: parsing millions would stall every request."""
    if len(content) <= most or content.count(b",") <= most:
        return False
    parts = content.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"', 4 * most)
    return b"".join(parts[::2]).count(b",") > most


def _seconds_a_pair(model: Model) -> float:
    def timed() -> float:
        start = time.thread_time()
        model.score("The ferry left the harbour at dawn.", "A boat sailed early in the morning.")
        return time.thread_time() - start

    return min(timed() for _ in range(5))
