"""A first vector and weight for each record, whose sums imitate all-MiniLM-L6-v2's sentences."""

import itertools
from collections import defaultdict

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from recipes.dictionary import frequencies
from recipes.matcher.cache import checkpointed
from recipes.matcher.embeddings import embed
from recipes.matcher.labels import written_families
from recipes.matcher.layout import DIMENSIONS, NOISE, NOISE_IDS
from recipes.matcher.lexicon import blank_reader
from recipes.matcher.mining import SEARCHED
from recipes.matcher.relations import Relation, thesaurus
from recipes.matcher.sparse import SparseRows
from recipes.matcher.texts import SOURCES, source_texts
from recipes.matcher.vocabulary import vocabulary

UNSEARCHED_TEXTS = {"examples": 25_000, "multinli-part": 16_000, "wikipedia": 6000}
EPOCHS, BATCH_TEXTS, BATCH_WORDS = 5, 1024, 512
# Substitutes are drawn together up to the first cosine, and opposites pushed apart to the second.
SUBSTITUTE_COSINE, OPPOSITE_COSINE, THESAURUS_WEIGHT = 0.7, 0.5, 0.1
NOISE_WEIGHT = 0.7


def sentences_by_source() -> dict[str, list[str]]:
    counts = {name: searched for name, (searched, _) in SEARCHED.items()} | UNSEARCHED_TEXTS
    families = (family for subject in written_families().values() for family in subject if family)
    written = [t for family in families for t in (family[0].left, *(p.right for p in family))]
    public = {name: source_texts(name)[: counts.get(name, 4000)] for name in SOURCES}
    return {**public, "written": written}


def sentences() -> list[str]:
    return [text for texts in sentences_by_source().values() for text in texts]


@checkpointed
def lone_vectors() -> NDArray[np.float32]:
    """The teacher's vector of each name by itself, centred."""
    words = vocabulary()
    vectors = embed([words.acronyms.get(name, name).strip("<>#") or name for name in words.names])
    vectors -= vectors.mean(0)
    vectors[NOISE_IDS] = 0
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)


def rarities() -> NDArray[np.float32]:
    """About 0 for "the" and 1 for a rare word. A phrase has that of its rarest word."""
    names = [name.lower().split() for name in vocabulary().names]
    least = [min(frequencies().get(word, 1e-6) for word in name) for name in names]
    return np.float32(-np.log10(least) - 1.3) / 5


def _thesaurus_ids() -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Pairs of records, in all their forms, and whether each pair is of substitutes."""
    words, forms = vocabulary(), defaultdict(list)
    for at, name in enumerate(words.names):
        forms[words.stems.get(name, name)].append(at)
    rows = [
        (*pair, relation == Relation.SUBSTITUTE)
        for relation, a, b in thesaurus()
        for pair in itertools.product(forms[a][:4], forms[b][:4])
    ]
    return np.array(rows)[:, :2], np.array(rows)[:, 2] > 0


class Sums(nn.Module):
    def __init__(self, projection: Tensor) -> None:
        super().__init__()
        self.lone, self.rarity = torch.tensor(lone_vectors()), torch.tensor(rarities())[:, None]
        self.projection = nn.Parameter(projection.clone())
        self.log_weight = nn.Sequential(nn.Linear(385, 32), nn.ReLU(), nn.Linear(32, 1))
        self.offsets = SparseRows(len(self.lone), DIMENSIONS + 1)

    def forward(self, ids: Tensor) -> Tensor:
        lone, rarity, offsets = self.lone[ids], self.rarity[ids], self.offsets(ids)
        direction = functional.normalize(lone @ self.projection + offsets[:, 1:], eps=1e-3)
        log_weight = self.log_weight(torch.cat([lone, 4 * rarity], 1)) + 4 * offsets[:, :1]
        is_word = lone.any(1, keepdim=True)
        return direction * (log_weight + rarity.clamp(max=0.8) * 2).exp() * is_word


@checkpointed
def first_vectors() -> NDArray[np.float32]:
    return fit_vectors(sentences())


def fit_vectors(texts: list[str]) -> NDArray[np.float32]:
    """A row's length is its weight, which is about 1 for a noun."""
    torch.manual_seed(0)
    teacher = torch.tensor(embed(texts))
    teacher -= teacher.mean(0)
    axes = torch.linalg.eigh(teacher.T @ teacher).eigenvectors[:, -DIMENSIONS:]
    # A rotation spreads the large axes over all dimensions, which then fit in 7 bits.
    axes = axes @ torch.linalg.qr(torch.randn(DIMENSIONS, DIMENSIONS)).Q
    targets = functional.normalize(teacher @ axes)
    sizes, units, _ = blank_reader()(texts)
    bags = [parts[parts > 0] for parts in np.split(units["parts"], np.cumsum(sizes)[:-1])]

    related, alike = _thesaurus_ids()
    sums, rng = Sums(axes), np.random.default_rng(0)
    optimizer = torch.optim.Adam(sums.parameters())
    batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(bags)).split(BATCH_TEXTS)]
    for step, rows in enumerate(batches):
        chosen = [bags[row] for row in rows.tolist()]
        words, is_substitute = (
            part[rng.integers(len(related), size=BATCH_WORDS)] for part in (related, alike)
        )
        chosen += list(words.reshape(-1, 1))
        ids, places = np.unique(np.concatenate(chosen), return_inverse=True)
        starts = torch.tensor(np.cumsum([0, *map(len, chosen[:-1])]))
        table = sums(torch.tensor(ids.astype(np.int64)))
        summed = functional.embedding_bag(torch.tensor(places), table, starts, mode="sum")
        fit = functional.cosine_similarity(summed[: len(rows)], targets[rows]).mean()
        cosines = functional.cosine_similarity(*summed[len(rows) :].unflatten(0, (-1, 2)).unbind(1))
        misfit = torch.where(
            torch.tensor(is_substitute), SUBSTITUTE_COSINE - cosines, cosines - OPPOSITE_COSINE
        )
        loss = THESAURUS_WEIGHT * misfit.relu().mean() - fit
        optimizer.zero_grad()
        loss.backward()
        rate = 1 - step / len(batches)
        optimizer.param_groups[0]["lr"] = 2e-3 * rate
        optimizer.step()
        sums.offsets.step(4e-3 * rate, decay=1.0)
    print(f"vectors: the sums have a cosine of {fit.item():.3f} with the teacher's", flush=True)

    vectors = sums.eval()(torch.arange(len(sums.lone))).detach()
    vectors /= vectors.norm(dim=1)[(sums.rarity[:, 0] - 0.6).abs() < 0.1].median()
    vectors[NOISE_IDS] = functional.normalize(torch.randn(len(NOISE), DIMENSIONS)) * NOISE_WEIGHT
    return vectors.numpy()
