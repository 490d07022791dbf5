"""A cache of a language model's answers that also knows a question in other words."""

import hashlib
import json
from typing import Any

from langchain_core.caches import RETURN_VAL_TYPE, BaseCache

from fastsim._errors import TextError
from fastsim._retrieval.keyed import Entry, KeyedIndex
from fastsim._scoring.catalog import ModelLike, resolve_model


class FastsimCache(BaseCache):
    """It hits where `same` is `score_cutoff` or more, and holds the last `maxsize` answers.

    Only the user's last message may be reworded. The language model, its settings and the
    earlier messages must be equal.
    """

    def __init__(
        self, model: ModelLike = "default", *, score_cutoff: float = 0.5, maxsize: int = 100_000
    ) -> None:
        if not 0.5 <= score_cutoff <= 1:
            raise ValueError(f"score_cutoff must lie in 0.5..1, got {score_cutoff}")
        if maxsize < 1:
            raise ValueError(f"maxsize must be 1 or more, got {maxsize}")
        self._index = KeyedIndex(resolve_model(model))
        self._cutoff, self._maxsize = score_cutoff, maxsize

    def lookup(self, prompt: str, llm_string: str) -> RETURN_VAL_TYPE | None:
        for entry in self._index.get([_digest(llm_string, prompt)]):
            return entry.metadata["answer"]
        question, context = _split(prompt)
        where = {"context": _digest(llm_string, context)}
        try:
            hits = self._index.search(question, 1, "same", self._cutoff, where)
        except TextError:
            return None
        return hits[0][0].metadata["answer"] if hits else None

    def update(self, prompt: str, llm_string: str, return_val: RETURN_VAL_TYPE) -> None:
        question, context = _split(prompt)
        metadata = {"context": _digest(llm_string, context), "answer": return_val}
        entry = Entry(_digest(llm_string, prompt), question, metadata)
        try:
            self._index.put([entry])
        except TextError:  # then only an equal prompt hits
            self._index.put([entry._replace(text="")])
        self._index.remove(self._index.ids(max(len(self._index) - self._maxsize, 0)))

    def clear(self, **kwargs: Any) -> None:
        self._index.remove(self._index.ids())


def _digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _split(prompt: str) -> tuple[str, str]:
    """The part that may be reworded, and the rest. A chat comes as its messages in JSON."""
    try:
        messages = json.loads(prompt)
    except (ValueError, RecursionError):
        return prompt, ""
    match messages:
        case [*_, {"kwargs": {"type": "human", "content": str(question)} as last}]:
            del last["content"]
            return question, json.dumps(messages)
    return "", prompt
