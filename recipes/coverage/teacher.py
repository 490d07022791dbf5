"""Model-made labels of how much of a sentence a few others say."""

import hashlib
import json
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from recipes.minilm import embed_pieces
from recipes.paths import cache_dir

# The recall of an unrelated sentence, and of a close rewording.
UNRELATED, SAME = 0.2, 0.85


def teacher_recall(pairs: Sequence[tuple[str, list[str]]]) -> NDArray[np.float32]:
    """BERTScore's recall (Zhang et al. 2020) with MiniLM, stretched to 0..1."""
    key = hashlib.sha256(json.dumps(pairs).encode()).hexdigest()[:16]
    path = cache_dir("coverage") / f"{key}.npy"
    if not path.exists():
        np.save(path, _recalls(pairs))
    recalls: NDArray[np.float32] = np.load(path)
    return ((recalls - UNRELATED) / (SAME - UNRELATED)).clip(0, 1)


def _recalls(pairs: Sequence[tuple[str, list[str]]]) -> NDArray[np.float32]:
    texts = sorted({text for part, whole in pairs for text in (part, *whole)})
    units, weights = {}, {}
    for rows, batch in embed_pieces(texts, quantized=True):
        for row, vectors in zip(rows, batch[:, 1:-1], strict=True):
            # The encoder gives a piece that matters more a longer vector.
            weights[texts[row]] = lengths = np.linalg.norm(vectors, axis=1)
            units[texts[row]] = vectors / lengths[:, None]
    recalls = np.empty(len(pairs), np.float32)
    for at, (part, whole) in enumerate(pairs):
        cosines = units[part] @ np.vstack([units[text] for text in whole]).T
        recalls[at] = np.average(cosines.max(axis=1), weights=weights[part])
    return recalls
