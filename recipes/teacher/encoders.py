"""Tokenises a corpus once, and feeds it to an encoder in batches of one length."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
MAX_TOKENS = 160
BATCH_TOKENS = 131_072 if DEVICE == "cuda" else 2048
# cuDNN would plan anew for every batch shape.
torch.backends.cuda.enable_cudnn_sdp(False)


class Tokens:
    """The token ids of many texts, end to end on the device. Each text ends with a separator."""

    def __init__(self, model_name: str, texts: Sequence[str]) -> None:
        tokenizer = AutoTokenizer.from_pretrained(model_name)
        self.start_id, self.pad_id = tokenizer.cls_token_id, tokenizer.pad_token_id
        backend = tokenizer.backend_tokenizer
        backend.no_padding()
        backend.enable_truncation(MAX_TOKENS)
        ids, lengths = [], []
        for start in range(0, len(texts), 200_000):
            encodings = backend.encode_batch_fast(list(texts[start : start + 200_000]))
            lengths += [len(encoding) for encoding in encodings]
            ids.append(np.fromiter(chain.from_iterable(e.ids for e in encodings), np.int64))
        self.ids = torch.from_numpy(np.concatenate(ids)).to(DEVICE)
        # The start token is skipped here, and put once before a text or a pair.
        self.lengths = torch.tensor(lengths, device=DEVICE) - 1
        self.starts = (self.lengths + 1).cumsum(0) - self.lengths

    def join(self, sides: Sequence[Tensor], width: int) -> Tensor:
        """Padded rows, each holding one text from every side in turn."""
        rows = torch.full((len(sides[0]), width), self.pad_id, device=DEVICE)
        rows[:, 0] = self.start_id
        place = torch.arange(width, device=DEVICE)[None] - 1
        for side in sides:
            length = self.lengths[side, None]
            source = (self.starts[side, None] + place).clamp(0, len(self.ids) - 1)
            rows = torch.where((place >= 0) & (place < length), self.ids[source], rows)
            place = place - length
        return rows

    def widths(self, sides: Sequence[Tensor]) -> Tensor:
        return (torch.stack([self.lengths[side] for side in sides]).sum(0) + 8) // 8 * 8

    def batches(self, *sides: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
        """Positions in `sides`, and their rows."""
        widths = self.widths(sides)
        for width in widths.unique().tolist():
            for chosen in (widths == width).nonzero()[:, 0].split(max(1, BATCH_TOKENS // width)):
                yield chosen, self.join([side[chosen] for side in sides], width)

    def every_text(self) -> Iterator[tuple[Tensor, Tensor]]:
        return self.batches(torch.arange(len(self.lengths), device=DEVICE))


@torch.no_grad()
def embed(model_name: str, tokens: Tokens) -> Tensor:
    """Mean-pooled sentence vectors of unit length."""
    precision = torch.float16 if DEVICE == "cuda" else torch.float32
    model: Any = AutoModel.from_pretrained(model_name, dtype=precision).to(DEVICE).eval()
    vectors = torch.empty(
        len(tokens.lengths), model.config.hidden_size, dtype=precision, device=DEVICE
    )
    for chosen, rows in tokens.every_text():
        mask = rows != tokens.pad_id
        hidden = model(rows, attention_mask=mask.long()).last_hidden_state
        total = (hidden * mask[..., None]).sum(1, dtype=torch.float32)
        vectors[chosen] = torch.nn.functional.normalize(total).to(precision)
    return vectors


def cosines(vectors: Tensor, left: Tensor, right: Tensor) -> Tensor:
    parts = zip(left.split(200_000), right.split(200_000), strict=True)
    return torch.cat([(vectors[a].float() * vectors[b]).sum(1) for a, b in parts])
