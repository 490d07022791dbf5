"""OpenAI's embeddings API."""

import base64
import time
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator
from pydantic_core import PydanticCustomError

from fastsim._serving.errors import Error, Refusal
from fastsim._serving.service import Batch, Body, Service

MOST_INPUTS = 2048
Text = Annotated[str, Field(min_length=1)]


class EmbeddingRequest(Body):
    # A client may send fields that are newer than this server.
    model_config = ConfigDict(
        extra="ignore", json_schema_extra={"examples": [{"model": "fastsim", "input": "A dog."}]}
    )
    input: Text | Annotated[Batch[Text], Field(min_length=1)]
    model: str
    encoding_format: Literal["float", "base64"] | None = None
    dimensions: int | None = Field(None, description="only the model's own number is taken")
    user: str | None = None

    @field_validator("input", mode="before")
    @classmethod
    def refuse_tokens(cls, given: Any) -> Any:
        if isinstance(given, list) and given and isinstance(given[0], int | list):
            raise PydanticCustomError(
                "tokens",
                "token ids belong to another model, so send text. In LangChain's "
                "OpenAIEmbeddings, set check_embedding_ctx_length=False",
            )
        return given

    @property
    def texts(self) -> list[str]:
        return [self.input] if isinstance(self.input, str) else self.input

    def size(self) -> tuple[int, int]:
        # Writing a vector out is as much work as reading a paragraph.
        return len(self.texts), sum(map(len, self.texts)) + 300 * len(self.texts)


class Embedding(BaseModel):
    object: Literal["embedding"]
    index: int
    embedding: list[float] | str


class Usage(BaseModel):
    """Counted in words."""

    prompt_tokens: int
    total_tokens: int


class Embeddings(BaseModel):
    object: Literal["list"]
    data: list[Embedding]
    model: str
    usage: Usage


class ModelCard(BaseModel):
    id: str
    object: Literal["model"] = "model"
    created: int
    owned_by: str = "fastsim"


class ModelList(BaseModel):
    object: Literal["list"] = "list"
    data: list[ModelCard]


def add_openai_routes(service: Service) -> None:
    model, started = service.model, int(time.time())
    width = len(model.embed("A dog runs."))
    described: dict[str, Any] = {"tags": ["OpenAI"], "responses": {"4XX": {"model": Error}}}

    @service.post("/v1/embeddings", Embeddings, "OpenAI")
    def embeddings(body: EmbeddingRequest) -> Any:
        """A vector of length 1 for each of at most 2,048 texts; zeros for a blank one."""
        service.check_model(body.model)
        if len(body.texts) > MOST_INPUTS:
            raise Refusal(400, f"input may hold at most {MOST_INPUTS:,} texts", "input")
        if body.dimensions not in (None, width):
            raise Refusal(400, f"this model's vectors have {width} dimensions", "dimensions")
        vectors = model.embed(body.texts, workers=service.settings.workers).astype("<f4")
        if body.encoding_format == "base64":
            rows = [base64.b64encode(vector.tobytes()).decode() for vector in vectors]
        else:
            rows = vectors.tolist()
        data = [{"object": "embedding", "index": i, "embedding": row} for i, row in enumerate(rows)]
        words = sum(len(text.split()) for text in body.texts)
        usage = {"prompt_tokens": words, "total_tokens": words}
        return {"object": "list", "data": data, "model": body.model, "usage": usage}

    @service.app.get("/v1/models", **described)
    async def models() -> ModelList:
        """The names of the one model that is served."""
        return ModelList(data=[ModelCard(id=name, created=started) for name in service.model_names])

    @service.app.get("/v1/models/{name:path}", **described)
    async def one_model(name: str) -> ModelCard:
        service.check_model(name)
        return ModelCard(id=name, created=started)
