"""Encoded texts and labelled pairs on the training device, cut into batches of one shape."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from recipes.default.network import LONGEST, Aligner, Units, Words

Arrays = Mapping[str, NDArray[Any]]

WIDTHS = (8, 12, 16, 20, 24, 32, 48, 80, LONGEST)
NAME_BIT = 23
GENERIC_RECORDS = 5
NOISE_ROWS = 1 << 16


class Corpus:
    """Texts as `encode.encode_texts` gives them."""

    def __init__(self, arrays: Arrays, dimensions: int, device: torch.device) -> None:
        def load(name: str, dtype: type) -> Tensor:
            return torch.from_numpy(arrays[name].astype(dtype)).to(device)

        self.ids, self.lengths = load("ids", np.int32), load("lengths", np.int64)
        self.starts = self.lengths.cumsum(0) - self.lengths
        self.record, self.parts = load("record", np.int64), load("parts", np.int64)
        self.shares, self.noise = load("shares", np.float32), load("noise", np.float32)
        self.number, self.signature = load("number", bool), load("signature", np.int64)
        signs = np.random.default_rng(0).choice(np.float32([-1, 1]), (NOISE_ROWS, dimensions))
        self.signs = torch.from_numpy(signs).to(device) / dimensions**0.5

    def gather(self, table: Words, texts: Tensor, width: int) -> tuple[Words, Units]:
        place = torch.arange(width, device=texts.device)
        present = place < self.lengths[texts][:, None]
        coded = self.ids[(self.starts[texts][:, None] + place) * present].long()
        ids = coded & ((1 << NAME_BIT) - 1)
        record, parts, shares = self.record[ids], self.parts[ids], self.shares[ids]
        vector = (
            shares[..., :1] * functional.embedding(parts[..., 0], table.vector)
            + shares[..., 1:] * table.vector.detach()[parts[..., 1]]
            + self.noise[ids][..., None] * self.signs[ids % NOISE_ROWS]
        )
        rest = functional.embedding(record, torch.cat(table[1:], 1))
        words = Words(
            functional.normalize(vector, dim=-1), *rest.split([t.shape[1] for t in table[1:]], -1)
        )
        bits = self.signature[ids][..., None] >> torch.arange(64, device=texts.device) & 1
        name = (coded >> NAME_BIT).float()
        return words, Units(
            present, ids, record < GENERIC_RECORDS, self.number[ids], name, bits.float()
        )

    def by_width(self, pairs: Tensor) -> Iterator[tuple[int, Tensor]]:
        """The rows of `pairs` that fit each width and no smaller one."""
        longer = self.lengths[pairs].amax(1)
        for narrower, width in zip((0, *WIDTHS), WIDTHS, strict=False):
            rows = ((longer > narrower) & (longer <= width)).nonzero()[:, 0]
            if len(rows):
                yield width, rows

    @torch.no_grad()
    def predict(self, aligner: Aligner, table: Words, pairs: Tensor) -> NDArray[np.float32]:
        """Raw scores; NaN for a pair too long to train on."""
        scores = torch.full((len(pairs),), torch.nan, device=pairs.device)
        for width, rows in self.by_width(pairs):
            for part in rows.split(16384 // width):
                scores[part] = aligner(*self.gather(table, pairs[part].T.flatten(), width))[0]
        return scores.cpu().numpy()
