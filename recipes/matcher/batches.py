"""Pairs as padded tensors, read by the core."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from recipes.matcher.layout import SPECIAL, Reader


class Batch(NamedTuple):
    """The texts are all the left ones, then all the right ones."""

    ids: Tensor  # the distinct records in use; the first is the edge
    parts: Tensor  # for each distinct unit, four places in `ids`; 0 for none
    units: Tensor  # [text, place] -> row of `parts`
    sizes: Tensor
    is_capital: Tensor
    is_unknown: Tensor
    is_code: Tensor
    spelling: Tensor  # [pair, left place, right place]
    evidence: Tensor


def make_batch(reader: Reader, left: Sequence[str], right: Sequence[str]) -> Batch:
    texts = [text for pair in zip(left, right, strict=True) for text in pair]
    sizes, units, cells = reader(texts, as_pairs=True)
    is_unit = np.arange(sizes.max()) < sizes[:, None]
    is_cell = is_unit[0::2, :, None] & is_unit[1::2, None, :]

    def by_text(values: np.ndarray) -> Tensor:
        padded = np.zeros(is_unit.shape, values.dtype)
        padded[is_unit] = values
        return torch.from_numpy(np.concatenate([padded[0::2], padded[1::2]]))

    def by_pair(values: np.ndarray) -> Tensor:
        padded = np.zeros(is_cell.shape, values.dtype)
        padded[is_cell] = values
        return torch.from_numpy(padded)

    packed = np.ascontiguousarray(units["parts"]).view(np.uint64)[:, 0]
    distinct, rows = np.unique(packed, return_inverse=True)
    ids, places = np.unique(np.append(distinct.view(np.uint16), 0), return_inverse=True)
    return Batch(
        torch.from_numpy(ids.astype(np.int64)),
        torch.from_numpy(places[:-1].reshape(-1, 4)),
        by_text(rows),
        torch.from_numpy(np.concatenate([sizes[0::2], sizes[1::2]])),
        by_text(units["is_capital"]),
        by_text(units["is_unknown"]),
        by_text(units["parts"][:, 0] == SPECIAL.index("<code>")),
        by_pair(cells["spelling"]),
        by_pair(cells["evidence"].astype(np.int32)),
    )
