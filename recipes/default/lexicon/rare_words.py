"""Gives each rare lemma a meaning in a few bytes, as a sum of three common words' vectors."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
import wordllama
from numpy.typing import NDArray
from sklearn.linear_model import Ridge

from recipes import minilm
from recipes.dictionary import wordnet
from recipes.paths import cache_dir

Floats = NDArray[np.float32]

PARTS = 3  # kRareParts in csrc/aligner/lexicon.hpp
CANDIDATES = 24
# Records by rank: the commonest words are mostly grammar, and the rarest have poor vectors.
ATOMS = slice(700, 32_000)
# The records that teach the map from published vectors to ours. They are the most like rare words.
EXAMPLES = 24_000


def rare_parts(
    lemmas: Sequence[str], words: Sequence[str], vectors: Floats, weights: Floats
) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    """For each lemma, the records of its parts and their shares in 255ths."""
    examples = [at for at in range(len(words))[-EXAMPLES:] if words[at].isalpha()]
    known = dict(zip(words, vectors * weights[:, None], strict=True))
    evidence = _evidence([*(words[at] for at in examples), *lemmas], known)
    taught, rare = np.split(evidence, [len(examples)])
    mapping = Ridge(alpha=3.0).fit(taught, vectors[examples])
    return _sparse_codes(_unit(mapping.predict(rare)), vectors)


def _evidence(words: list[str], known: Mapping[str, Floats]) -> Floats:
    """Each word's vector by WordLlama and MiniLM, and those of its synonyms and its definition."""
    path = (
        cache_dir("default") / f"words-{hashlib.sha256(repr(words).encode()).hexdigest()[:8]}.npy"
    )
    if not path.exists():
        np.save(path, minilm.embed(words, quantized=True).astype(np.float16))
    llama = wordllama.WordLlama.load(
        cache_dir=Path(wordllama.__file__).parent, disable_download=True
    )
    described = np.zeros((2, len(words), len(known["the"])), np.float32)
    for row, word in enumerate(words):
        for rank, sense in enumerate(wordnet().synsets(word)[:2]):
            above = sense.hypernyms() + sense.instance_hypernyms() + sense.similar_tos()[:1]
            names = 2 * sense.lemma_names() + [other.lemma_names()[0] for other in above]
            for total, text in zip(described, (" ".join(names), sense.definition()), strict=True):
                for other in re.findall("[a-z]+", text.lower()):
                    if other != word and other in known:
                        total[row] += known[other] / (1 + rank)
    return np.hstack([_unit(llama.embed(words)), np.load(path), *map(_unit, described)])


def _sparse_codes(targets: Floats, vectors: Floats) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    """Matching pursuit (Mallat and Zhang 1993), among each target's nearest words."""
    atoms, records, shares = torch.from_numpy(vectors[ATOMS]), [], []
    for block in torch.from_numpy(targets).float().split(1024):
        nearest = (block @ atoms.T).topk(CANDIDATES).indices
        candidates, rows = atoms[nearest], torch.arange(len(block))
        left, chosen = block, []
        for _ in range(PARTS):
            chosen.append((candidates @ left[..., None])[..., 0].argmax(1))
            basis = torch.stack([candidates[rows, pick] for pick in chosen], 1)
            gram = basis @ basis.mT + 0.05 * torch.eye(len(chosen))
            amounts = torch.linalg.solve(gram, basis @ block[..., None]).clamp(0, 1)
            left = block - (amounts * basis).sum(1)
        records.append(nearest.gather(1, torch.stack(chosen, 1)) + ATOMS.start)
        shares.append((amounts[..., 0] * 255).round())
    return torch.cat(records).numpy().astype(np.uint16), torch.cat(shares).numpy().astype(np.uint8)


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
