"""Embeddings, a vector store and a reranker."""

import copy
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

from langchain_core.documents import BaseDocumentCompressor, Document
from langchain_core.embeddings import Embeddings
from langchain_core.vectorstores import VectorStore
from pydantic import Field

from fastsim._retrieval.keyed import Entry, KeyedIndex
from fastsim._retrieval.rerank import rerank
from fastsim._scoring.catalog import ModelLike, resolve_model

Filter = Mapping[str, Any] | Callable[[Document], bool] | None


class FastsimEmbeddings(Embeddings):
    """The vectors of `fastsim.embed`, for another vector store."""

    def __init__(self, model: ModelLike = "default", *, workers: int | None = None) -> None:
        self.model, self.workers = resolve_model(model), workers

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return self.model.embed(texts, workers=self.workers).tolist()

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]


class FastsimVectorStore(VectorStore):
    """Documents in memory, ranked `by` "score" (0 to 5) or by "relevance" (0 to 1).

    A search's `filter` is a test of a document, or values that its metadata must have.
    """

    def __init__(
        self,
        embedding: Embeddings | None = None,
        *,
        by: Literal["score", "relevance"] = "score",
    ) -> None:
        """`embedding` is a `FastsimEmbeddings`, which names the model."""
        embedding = FastsimEmbeddings() if embedding is None else embedding
        if not isinstance(embedding, FastsimEmbeddings):
            raise TypeError(
                f"embedding must be a FastsimEmbeddings, got {type(embedding).__name__}"
            )
        if by not in ("score", "relevance"):
            raise ValueError(f"by must be 'score' or 'relevance', got {by!r}")
        self._embedding, self._by = embedding, by
        self._index = KeyedIndex(embedding.model, embedding.workers)

    @property
    def embeddings(self) -> Embeddings:
        return self._embedding

    @classmethod
    def from_texts(
        cls,
        texts: list[str],
        embedding: Embeddings | None = None,
        metadatas: list[dict[str, Any]] | None = None,
        *,
        ids: list[str] | None = None,
        **kwargs: Any,
    ) -> "FastsimVectorStore":
        store = cls(embedding, **kwargs)
        store.add_texts(texts, metadatas, ids=ids)
        return store

    def add_texts(
        self,
        texts: Iterable[str],
        metadatas: list[dict[str, Any]] | None = None,
        *,
        ids: list[str] | None = None,
        **kwargs: Any,
    ) -> list[str]:
        texts = list(texts)
        for name, values in {"ids": ids, "metadatas": metadatas}.items():
            if values and len(values) != len(texts):
                raise ValueError(f"got {len(values)} {name} for {len(texts)} texts")
        given: Sequence[Any] = ids or [None for _ in texts]
        ids = [str(uuid.uuid4() if id is None else id) for id in given]
        metadatas = copy.deepcopy(metadatas) or [{} for _ in texts]
        self._index.put(list(map(Entry, ids, texts, metadatas)))
        return ids

    def delete(self, ids: list[str] | None = None, **kwargs: Any) -> bool:
        """With no `ids` it deletes all, as LangChain specifies."""
        _refuse_unknown(kwargs)
        self._index.remove(self._index.ids() if ids is None else ids)
        return True

    def get_by_ids(self, ids: Sequence[str], /) -> list[Document]:
        return list(map(_document, self._index.get(ids)))

    def similarity_search(self, query: str, k: int = 4, **kwargs: Any) -> list[Document]:
        return [document for document, _ in self.similarity_search_with_score(query, k, **kwargs)]

    def similarity_search_with_score(
        self, query: str, k: int = 4, filter: Filter = None, **kwargs: Any
    ) -> list[tuple[Document, float]]:
        _refuse_unknown(kwargs)
        where = (lambda entry: filter(_document(entry))) if callable(filter) else filter
        hits = self._index.search(query, k, self._by, where=where)
        return [(_document(entry), score) for entry, score in hits]

    def _select_relevance_score_fn(self) -> Callable[[float], float]:
        return lambda score: score / 5 if self._by == "score" else score


class FastsimReranker(BaseDocumentCompressor):
    """Keeps the `top_n` most relevant documents, each with a `relevance_score` in its metadata."""

    top_n: int | None = Field(3, ge=1)
    workers: int | None = None

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Any = None
    ) -> Sequence[Document]:
        texts = [document.page_content for document in documents]
        return [
            documents[at].model_copy(
                update={"metadata": documents[at].metadata | {"relevance_score": relevance}}
            )
            for at, relevance in rerank(query, texts, self.workers)[: self.top_n]
        ]


def _document(entry: Entry) -> Document:
    return Document(entry.text, id=entry.key, metadata=copy.deepcopy(entry.metadata))


def _refuse_unknown(options: Mapping[str, Any]) -> None:
    """Another store's filter, passed over, would reach documents that it was to keep out."""
    if options:
        raise TypeError(f"this store does not take {', '.join(options)}")
