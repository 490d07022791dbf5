"""Documents to develop on, with a large sentence encoder's cosines as model-made labels."""

import random
from pathlib import Path

import numpy as np
from gensim.test.utils import datapath
from numpy.typing import NDArray

from recipes.paths import cache_dir, data_lines

TEACHER = "sentence-transformers/all-mpnet-base-v2"
MOST_PIECES = 384  # the teacher's own limit


def gensim_lines(name: str) -> list[str]:
    return Path(datapath(name)).read_text("latin-1").splitlines()


def document_sets() -> dict[str, list[str]]:
    """None is much longer than the teacher reads. A paragraph is the opening of a news item."""
    rng, news = random.Random(0), list(dict.fromkeys(gensim_lines("lee_background.cor")))
    answers = [text for text in data_lines("text/medical.txt.gz") if 200 < len(text.split()) < 400]
    return {
        "paragraphs": [" ".join(text.split()[: rng.randint(50, 100)]) for text in news[::2]],
        "news": [text for text in news if 200 < len(text.split()) < 400][:70],
        "medical": rng.sample(list(dict.fromkeys(answers)), 50),
    }


def teacher_cosines(name: str, texts: list[str]) -> NDArray[np.float32]:
    path = cache_dir("documents") / f"{name}-{len(texts)}.npy"
    if not path.exists():
        np.save(path, _embed(texts))
    vectors: NDArray[np.float32] = np.load(path)
    return vectors @ vectors.T


def graded_pairs(labels: NDArray[np.float32]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Nearly all pairs are unrelated, so at most 300 are drawn from each tenth of the scale."""
    i, j = np.triu_indices(len(labels), 1)
    tenths = (labels[i, j].clip(0, 0.89) * 10).astype(int)
    order = np.random.default_rng(0).permutation(len(i))
    drawn = np.concatenate([order[tenths[order] == tenth][:300] for tenth in range(9)])
    return i[drawn], j[drawn]


def _embed(texts: list[str]) -> NDArray[np.float32]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(TEACHER), AutoModel.from_pretrained(TEACHER)
    model = torch.ao.quantization.quantize_dynamic(model, {torch.nn.Linear})  # type: ignore
    inputs = (
        tokenizer(text, truncation=True, max_length=MOST_PIECES, return_tensors="pt")
        for text in texts
    )
    with torch.inference_mode():
        vectors = torch.cat([model(**one).last_hidden_state.mean(1) for one in inputs])
    return torch.nn.functional.normalize(vectors).numpy()
