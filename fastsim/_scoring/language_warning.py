"""Warns when an English model is given text that is not English."""

import functools
import os
import sys
import warnings
from types import FrameType

from fastsim._errors import LanguageWarning
from fastsim._native import _core
from fastsim._storage import bundled_resource

MESSAGE = (
    "much of this text is not English, and this model reads only English; "
    'use model="multilingual" (--model multilingual)'
)
_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_WARNED = "_warned_of_language"


@functools.cache
def language_identifier() -> _core.LanguageIdentifier:
    return _core.LanguageIdentifier(bundled_resource("languages"))


def _warn() -> None:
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
        warnings.warn(MESSAGE, LanguageWarning, stacklevel=level + 1)


def language_watch(*, is_english: bool) -> _core.LanguageWatch:
    """Looks at a sample of a model's input. It does nothing unless the model `is_english`."""
    return _core.LanguageWatch(language_identifier, _warn if is_english else None)
