"""`Model.encode`, for libraries that were written for sentence-transformers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fastsim._engine.texts import Texts

# These say how to compute, or ask for what our vectors always are: of length 1.
_WITHOUT_EFFECT = frozenset(
    "batch_size chunk_size device normalize_embeddings pool show_progress_bar verbose".split()
)
# Any other value would ask for other vectors than ours.
_FIXED = {
    "output_value": "sentence_embedding",
    "precision": "float32",
    "prompt": None,
    "prompt_name": None,
}


def encode(
    embed: Callable[..., Any],
    sentences: Texts,
    *,
    convert_to_numpy: bool = True,
    convert_to_tensor: bool = False,
    truncate_dim: int | None = None,
    **options: Any,
) -> Any:
    for name, only in _FIXED.items():
        if (value := options.pop(name, only)) != only:
            raise ValueError(f"{name} can only be {only!r}, got {value!r}")
    vectors = embed(sentences, **{k: v for k, v in options.items() if k not in _WITHOUT_EFFECT})
    if truncate_dim is not None:
        if truncate_dim < 1:
            raise ValueError(f"truncate_dim must be 1 or more, got {truncate_dim}")
        vectors = vectors[..., :truncate_dim]
        lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
        vectors = vectors / np.where(lengths > 0, lengths, 1)
    if convert_to_numpy and not convert_to_tensor:
        return vectors
    import torch

    tensor = torch.from_numpy(vectors).to(options.get("device") or "cpu")
    return tensor if convert_to_tensor or tensor.ndim == 1 else list(tensor)
