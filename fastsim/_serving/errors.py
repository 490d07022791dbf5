"""Refusals, each in the shape that its protocol gives an error."""

import re
import uuid
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ValidationError
from starlette.responses import JSONResponse

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}
# Listing the errors of a body takes time, and it may have a million.
_MOST_ERRORS = 100


class Problem(BaseModel):
    message: str
    type: str
    param: str | None
    code: str | None


class Error(BaseModel):
    """OpenAI's shape, which fastsim's own routes share."""

    error: Problem


class CohereError(BaseModel):
    id: str
    message: str


class Refusal(Exception):
    def __init__(
        self, status: int, message: str, param: str | None = None, code: str | None = None
    ) -> None:
        self.status, self.message, self.param, self.code = status, message, param, code

    def response(self, path: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
        body: BaseModel
        if error_shape(path) is CohereError:
            start = "invalid request: " if self.status == 400 else ""
            body = CohereError(id=str(uuid.uuid4()), message=start + self.message)
        else:
            kind = "server_error" if self.status >= 500 else "invalid_request_error"
            kind = "rate_limit_error" if self.status == 429 else kind
            problem = Problem(message=self.message, type=kind, param=self.param, code=self.code)
            body = Error(error=problem)
        return JSONResponse(body.model_dump(), self.status, headers or _HEADERS.get(self.status))


def error_shape(path: str) -> type[BaseModel]:
    return CohereError if path.endswith("/rerank") else Error


def busy() -> Refusal:
    return Refusal(429, "the server's queue is full; try again", code="rate_limit_exceeded")


def invalid_body(error: ValidationError) -> Refusal:
    """Names the place of the fault, and repeats none of the user's texts."""
    if error.error_count() > _MOST_ERRORS:
        return Refusal(400, "the body does not fit this route; see /docs")
    faults = error.errors(include_url=False, include_context=False, include_input=False)
    # Of a union's branches, the one that got furthest is the one that was meant.
    fault = max(faults, key=lambda fault: len(fault["loc"]))
    if re.search("surrogate|end of hex escape", fault["msg"]):
        return Refusal(400, f"a text has a lone surrogate, as when an emoji is cut: {fault['msg']}")
    if not fault["loc"]:
        return Refusal(400, f"the body must be a JSON object in UTF-8: {fault['msg']}")
    place = ".".join(str(part)[:50] for part in fault["loc"] if not _is_branch(part))
    return Refusal(400, f"{place}: {fault['msg']}", str(fault["loc"][0])[:50])


def _is_branch(part: Any) -> bool:
    return isinstance(part, str) and ("[" in part or part in ("str", "int", "constrained-str"))
