"""The steps that need a GPU. Each keeps its result in the cache."""

import json
import random
from typing import Any

import numpy as np
import torch

from recipes.default import teacher_vectors
from recipes.paths import cache_dir
from recipes.sts_data import TEST_YEARS, LeakFilter, load_year
from recipes.teacher.contrasts import HARMFUL, HARMLESS
from recipes.teacher.corpus import build_pairs
from recipes.teacher.cross_encoder import ENTAILMENT, CrossEncoder, fine_tune, tokenize_subsets
from recipes.teacher.encoders import DEVICE, Tokens, cosines, embed
from recipes.teacher.files import read_lines, work
from recipes.teacher.generate import Family
from recipes.teacher.gold import FOLDS, gold_subsets, subset_key
from recipes.teacher.lexicon import cached_lexicon

CROSS_ENCODER = "cross-encoder/nli-deberta-v3-base"
BI_ENCODER = "sentence-transformers/all-mpnet-base-v2"
PEER = "sentence-transformers/all-MiniLM-L6-v2"
DEV_PAIRS = 20_000


def train(year: int, fold: int | None) -> None:
    """Fit a teacher, and score what it didn't see: a fold's subsets, or else the test year."""
    subsets = gold_subsets(year)
    left_out = () if fold is None else FOLDS[fold]
    model = fine_tune(CROSS_ENCODER, [s for s in subsets if s.name not in left_out])
    unseen = load_year(year) if fold is None else [s for s in subsets if s.name in left_out]
    scores = {}
    for subset in unseen:
        tokens, left, right = tokenize_subsets(CROSS_ENCODER, [subset])
        both = torch.stack([model.scores(tokens, left, right), model.scores(tokens, right, left)])
        scores[subset_key(subset)] = both.tolist()
    if fold is None:
        torch.save(model.state_dict(), work(f"teacher{year}.pt"))
    work(f"unseen-{year}-{fold}.json").write_text(json.dumps(scores))


def gold_cosines() -> None:
    result: dict[str, Any] = {}
    for year in TEST_YEARS:
        subsets = gold_subsets(year) + load_year(year)
        tokens, left, right = tokenize_subsets(BI_ENCODER, subsets)
        values = cosines(embed(BI_ENCODER, tokens), left, right).split(
            [len(s.gold) for s in subsets]
        )
        for subset, part in zip(subsets, values, strict=True):
            result[f"{year}:{subset_key(subset)}"] = part.tolist()
    work("gold-cosines.json").write_text(json.dumps(result))


def gather() -> None:
    rows = read_lines("families.tsv")
    families = [Family(*row.replace("’", "'").split("\t")) for row in rows]
    families = list({family.text: family for family in families if family.text}.values())
    texts, columns = build_pairs(families, cached_lexicon(), BI_ENCODER)
    work("texts.txt").write_text("".join(text + "\n" for text in texts), "utf-8")
    np.savez(work("unlabelled.npz"), **columns)


def label() -> None:
    """Both teachers' raw scores, entailment for the contrasts, and the peer's cosine for dev."""
    texts = read_lines("texts.txt")
    pairs = np.load(work("unlabelled.npz"))
    left, right = (torch.from_numpy(pairs[side]).long().to(DEVICE) for side in ("left", "right"))
    tokens, model = Tokens(CROSS_ENCODER, texts), CrossEncoder(CROSS_ENCODER)

    checked = [*HARMFUL, *HARMLESS, "two_harmless", "rewording_harmful"]
    is_contrast = np.isin(pairs["kind_names"], checked)[pairs["kind"]]
    a, b = left[torch.from_numpy(is_contrast)], right[torch.from_numpy(is_contrast)]
    both_ways = torch.stack([model.logits(tokens, a, b), model.logits(tokens, b, a)], 1)
    entailment = np.full((len(left), 2), np.nan, np.float16)
    entailment[is_contrast] = both_ways.softmax(-1)[..., ENTAILMENT].cpu().numpy()
    np.save(work("entailment.npy"), entailment)

    dev = np.random.default_rng(0).permutation(len(left))[: min(DEV_PAIRS, len(left) // 20)]
    dev_texts = [texts[number] for side in ("left", "right") for number in pairs[side][dev]]
    halves = torch.arange(len(dev_texts), device=DEVICE).chunk(2)
    peer = np.full(len(left), np.nan, np.float16)
    peer[dev] = cosines(embed(PEER, Tokens(PEER, dev_texts)), *halves).cpu().numpy()
    np.save(work("minilm.npy"), peer)

    for year in reversed(TEST_YEARS):
        model.load_state_dict(torch.load(work(f"teacher{year}.pt")))
        np.save(work(f"cross{year}.npy"), model.scores(tokens, left, right).half().cpu().numpy())


def word_vectors(words: list[str]) -> None:
    """The student's starting vectors, fitted to the bi-encoder on a sample of the corpus."""
    texts = read_lines("texts.txt")
    sample = random.Random(0).sample(texts, min(len(texts), 1_200_000))
    texts = list(filter(LeakFilter().allows, sample))
    of_words, of_texts = (embed(BI_ENCODER, Tokens(BI_ENCODER, part)) for part in (words, texts))
    fitted = teacher_vectors.fit(words, of_words, texts, of_texts)
    np.savez(cache_dir("teacher") / "word_vectors.npz", **fitted)
