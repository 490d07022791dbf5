"""Shows what the tagger, chunker, entity recogniser and parser make of a text."""

from collections.abc import Iterable
from typing import Any

from fastsim._native import _core
from fastsim._storage import bundled_resource


def annotator(task: str) -> _core.SyntaxAnnotator:
    """The bundled "tagger", "chunker", "recogniser" or "parser"; its labels are numbers."""
    return _core.SyntaxAnnotator(task, map(bundled_resource, {"tagger", task}))


def annotate(texts: Iterable[str], task: str = "tagger") -> list[list[Any]]:
    """For each token its Penn tag, its IOB label, or the index of its head (-1 for the root)."""
    names, model = _core.syntax_label_names(task), annotator(task)
    return [[names[label] if names else label for label in model.labels(text)] for text in texts]
