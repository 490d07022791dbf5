"""Samples thousands of continuations of one prompt at once from a Llama-style model.

`generate` in transformers keeps a copy of the prompt's keys and values for each row. Here all rows
share one copy, so a long few-shot prompt is almost free.
"""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

# Tokens less likely than this share of the likeliest are never drawn.
MIN_PROBABILITY = 0.03
CACHE_STEP = 8
# From this line on, each row's own words are made less likely, or small models just copy them.
FIRST_REWORDED_LINE = 2
MAX_COPY_PENALTY = 2.5


class Sampler:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        self.model, self.tokenizer, self.device = model.eval(), tokenizer, model.device
        pieces = tokenizer.batch_decode([[token] for token in range(model.config.vocab_size)])
        self.ends_line = torch.tensor(["\n" in piece for piece in pieces], device=self.device)
        words = [piece[:1] == " " and len(piece) > 3 for piece in pieces]
        self.starts_word = torch.tensor(words, device=self.device)

    @torch.inference_mode()
    def complete(
        self, prompt: str, starts: list[str], temperatures: list[float], max_tokens: int
    ) -> list[str]:
        """Continue `prompt + start` to one line for each temperature; the start's lines count."""
        prompt_ids = torch.tensor([self.tokenizer(prompt).input_ids], device=self.device)
        prompt_cache = self.model.model(prompt_ids, use_cache=True).past_key_values
        shared = [(layer.keys[0], layer.values[0]) for layer in prompt_cache.layers]
        # -1 marks what is still to be drawn.
        padded = [
            (ids + [-1] * max_tokens)[:max_tokens] for ids in self.tokenizer(starts).input_ids
        ]
        tokens = torch.tensor(padded, device=self.device)
        heat = torch.tensor([*temperatures, 1.0], device=self.device)
        rows = torch.arange(len(starts), device=self.device)
        lines = torch.zeros_like(rows)
        copy_penalty = torch.rand(len(rows), device=self.device) * MAX_COPY_PENALTY
        heads, _, width = shared[0][0].shape
        empty = shared[0][0].new_zeros(len(rows), heads, 0, width)
        own = [[empty, empty] for _ in shared]

        for step in range(max_tokens - 1):
            if step % CACHE_STEP == 0:
                alive = (lines < len(temperatures)).nonzero()[:, 0]
                if len(alive) <= len(starts) // 16:
                    break
                rows, lines = rows[alive], lines[alive]
                for cache in own:
                    cache[:] = [
                        functional.pad(part[alive], (0, 0, 0, CACHE_STEP)) for part in cache
                    ]
            logits = self._next_logits(tokens[rows, step], shared, own, step)
            seen = tokens[rows, : step + 1]
            penalty = (copy_penalty[rows] * (lines >= FIRST_REWORDED_LINE)).to(logits.dtype)
            lowered = logits.gather(1, seen) - penalty[:, None] * self.starts_word[seen]
            logits.scatter_(1, seen, lowered)
            drawn = _draw(logits, heat[lines.clamp(max=len(temperatures))])
            given = tokens[rows, step + 1]
            chosen = torch.where(given >= 0, given, drawn)
            tokens[rows, step + 1] = chosen
            lines += self.ends_line[chosen]
        finished = [[token for token in row if token >= 0] for row in tokens.tolist()]
        return self.tokenizer.backend_tokenizer.decode_batch(finished)

    def _next_logits(
        self,
        tokens: Tensor,
        shared: list[tuple[Tensor, Tensor]],
        own: list[list[Tensor]],
        step: int,
    ) -> Tensor:
        body = self.model.model
        heads, prompt_length, width = shared[0][0].shape
        hidden = body.embed_tokens(tokens)
        position = torch.full((1, 1), prompt_length + step, device=self.device)
        cos, sin = (part[0, 0] for part in body.rotary_emb(hidden, position))
        half_turn = torch.eye(width, device=self.device, dtype=cos.dtype).roll(width // 2, 1)
        half_turn[width // 2 :] *= -1
        rotation = torch.diag(cos) + half_turn * sin
        query_rotation = rotation / math.sqrt(width)
        for layer, prompt, (keys, values) in zip(body.layers, shared, own, strict=True):
            attention, normed = layer.self_attn, _normalise(hidden, layer.input_layernorm)
            query = attention.q_proj(normed).view(len(tokens), heads, -1, width) @ query_rotation
            keys[:, :, step] = attention.k_proj(normed).view(-1, heads, width) @ rotation
            values[:, :, step] = attention.v_proj(normed).view(-1, heads, width)
            hidden = hidden + attention.o_proj(_attend(query, prompt, keys, values, step))
            hidden = hidden + layer.mlp(_normalise(hidden, layer.post_attention_layernorm))
        return self.model.lm_head(_normalise(hidden, body.norm))


def _normalise(hidden: Tensor, norm: Any) -> Tensor:
    return functional.rms_norm(hidden, norm.weight.shape, norm.weight, norm.variance_epsilon)


def _attend(
    query: Tensor, prompt: tuple[Tensor, Tensor], keys: Tensor, values: Tensor, step: int
) -> Tensor:
    """One softmax over the shared prompt and each row's own tokens up to `step`."""
    rows, heads, group, width = query.shape
    own_scores = query @ keys.mT
    own_scores[..., step + 1 :] = -math.inf
    # Fast matrix kernels want a multiple of eight.
    length = prompt[0].shape[1]
    prompt_keys, prompt_values = (functional.pad(part, (0, 0, 0, -length % 8)) for part in prompt)
    by_head = query.transpose(0, 1).reshape(heads, rows * group, width)
    scores = torch.cat([by_head @ prompt_keys.mT, own_scores.transpose(0, 1).flatten(1, 2)], dim=-1)
    split = prompt_keys.shape[1]
    scores[..., length:split] = -math.inf
    weights = scores.softmax(-1)
    from_prompt = (weights[..., :split] @ prompt_values).view(heads, rows, group, width)
    own_weights = weights[..., split:].unflatten(1, (rows, group)).transpose(0, 1).contiguous()
    return (own_weights @ values + from_prompt.transpose(0, 1)).flatten(1)


def _draw(logits: Tensor, temperature: Tensor) -> Tensor:
    """Draw a block of the vocabulary, then a token in it: far less memory traffic than one draw."""
    weights = (logits - logits.amax(-1, keepdim=True)).div_(temperature[:, None].to(logits.dtype))
    weights = functional.threshold_(weights.exp_(), MIN_PROBABILITY, 0.0)
    blocks = weights.view(len(logits), -1, 256)
    block = _race(blocks.sum(-1, dtype=torch.float32))
    return block * 256 + _race(
        blocks[torch.arange(len(logits), device=logits.device), block].float()
    )


def _race(weights: Tensor) -> Tensor:
    return (weights / torch.empty_like(weights).exponential_().clamp_(min=1e-20)).argmax(-1)
