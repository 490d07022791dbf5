"""Finds real neighbours to label: `python -m recipes.matcher.mining FOLDER [--again]`.

Each file of FOLDER is a batch, whose rows are two texts. LABELS.md says how they are labelled.
With `--again`, it takes new pairs that `same` merges, most of all those that the teacher doubts.
"""

import random
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

import fastsim
from recipes.matcher.embeddings import embed
from recipes.matcher.labels import label_files, labelled_pairs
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


def published_pairs(source: str, count: int, rng: random.Random) -> list[Pair]:
    """Half of them are inferences that hold, since the others are seldom near."""
    usable = set(source_texts(source))
    pairs = [row for row in rows(SOURCES[source][0]) if row[1] in usable and row[2] in usable]
    pairs.sort(key=lambda row: rng.random() * (0.4 if row[0] == "entailment" else 1))
    return [(a, b) for _, a, b in pairs[:count]]


def merged_pairs(source: str, count: int, rng: random.Random) -> list[Pair]:
    texts = source_texts(source)[: SEARCHED[source][0]]
    labelled = {frozenset(pair[:2]) for pair in labelled_pairs().get(source, [])}
    vectors, doubts = embed(texts), {}
    for a, b, _ in zip(*fastsim.near_duplicates(texts), strict=True):
        pair = texts[a], texts[b]
        if frozenset(pair) not in labelled and (cosine := vectors[a] @ vectors[b]) < 0.93:
            doubts[pair] = rng.gauss(0, 0.1) - cosine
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
    first = len(label_files(name))
    for number, start in enumerate(range(0, len(pairs), BATCH_PAIRS), first):
        lines = (f"{a}\t{b}\n" for a, b in pairs[start : start + BATCH_PAIRS])
        (folder / f"{name}-{number}.tsv").write_text("".join(lines), "utf-8")


def main(folder: str, again: str = "") -> None:
    for source in SEARCHED if again else {**RELABELLED, **SEARCHED}:
        rng, pairs = random.Random(source), []
        searched, count = SEARCHED.get(source, (0, 0))
        if again:
            pairs += merged_pairs(source, count // 1000 * 500 or 500, rng)
        elif count:
            pairs += neighbours(source_texts(source)[:searched], count, rng)
        if source in RELABELLED and not again:
            pairs += published_pairs(source, RELABELLED[source], rng)
        write_batches(Path(folder), source, pairs, rng)
        print(f"{source}: {len(pairs):,} pairs", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
