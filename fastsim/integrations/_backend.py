"""What KeyBERT's and BERTopic's backends share."""

from typing import Any

from fastsim._scoring.catalog import ModelLike, resolve_model


class Backend:
    """Given a model of a class that they don't know, both use their own, and don't say so."""

    def __init__(self, model: ModelLike = "default") -> None:
        super().__init__()
        self.embedding_model = resolve_model(model)

    def embed(self, documents: Any, verbose: bool = False) -> Any:
        return self.embedding_model.encode(documents)
