"""Finds real neighbours to label: `python -m recipes.matcher.mining FOLDER [ROUND]`.

Each file of FOLDER is a batch, whose rows are two texts. LABELS.md says how they are labelled.
The rounds are `near`; `spread`, over the whole scale of scores; `worded`, which share words but
often not meaning; and `merged`, new pairs that `same` merges, most of all where the teacher doubts.
"""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

import fastsim
from recipes.matcher.embeddings import embed, wordings
from recipes.matcher.labels import WRITTEN, label_files, labelled_pairs, texts_of
from recipes.matcher.texts import SOURCES, rows, source_texts
from recipes.sts_data import sentence_key

BATCH_PAIRS = 500
NEIGHBOURS = 30
# The texts searched, and the pairs taken.
SEARCHED = {
    "banking77": (13_000, 4500),
    "tldr": (25_000, 5000),
    "clinc150": (10_000, 3000),
    "questions": (20_000, 3500),
    "spider": (8000, 2500),
    "nl2bash": (6000, 2000),
    "dialogues": (10_000, 2500),
    "tatoeba": (25_000, 3500),
    "hwu64": (6000, 1500),
    "conala": (4000, 2000),
    "mqr": (8000, 1000),
    "argkp": (6000, 2000),
    "comve-reasons": (8000, 1000),
    "medical": (8000, 2000),
    "sgd-x": (3000, 1000),
    "nlupp": (2000, 1000),
    "thingpedia": (3000, 1000),
    "advising": (2000, 500),
    "python-docs": (5000, 1000),
    "gsm8k": (4000, 500),
    "ntrex": (2000, 500),
}
# Sets of pairs whose own labels give one direction at most, and no score.
RELABELLED = {"mqr": 1000, "multinli-part": 3500, "entailment-edit-premise": 1500, "snli": 500}
# The neighbours taken, and the pairs as published.
SPREAD = {
    "multinli-part": (2000, 13_000), "entailment-base": (0, 5000), "entailment-contrast": (0, 2000),
    "entailment-edit-other": (0, 3000), "entailment-edit-premise": (0, 2000), "snli": (4000, 5000),
    "wikisplit": (0, 4000), "fool-me-twice": (0, 1000), "questions": (12_000, 0),
    "mqr": (5000, 2000), "tatoeba": (8000, 0), "wikipedia": (2500, 0), "ntrex": (1000, 0),
    "argkp": (2000, 1500), "comve-reasons": (4000, 0), "conala": (1500, 500), "medical": (2000, 0),
    "examples": (2000, 0), "dialogues": (1000, 0), "tldr": (1500, 0), WRITTEN: (16_000, 0),
}  # fmt: skip
# Pairs that share their wording, whatever they mean.
WORDED = {
    "questions": 7000, "mqr": 4000, "tatoeba": 10_000, WRITTEN: 12_000, "examples": 2000,
    "comve-reasons": 1500, "multinli-part": 2000, "conala": 1000, "dialogues": 1000, "snli": 1000,
    "hwu64": 1000, "tldr": 1000, "argkp": 500,
}  # fmt: skip

Pair = tuple[str, str]


def neighbours(texts: Sequence[str], count: int, rng: random.Random) -> list[Pair]:
    """Mostly a text's nearest other, the closer ones more often; the rest lie further off."""
    vectors, keys = embed(texts), [sentence_key(text) for text in texts]
    queries = np.arange(min(len(texts), 3 * count))
    found: dict[tuple[int, ...], float] = {}
    for block in np.array_split(queries, len(queries) // 1000 + 1):
        cosines = vectors[block] @ vectors.T
        nearest = torch.from_numpy(cosines).topk(NEIGHBOURS).indices.tolist()
        for query, row, others in zip(block, cosines, nearest, strict=True):
            ranked = [k for k in others if keys[k] != keys[query]]
            if ranked:
                other = ranked[0] if rng.random() < 0.75 else rng.choice(ranked)
                found[tuple(sorted((query, other)))] = row[other] + rng.gauss(0, 0.15)
    chosen = sorted(found, key=found.__getitem__, reverse=True)[:count]
    return [(texts[a], texts[b]) for a, b in chosen]


def spread_pairs(
    texts: Sequence[str], vectors: torch.Tensor, count: int, rng: random.Random
) -> list[Pair]:
    """Each text with one of its nearest, as evenly over the cosines as the texts allow."""
    by_cosine = defaultdict(set)
    for block in torch.arange(min(len(texts), 2 * count)).split(1000):
        cosines, nearest = (vectors[block] @ vectors.T).topk(NEIGHBOURS)
        for query, row, others in zip(block.tolist(), cosines, nearest.tolist(), strict=True):
            for rank in (1, 2, rng.randrange(3, NEIGHBOURS)):
                by_cosine[int(10 * row[rank])].add(tuple(sorted((query, others[rank]))))
    ranked = [
        (place + rng.random(), pair)
        for tenth, pairs in sorted(by_cosine.items())
        for place, pair in enumerate(rng.sample(sorted(pairs), len(pairs)))
        if 4 <= tenth <= 8
    ]
    return [(texts[a], texts[b]) for _, (a, b) in sorted(ranked)[:count]]


def published_pairs(source: str, count: int, rng: random.Random) -> list[Pair]:
    """Half of them are inferences that hold, since the others are seldom near."""
    if not count:
        return []
    usable = set(source_texts(source))
    pairs = [row for row in rows(SOURCES[source][0]) if row[1] in usable and row[2] in usable]
    pairs.sort(key=lambda row: rng.random() * (0.4 if row[0] == "entailment" else 1))
    return [(a, b) for _, a, b in pairs[:count]]


def merged_pairs(source: str, count: int, rng: random.Random) -> list[Pair]:
    texts = source_texts(source)[: SEARCHED[source][0]]
    vectors, doubts = embed(texts), {}
    for a, b, _ in zip(*fastsim.near_duplicates(texts), strict=True):
        if (cosine := vectors[a] @ vectors[b]) < 0.93:
            doubts[texts[a], texts[b]] = rng.gauss(0, 0.1) - cosine
    chosen, uses = [], Counter[str]()
    for pair in sorted(doubts, key=doubts.__getitem__, reverse=True):
        if max(uses[text] for text in pair) < 3:
            chosen.append(pair)
            uses.update(pair)
    return chosen[:count]


def write_batches(folder: Path, name: str, pairs: list[Pair], rng: random.Random) -> None:
    """They are numbered on from those in `labelled/`."""
    pairs = [(a, b) if rng.random() < 0.5 else (b, a) for a, b in pairs]
    rng.shuffle(pairs)
    first = max((int(path.stem.rsplit("-", 1)[1]) + 1 for path in label_files(name)), default=0)
    for number, start in enumerate(range(0, len(pairs), BATCH_PAIRS), first):
        lines = (f"{a}\t{b}\n" for a, b in pairs[start : start + BATCH_PAIRS])
        (folder / f"{name}-{number}.tsv").write_text("".join(lines), "utf-8")


def near_round(source: str, rng: random.Random) -> list[Pair]:
    searched, count = SEARCHED.get(source, (0, 0))
    pairs = neighbours(source_texts(source)[:searched], count, rng) if count else []
    return pairs + published_pairs(source, RELABELLED.get(source, 0), rng)


def spread_round(source: str, rng: random.Random) -> list[Pair]:
    count, published = SPREAD[source]
    texts = texts_of(source)[: max(8000, 2 * count, SEARCHED.get(source, (0, 0))[0])]
    pairs = spread_pairs(texts, torch.tensor(embed(texts)), count, rng) if count else []
    return pairs + published_pairs(source, published, rng)


def worded_round(source: str, rng: random.Random) -> list[Pair]:
    texts = texts_of(source)[:60_000]
    return spread_pairs(texts, torch.tensor(wordings(texts)), WORDED[source], rng)


def merged_round(source: str, rng: random.Random) -> list[Pair]:
    return merged_pairs(source, SEARCHED[source][1] // 1000 * 500 or 500, rng)


ROUNDS = {
    "near": (near_round, {**RELABELLED, **SEARCHED}),
    "spread": (spread_round, SPREAD),
    "worded": (worded_round, WORDED),
    "merged": (merged_round, SEARCHED),
}


def main(folder: str, name: str = "near") -> None:
    mine, sources = ROUNDS[name]
    for source in sources:
        rng = random.Random(source + name * (name in ("spread", "worded")))
        labelled = {frozenset(pair[:2]) for pair in labelled_pairs().get(source, [])}
        pairs = [pair for pair in mine(source, rng) if frozenset(pair) not in labelled]
        write_batches(Path(folder), source, pairs, rng)
        print(f"{source}: {len(pairs):,} pairs", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
