"""Finds pairs among the texts of different families: close in meaning, in words, or in frame."""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn import functional

from recipes.teacher.encoders import DEVICE, Tokens

BUCKETS = 1 << 18
QUERIES_AT_ONCE = 8192
# Pairs for each text of the corpus, candidates searched, and the weights of meaning, key words
# and frame. The best of few candidates is a distant neighbour.
SEARCHES = {
    "nearest": (0.24, 1_000_000, (1.0, 0.0, 0.0)),
    "near": (0.12, 20_000, (1.0, 0.0, 0.0)),
    "far": (0.08, 300, (1.0, 0.0, 0.0)),
    "near_in_other_words": (0.14, 1_000_000, (1.0, -0.3, 0.0)),
    "same_key_words": (0.14, 200_000, (0.0, 1.0, 0.0)),
    "same_frame": (0.18, 1_000_000, (0.0, 0.0, 1.0)),
    "same_frame_other_topic": (0.1, 1_000_000, (-0.6, 0.0, 1.0)),
    "random": (0.05, 0, (0.0, 0.0, 0.0)),
}


def mine(tokens: Tokens, meaning: Tensor, family: Tensor) -> Iterator[tuple[str, Tensor, Tensor]]:
    """The kind, left and right texts of each search."""
    torch.manual_seed(0)
    views = [meaning, *(view.to(meaning.dtype) for view in _word_views(tokens))]
    for kind, (share, pool_size, weights) in SEARCHES.items():
        queries = torch.randperm(len(family), device=DEVICE)[: int(share * len(family))]
        used = [(view, weight) for view, weight in zip(views, weights, strict=True) if weight]
        if not used:
            yield kind, queries, queries.roll(1)
            continue
        found = []
        for chunk in queries.split(QUERIES_AT_ONCE if pool_size > 1000 else 256):
            # A text's own family would always win, so the queries' families sit out.
            candidates = (~torch.isin(family, family[chunk])).nonzero()[:, 0]
            pool = candidates[torch.randperm(len(candidates), device=DEVICE)]
            pool = pool[: min(pool_size, len(pool)) // 8 * 8]
            wanted = torch.cat([view[chunk] * weight for view, weight in used], 1)
            offered = torch.cat([view[pool] for view, _ in used], 1)
            found += [pool[(part @ offered.T).argmax(1)] for part in wanted.split(2048)]
        yield kind, queries, torch.cat(found)


def _word_views(tokens: Tokens) -> tuple[Tensor, Tensor]:
    """Random projections of a text's rare words, and of all its words and bigrams."""
    table = torch.randn(BUCKETS, 512, device=DEVICE)
    rarity = torch.log(len(tokens.lengths) / (tokens.ids.bincount() + 1)).clamp(min=0)
    key_words = torch.empty(len(tokens.lengths), 512, device=DEVICE)
    frames = torch.empty_like(key_words)

    def project(items: Tensor, weights: Tensor) -> Tensor:
        total = functional.embedding_bag(items, table, mode="sum", per_sample_weights=weights)
        return functional.normalize(total)

    for chosen, rows in tokens.every_text():
        present = (rows != tokens.pad_id).float()
        key_words[chosen] = project(rows, rarity[rows] * present)
        bigrams = (rows[:, :-1] * 40_503 + rows[:, 1:]) % BUCKETS
        frames[chosen] = project(torch.cat([rows[:, 1:], bigrams], 1), present[:, 1:].repeat(1, 2))
    return key_words, frames
