"""Warns when a model is given text in a language that it can't read."""

import functools
import os
import sys
import warnings
from types import FrameType

from fastsim._engine.pipeline import Pipeline
from fastsim._errors import LanguageWarning
from fastsim._native import _core
from fastsim._storage import bundled_resource

NOT_ENGLISH = (
    "much of this text is not English, and this model reads only English; "
    'use model="default" (--model default)'
)
UNKNOWN_LANGUAGE = (
    "much of this text is in none of the 31 languages that this model reads, "
    "so its scores go by spelling alone"
)
_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_WARNED = "_warned_of_language"


@functools.cache
def language_identifier() -> _core.LanguageIdentifier:
    return _core.LanguageIdentifier(bundled_resource("languages"))


def _warn(message: str) -> None:
    """Warns at the user's own line, and once, though their call may score many batches."""
    frame: FrameType | None = sys._getframe()
    outermost, level, depth = sys._getframe(), 1, 1
    while frame is not None:
        if frame.f_code.co_filename.startswith(_PACKAGE):
            outermost, level = frame, depth
        frame, depth = frame.f_back, depth + 1
    # The mark lasts exactly as long as that call does.
    if _WARNED not in outermost.f_locals:
        outermost.f_locals[_WARNED] = True
        warnings.warn(message, LanguageWarning, stacklevel=level + 1)


def language_watch(pipeline: Pipeline, *, is_ours: bool) -> _core.LanguageWatch:
    """Looks at a sample of a model's input. A user's own resources may be for any language."""
    if pipeline.has_matcher:
        warn = functools.partial(_warn, UNKNOWN_LANGUAGE)
        return _core.LanguageWatch(language_identifier, warn, pipeline.plan)
    # The model "multilingual" of the releases 0.1 and 0.2 has a resource of that name.
    is_english = is_ours and "multilingual" not in pipeline.resources
    warn = functools.partial(_warn, NOT_ENGLISH)
    return _core.LanguageWatch(language_identifier, warn if is_english else None)
