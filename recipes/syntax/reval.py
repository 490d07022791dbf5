"""Trains ReVal's Tree-LSTM over the bundled parser's trees: `python -m recipes.syntax.reval`.

The cosine of two trees learns a sentence encoder's cosines. The text has no STS sentence of any
year, so the feature is no better on a regressor's training pairs than on new ones. The published
model learnt from SICK, which is not for commercial use.
"""

import random
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import chain

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fastsim._engine.syntax import annotate
from fastsim.kernels import tokenize
from recipes.matcher.embeddings import embed
from recipes.paths import BUNDLED
from recipes.syntax.tree_lstm import TUNED_WORDS, Tree, TreeLstm, make_tree
from recipes.word_vectors import sentences, word_vectors

VOCABULARY_SIZE = 32_000
GENRES = (
    *("examples", "tatoeba", "multinli-part", "wikipedia", "ntrex", "snli", "argkp"),
    *("comve-reasons", "entailment-edit-premise", "questions", "mqr", "medical"),
)
SENTENCES, MOST_WORDS = 48_000, 24
STEPS = 3_500
# A step compares all the sentences of its families, each a sentence and some of its neighbours.
FAMILIES_A_STEP, FAMILY_SIZE, NEIGHBOURS = 48, 4, 8
LEARNING_RATE = 4e-3
FOREIGN_TEXTS, FOREIGN_TEXTS_A_STEP, FOREIGN_WEIGHT = 6_000, 16, 0.3

#: Trees, and the cosines that they should have.
Batch = tuple[list[Tree], Tensor]


def lower_tokens(texts: list[str]) -> list[list[str]]:
    return [tokens["text"].tolist() for tokens in tokenize([text.lower() for text in texts])]


def vocabulary(texts: list[str]) -> list[str]:
    """Of the words with a vector, the commonest in the training text, then in English."""
    counts = Counter(chain.from_iterable(lower_tokens(texts)))
    seen = [word for word, _ in counts.most_common(3 * TUNED_WORDS) if word in word_vectors()]
    return list(dict.fromkeys([*seen, *word_vectors()]))[:VOCABULARY_SIZE]


def pretrained_vectors(words: list[str]) -> Tensor:
    """The largest axes come first, since the Tree-LSTM starts from the first few."""
    vectors = torch.tensor(np.array([word_vectors()[word] for word in words]))
    return vectors @ torch.linalg.svd(vectors[:TUNED_WORDS], full_matrices=False).Vh.T


def parse(texts: list[str], ids: dict[str, int]) -> list[Tree]:
    return [
        make_tree(
            [ids.get(token, len(ids) + zlib.crc32(token.encode())) for token in tokens], heads
        )
        for tokens, heads in zip(lower_tokens(texts), annotate(texts, "parser"), strict=True)
    ]


def model_labelled() -> tuple[list[str], Tensor]:
    """Sentences of many genres, and the encoder's vector for each."""
    usable = [text for text in sentences(GENRES) if len(text.split()) <= MOST_WORDS]
    texts = random.Random(0).sample(usable, SENTENCES)
    return texts, torch.from_numpy(embed(texts))


def family_batches(trees: list[Tree], vectors: Tensor) -> Iterator[Batch]:
    """Endless batches of families, with the cosine of every two of their sentences."""
    nearest = torch.cat(
        [(part @ vectors.T).topk(1 + NEIGHBOURS).indices for part in vectors.split(1_000)]
    )
    while True:
        for heads in torch.randperm(len(trees)).split(FAMILIES_A_STEP):
            chosen = [0, *(1 + torch.randperm(NEIGHBOURS)[: FAMILY_SIZE - 1]).tolist()]
            rows = nearest[heads][:, chosen].flatten().tolist()
            yield [trees[row] for row in rows], vectors[rows] @ vectors[rows].T


def foreign_batches(texts: list[str], ids: dict[str, int]) -> Iterator[Batch]:
    """Unrelated texts of made-up words, to teach that unknown scripts are not all alike."""
    rng = random.Random(0)

    def made_up(text: str) -> str:
        first, letters, length = rng.choice([("а", 32, 5), ("一", 5000, 1)])
        return re.sub(
            "[A-Za-z']+",
            lambda _: "".join(chr(ord(first) + rng.randrange(letters)) for _ in range(length)),
            text,
        )

    trees = parse([made_up(text) for text in texts[:FOREIGN_TEXTS]], ids)
    while True:
        yield rng.sample(trees, FOREIGN_TEXTS_A_STEP), torch.eye(FOREIGN_TEXTS_A_STEP)


def family_loss(vectors: Tensor, cosines: Tensor) -> Tensor:
    """The few pairs within a family weigh as much as the many pairs across families."""
    family = torch.arange(len(vectors)) // FAMILY_SIZE
    is_within = family[:, None] == family
    errors = (vectors @ vectors.T - cosines).square()
    return errors[is_within].mean() + errors[~is_within].mean()


def train(model: TreeLstm, families: Iterator[Batch], foreigners: Iterator[Batch]) -> None:
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, STEPS, pct_start=0.05)
    for step in range(STEPS):
        trees, (cosines, identity) = zip(next(families), next(foreigners), strict=True)
        kin, foreign = model(list(chain(*trees))).split(list(map(len, trees)))
        foreign_loss = functional.mse_loss(foreign @ foreign.T, identity)
        loss = family_loss(kin, cosines) + FOREIGN_WEIGHT * foreign_loss
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        if step % 250 == 0:
            print(f"step {step}: loss {loss.item():.4f}", flush=True)


def main() -> None:
    torch.manual_seed(0)
    texts, vectors = model_labelled()
    words = vocabulary(texts)
    ids = {word: i for i, word in enumerate(words)}
    model = TreeLstm(pretrained_vectors(words))
    families = family_batches(parse(texts, ids), vectors)
    train(model, families, foreign_batches(texts, ids))
    model.export(words).save(BUNDLED / "reval.fsr")


if __name__ == "__main__":
    main()
