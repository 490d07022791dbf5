"""An entailment model that reads both texts at once, and its fine-tuning on STS gold."""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForSequenceClassification, get_linear_schedule_with_warmup

from recipes.sts_data import Subset
from recipes.teacher.encoders import DEVICE, Tokens

CONTRADICTION, ENTAILMENT, NEUTRAL = range(3)
EPOCHS, BATCH_SIZE, LEARNING_RATE = 3, 32, 3e-5


class CrossEncoder(nn.Module):
    """DeBERTa-v3, computing only the relative positions that a batch has, not all 512."""

    def __init__(self, model_name: str) -> None:
        super().__init__()
        self.model: Any = AutoModelForSequenceClassification.from_pretrained(
            model_name, dtype=torch.float32
        )
        self.model.deberta.embeddings.requires_grad_(False)
        self.to(DEVICE).eval()

    def forward(self, rows: Tensor) -> Tensor:
        """The logits of contradiction, entailment and neutral."""
        body, width = self.model.deberta, rows.shape[1]
        hidden = body.embeddings(rows)
        padding = torch.where(rows == 0, -1e4, 0.0).to(hidden.dtype)[:, None, None]
        buckets = body.encoder.get_rel_pos(hidden)[0] + self.model.config.position_buckets
        positions = body.encoder.get_rel_embedding()
        for layer in body.encoder.layer:
            own = layer.attention.self
            heads = (own.num_attention_heads, -1)
            query, key, value = (
                projection(hidden).unflatten(-1, heads)
                for projection in (own.query_proj, own.key_proj, own.value_proj)
            )
            scale = 1 / math.sqrt(3 * query.shape[-1])
            position_keys = (own.key_proj(positions) * scale).unflatten(-1, heads)[buckets]
            position_queries = (own.query_proj(positions) * scale).unflatten(-1, heads)[buckets]
            bias = torch.einsum("bihd,ijhd->bhij", query, position_keys)
            bias = bias + torch.einsum("bjhd,ijhd->bhij", key, position_queries)
            mixed = functional.scaled_dot_product_attention(
                *(part.transpose(1, 2) for part in (query, key, value)),
                attn_mask=(bias + padding).to(query.dtype).contiguous(),
                scale=scale,
            )
            hidden = layer.attention.output(
                mixed.transpose(1, 2).reshape(len(rows), width, -1), hidden
            )
            hidden = layer.output(layer.intermediate(hidden), hidden)
        return self.model.classifier(self.model.pooler(hidden)).float()

    @torch.no_grad()
    def logits(self, tokens: Tokens, left: Tensor, right: Tensor) -> Tensor:
        """Scores any number of pairs; the weights are left in half precision."""
        self.eval().to(torch.float16 if DEVICE == "cuda" else torch.float32)
        result = torch.empty(len(left), 3, device=DEVICE)
        for chosen, rows in tokens.batches(left, right):
            result[chosen] = self(rows)
        return result

    def scores(self, tokens: Tokens, left: Tensor, right: Tensor) -> Tensor:
        return 5 * _similarity_logit(self.logits(tokens, left, right)).sigmoid()


def _similarity_logit(logits: Tensor) -> Tensor:
    # Starting from the entailment head gives a rough similarity before any training.
    return (logits[:, ENTAILMENT] - logits[:, CONTRADICTION]) / 4


def tokenize_subsets(model_name: str, subsets: list[Subset]) -> tuple[Tokens, Tensor, Tensor]:
    texts = [text for subset in subsets for pair in subset.pairs for text in pair]
    left = torch.arange(0, len(texts), 2, device=DEVICE)
    return Tokens(model_name, texts), left, left + 1


def fine_tune(model_name: str, subsets: list[Subset]) -> CrossEncoder:
    """Each pair is seen in both orders, and each subset has its own offset, dropped afterwards."""
    torch.manual_seed(0)
    model = CrossEncoder(model_name).train()
    tokens, left, right = tokenize_subsets(model_name, subsets)
    gold = torch.tensor(np.concatenate([s.gold for s in subsets]) / 5, device=DEVICE).float()
    source = torch.tensor([i for i, s in enumerate(subsets) for _ in s.gold], device=DEVICE)
    offsets = torch.zeros(len(subsets), device=DEVICE, requires_grad=True)
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(
        [{"params": weights}, {"params": [offsets], "lr": 3e-3}], LEARNING_RATE, fused=True
    )
    steps = EPOCHS * math.ceil(len(gold) / BATCH_SIZE)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 10, steps)
    widths = tokens.widths([left, right]).cpu()
    for _ in range(EPOCHS):
        swapped = torch.randint_like(left, 2)
        for batch in torch.randperm(len(gold)).split(BATCH_SIZE):
            width, batch = int(widths[batch].max()), batch.to(DEVICE)
            rows = tokens.join([(left + swapped)[batch], (right - swapped)[batch]], width)
            with torch.autocast(DEVICE, torch.bfloat16):
                logits = model(rows)
            predicted = _similarity_logit(logits) + (offsets - offsets.mean())[source[batch]]
            functional.binary_cross_entropy_with_logits(predicted, gold[batch]).backward()
            nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    return model
