"""Gathers every unlabelled pair: within families, mined, edited, and joined into paragraphs."""

import multiprocessing
import random
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from recipes.teacher.edits import Edit, edit_families
from recipes.teacher.encoders import DEVICE, Tokens, cosines, embed
from recipes.teacher.generate import GENRES, Family
from recipes.teacher.mining import mine

GENRE_NAMES = [*GENRES, "phrase"]
PARAGRAPHS_PER_FAMILY = 0.22
MAX_WORDS = 110


class Corpus:
    """Distinct texts, each with the family it first came from, and pairs of their numbers."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.family: list[int] = []
        self.pairs: dict[str, list[tuple[int, int]]] = {}

    def add_text(self, text: str, family: int) -> int:
        number = self.numbers.setdefault(text, len(self.family))
        if number == len(self.family):
            self.family.append(family)
        return number

    def add(self, family: int, kind: str, left: str, right: str) -> None:
        if left and right and left != right:
            pair = self.add_text(left, family), self.add_text(right, family)
            self.pairs.setdefault(kind, []).append(pair)


def build_pairs(
    families: list[Family], lexicon: dict[str, Any], bi_encoder: str
) -> tuple[list[str], dict[str, NDArray[Any]]]:
    """The texts, and the pairs' columns up to the bi-encoder's cosine."""
    rng, corpus, numbered = random.Random(0), Corpus(), list(enumerate(families))
    tables = {name: table for name, table in lexicon.items() if name != "phrases"}
    # The cores make the edits while the GPU mines.
    with multiprocessing.Pool() as pool:
        chunks = [numbered[start::16] for start in range(16)]
        edits = pool.map_async(partial(edit_families, lexicon=tables), chunks, chunksize=1)
        for number, family in numbered:
            corpus.add_text(family.text, number)
            corpus.add(number, "rewording", family.text, family.rewording)
            corpus.add(number, "look_alike", rng.choice(family[1:3]), family.look_alike)
        tokens = Tokens(bi_encoder, list(corpus.numbers))
        vectors = embed(bi_encoder, tokens)
        for kind, left, right in mine(tokens, vectors, torch.tensor(corpus.family, device=DEVICE)):
            corpus.pairs[kind] = list(zip(left.tolist(), right.tolist(), strict=True))
        for edit in list(_paragraphs(corpus, families, rng)):
            corpus.add(*edit)
        for chunk in edits.get():
            for edit in chunk:
                corpus.add(*edit)
    for left_text, right_text in lexicon["phrases"]:
        corpus.add(len(families), "phrase", left_text, right_text)

    texts = list(corpus.numbers)
    vectors = torch.cat([vectors, embed(bi_encoder, Tokens(bi_encoder, texts[len(vectors) :]))])
    pairs = np.concatenate([np.array(part, np.int32) for part in corpus.pairs.values()])
    kinds = np.repeat(np.arange(len(corpus.pairs)), [len(part) for part in corpus.pairs.values()])
    _, first = np.unique(pairs.min(1).astype(np.int64) << 32 | pairs.max(1), return_index=True)
    pairs, kinds = pairs[first], kinds[first]
    family_of = np.array(corpus.family)
    genres = np.array([*(GENRE_NAMES.index(f.genre) for f in families), len(GENRES)], np.uint8)
    # Texts in family order compress far better.
    order = family_of.argsort(kind="stable")
    renumbered = order.argsort().astype(np.int32)[pairs]
    return [texts[number] for number in order], {
        "left": renumbered[:, 0],
        "right": renumbered[:, 1],
        "kind": kinds.astype(np.uint8),
        "kind_names": np.array(list(corpus.pairs)),
        "genre": genres[family_of[pairs[:, 0]]],
        "genre_names": np.array(GENRE_NAMES),
        "cosine": cosines(vectors, *torch.from_numpy(pairs.T).to(DEVICE)).half().cpu().numpy(),
    }


def _paragraphs(corpus: Corpus, families: list[Family], rng: random.Random) -> Iterator[Edit]:
    """Chains of related texts, against the chain with each text kept, reworded, changed or cut."""
    related: dict[int, list[int]] = {}
    for kind in ("nearest", "near", "near_in_other_words"):
        for left, right in corpus.pairs[kind]:
            related.setdefault(corpus.family[left], []).append(corpus.family[right])
            related.setdefault(corpus.family[right], []).append(corpus.family[left])
    for first in rng.sample(
        list(related), min(len(related), int(len(families) * PARAGRAPHS_PER_FAMILY))
    ):
        walk = [first]
        for _ in range(24):
            walk.append(rng.choice(related[rng.choice(walk[-2:])]))
        chain = [families[number] for number in dict.fromkeys(walk)]
        size = rng.randint(2, 7)
        own, spare = chain[:size], chain[size:]
        faithfulness = rng.choice([1.0, 0.8, 0.5, 0.2, 0.0])
        if faithfulness == 0 and rng.random() < 0.5:
            spare = rng.sample(families, size)
        other = []
        for family in own:
            if rng.random() < faithfulness:
                other.append(
                    family.text if rng.random() < 0.15 else family.rewording or family.text
                )
            elif spare and (faithfulness == 0 or rng.random() < 0.5):
                other.append(spare.pop().text)
            else:
                other.append(rng.choice([family.look_alike, ""]))
        if rng.random() < 0.3:
            rng.shuffle(other)
        yield Edit(first, "multi_sentence", _join([family.text for family in own]), _join(other))


def _join(texts: list[str]) -> str:
    sentences = [text if text[-1] in ".?!" else text + "." for text in texts if text]
    while sum(len(sentence.split()) for sentence in sentences) > MAX_WORDS:
        sentences.pop()
    return " ".join(sentences)
