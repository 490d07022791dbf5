"""Word vectors whose sums point where the teacher's sentence vectors do."""

import re

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

DIMENSIONS = 256
WORD = re.compile(r"[^\W_]+")


def fit(
    words: list[str],
    word_embeddings: torch.Tensor,
    texts: list[str],
    text_embeddings: torch.Tensor,
    steps: int = 1200,
    batch: int = 8192,
    longest: int = 40,
) -> dict[str, NDArray[np.generic]]:
    """Start from the teacher's embedding of each word alone, then fit the sums to `texts`."""
    device = text_embeddings.device
    torch.manual_seed(0)
    sample = functional.normalize(text_embeddings[torch.randperm(len(texts))[:200_000]].float())
    centre = sample.mean(0)
    axes = torch.linalg.eigh((sample - centre).T.cov())[1].flip(1)[:, :DIMENSIONS]
    targets = torch.cat(
        [
            (functional.normalize(part.float()) - centre) @ axes
            for part in text_embeddings.split(batch)
        ]
    )
    alone = functional.normalize(word_embeddings.to(device).float())
    alone = functional.normalize((alone - alone.mean(0)) @ axes)

    place = {word: i + 1 for i, word in enumerate(words)}
    ids = np.zeros((len(texts), longest), np.int32)
    for row, text in zip(ids, texts, strict=True):
        found = [place.get(word, 0) for word in WORD.findall(text.lower())[:longest]]
        row[: len(found)] = found
    rows = torch.from_numpy(ids).to(device)
    share = torch.bincount(rows.flatten(), minlength=len(words) + 1)[1:] / (rows > 0).sum()

    log_weight = (1e-3 / (1e-3 + share)).log()[:, None].requires_grad_()
    mapping = torch.eye(DIMENSIONS, device=device, requires_grad=True)
    change = torch.zeros_like(alone, requires_grad=True)
    rates = [(log_weight, 1e-2), (mapping, 1e-3), (change, 2e-3)]
    optimiser = torch.optim.Adam([{"params": [p], "lr": rate} for p, rate in rates], eps=1e-7)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.02, steps)
    for _ in range(steps):
        chosen = torch.randint(len(texts), (batch,), device=device)
        vectors = (alone @ mapping + change) * log_weight.exp()
        table = functional.pad(vectors, (0, 0, 1, 0))
        sums = functional.embedding_bag(rows[chosen], table, mode="sum", padding_idx=0)
        loss = 1 - functional.cosine_similarity(sums, targets[chosen]).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    print(f"word sums reach a cosine of {1 - loss.item():.3f} with the teacher")
    scales = vectors.detach().abs().amax(1, keepdim=True) / 127
    quantised = (vectors.detach() / scales).round().to(torch.int8)
    return {"vectors": quantised.cpu().numpy(), "scales": scales.cpu().numpy()}
