"""States each word's vector as a mixture of a few English words."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from recipes.multilingual import english

MOST_WORDS, SWEEPS = 6, 10
# What a word must add to the cosine to be worth its bytes.
PENALTY = 0.02
# What its translations leave unsaid of a common word, these English words may say.
COMMON_ENGLISH, LEAST_WEIGHT, FURTHER_WORDS = 8_000, 0.5, 4


def _shares(parts: Tensor, targets: Tensor) -> Tensor:
    """The non-negative lasso, by coordinate descent. The first part goes free."""
    gram = (parts @ parts.transpose(1, 2)).permute(1, 2, 0).contiguous()
    pulls = (parts @ targets[:, :, None])[:, :, 0].T.contiguous()
    pulls[1:] -= PENALTY
    shares = torch.zeros_like(pulls)
    for _ in range(SWEEPS):
        for k in range(len(shares)):
            step = (shares[k] + pulls[k]).relu() - shares[k]
            shares[k] += step
            pulls -= gram[k] * step
    return shares.T


def _further_words(rest: Tensor, vectors: Tensor) -> Tensor:
    common = torch.tensor(np.flatnonzero(english.weights()[:COMMON_ENGLISH] > LEAST_WEIGHT))
    columns = vectors[common].T.contiguous()
    best = [(part @ columns).topk(FURTHER_WORDS).indices for part in rest.split(256)]
    return common[torch.cat(best)]


def mixtures(
    targets: NDArray[np.float16], translations: NDArray[np.uint16], *, is_common: bool
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """English words for each target, and the shares by which their vectors add up to length 1.

    The first translation stays first, and the others follow by their share. 0 is no word.
    """
    vectors, goals = torch.tensor(english.vectors()), torch.tensor(english.unit(targets))
    vectors[0] = 0
    words = torch.tensor(translations.astype(np.int64))

    def fitted(words: Tensor) -> tuple[Tensor, Tensor]:
        parts = vectors[words]
        shares = _shares(parts, goals) * (words > 0)
        return shares, (shares[:, None, :] @ parts)[:, 0]

    shares, sums = fitted(words)
    if is_common:
        words = torch.cat([words, _further_words(goals - sums, vectors)], 1)
        shares, _ = fitted(words)
    shares[:, 0] = torch.inf
    words = words.gather(1, shares.topk(MOST_WORDS).indices)
    shares, sums = fitted(words)
    return words.numpy(), (shares / (sums.norm(dim=1, keepdim=True) + 1e-6)).numpy()
