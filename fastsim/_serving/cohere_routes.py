"""Cohere's rerank API, in both versions."""

import json
import uuid
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from fastsim._retrieval.rerank import rerank
from fastsim._serving.errors import Refusal
from fastsim._serving.service import Batch, Body, Service

Count = Annotated[int, Field(ge=1)]
_EXAMPLE: Any = {
    "model": "fastsim",
    "query": "Who barks?",
    "documents": ["Cats purr.", "Dogs bark."],
}


class Rerank(Body):
    # A client may send fields that are newer than this server.
    model_config = ConfigDict(extra="ignore", json_schema_extra={"examples": [_EXAMPLE]})
    model: str | None = None
    query: str
    documents: Batch[Any]
    top_n: Count | None = None

    def texts(self) -> list[str]:
        raise NotImplementedError

    def size(self) -> tuple[int, int]:
        rows = len(self.documents)
        return rows, rows * len(self.query) + sum(len(str(each)) for each in self.documents)


class RerankV1(Rerank):
    documents: Batch[str | dict[str, Any]]
    rank_fields: Annotated[Batch[str], Field(max_length=100)] | None = None
    return_documents: bool | None = None
    max_chunks_per_doc: Count | None = Field(None, description="not used: all of a text is read")

    def texts(self) -> list[str]:
        return [self._text(document, at) for at, document in enumerate(self.documents)]

    def _text(self, document: str | dict[str, Any], at: int) -> str:
        if isinstance(document, str):
            return document
        fields = dict.fromkeys(self.rank_fields or ["text"])
        values = [document[field] for field in fields if document.get(field) is not None]
        if not values:
            raise Refusal(400, f"document {at} has no text field, or none of rank_fields")
        return "\n".join(
            v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in values
        )


class Spans(BaseModel):
    mode: Literal["disabled"]


class RerankV2(Rerank):
    model: str
    documents: Batch[str]
    max_tokens_per_doc: Count | None = Field(None, description="in words; by default, all")
    relevant_spans: Spans | None = None
    priority: int | None = Field(None, description="not used")

    def texts(self) -> list[str]:
        most = self.max_tokens_per_doc
        return [_first_words(text, most) if most else text for text in self.documents]


class Result(BaseModel):
    index: int
    relevance_score: float = Field(ge=0, le=1)
    document: dict[str, Any] | None = None


class Ranking(BaseModel):
    id: str
    results: list[Result]
    meta: dict[str, Any]


def _first_words(text: str, count: int) -> str:
    rest = text.split(maxsplit=min(count, len(text)))[count:]
    return text.removesuffix(rest[0]) if rest else text


def add_cohere_routes(service: Service) -> None:
    def ranking(body: Rerank, version: str) -> dict[str, Any]:
        service.check_model(body.model)
        if not body.query.strip():
            raise Refusal(400, "query must not be empty or be only whitespace")
        if not any(map(str.strip, texts := body.texts())):
            raise Refusal(400, "list of documents must not be empty, or hold only empty texts")
        ranked = rerank(body.query, texts, service.settings.workers)[: body.top_n]
        return {
            "id": str(uuid.uuid4()),
            "results": [{"index": at, "relevance_score": relevance} for at, relevance in ranked],
            "meta": {"api_version": {"version": version}, "billed_units": {"search_units": 0}},
        }

    @service.post("/v1/rerank", Ranking, "Cohere")
    def rerank_v1(body: RerankV1) -> Any:
        """Orders texts or objects by their relevance to the query."""
        answer = ranking(body, "1")
        for result in answer["results"] if body.return_documents else ():
            document = body.documents[result["index"]]
            result["document"] = {"text": document} if isinstance(document, str) else document
        return answer

    @service.post("/v2/rerank", Ranking, "Cohere")
    def rerank_v2(body: RerankV2) -> Any:
        """Orders texts by their relevance to the query."""
        return ranking(body, "2")
