"""Pairs of real sentences. People labelled some, and the bundled `accurate` labels the rest."""

import random
from collections.abc import Iterator

import numpy as np

import fastsim
from fastsim._scoring.accurate.model import aligner_findings
from recipes import minilm
from recipes.default.pairs import texts
from recipes.default.pairs.labels import NO_CONFLICT, ROLE, Label, Pair

# The encoder is dear, so each source gives only so many sentences, each used in several pairs.
SENTENCES = {"sts": 20_000, "questions": 9000, "everyday": 7000, "requests": 6000, "web": 3000}
OTHER_SENTENCES, NEIGHBOURS, INFERENCES, TRANSLATIONS = 2000, 12, 4000, 5000

Texts = tuple[str, str]


def gold_pairs() -> Iterator[Pair]:
    """Each subset is labelled on its own scale, so its offset from the others is taken out."""
    subsets = texts.gold_subsets()
    offsets = np.array([(s.gold - fastsim.score(s.left, s.right)).mean() for s in subsets])
    for subset, offset in zip(subsets, offsets - offsets.mean(), strict=True):
        for (left, right), gold in zip(subset.pairs, subset.gold, strict=True):
            # The ends of the scale mean the same everywhere.
            centred = gold - offset * min(gold, 5 - gold, 1)
            yield Pair(left, right, subset.name, Label(float(centred)))


def paws_pairs() -> Iterator[Pair]:
    for same, *sides in texts.rows("english/paws-train.tsv"):
        label = Label(4.7, 4.2, 9, NO_CONFLICT) if same == "1" else Label(3.0, -9, 3.7, ROLE)
        yield Pair(*map(texts.detokenised, sides), "paws", label)


def taught_pairs(rng: random.Random) -> Iterator[Pair]:
    kinds = dict(_mined(rng))
    inferences = rng.sample(texts.rows("english/snli-train.tsv.gz"), INFERENCES)
    kinds |= {tuple(map(texts.detokenised, sides)): kind for kind, *sides in inferences}
    translations = texts.shared_translations()
    rng.shuffle(translations)
    kinds |= dict.fromkeys(translations[:TRANSLATIONS], "translation")
    pairs = [pair for pair in kinds if all(map(texts.is_allowed, pair))]
    for pair, score in zip(pairs, _teacher_scores(pairs), strict=True):
        if kinds[pair] == "contradiction":
            score = min(score, 2 + score / 4)
        elif kinds[pair] == "translation":
            score += max(4.6 - score, 0) / 3
        yield Pair(*pair, kinds[pair], Label(score))


def _mined(rng: random.Random) -> Iterator[tuple[Texts, str]]:
    """Each sentence with its nearest neighbour, a further one, and sometimes any other."""
    for source, every in texts.sentences().items():
        pool = rng.sample(every, min(len(every), SENTENCES.get(source, OTHER_SENTENCES)))
        vectors = fastsim.embed(pool)
        for start in range(0, len(pool), 1000):
            cosines = vectors[start : start + 1000] @ vectors.T
            nearest = np.argpartition(-cosines, range(NEIGHBOURS))[:, 1:NEIGHBOURS]
            for text, others in zip(pool[start:], nearest, strict=False):
                chosen = [others[0], others[1], rng.choice(others[2:]), rng.randrange(len(pool))]
                for other in chosen[: rng.choice([3, 3, 3, 4])]:
                    yield tuple(sorted((text, pool[other]))), source


def _teacher_scores(pairs: list[Texts]) -> list[float]:
    """As `accurate` gives them, but with the quicker int8 encoder."""
    teacher, (left, right) = fastsim.load("accurate"), zip(*pairs, strict=True)
    places = {text: at for at, text in enumerate(dict.fromkeys(left + right))}
    vectors = minilm.embed(list(places), quantized=True)
    cosines = np.array([vectors[places[a]] @ vectors[places[b]] for a, b in pairs])
    rows = teacher._pipeline.features(left, right)
    found = aligner_findings(rows, teacher._pipeline)
    scores = teacher._blend.apply(fastsim.score(left, right), *found, cosines, np.ones(1))
    return scores.clip(0, 5).tolist()
