"""Made-up product titles, as two shops would list one product or two like ones."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from recipes.matcher.edits.unknown import nonsense_word
from recipes.matcher.edits.values import changed_code, code_parts
from recipes.matcher.edits.word_sets import WORD_SETS, groups
from recipes.matcher.labels import Pair

GOODS, COLOURS, FEATURES, EDITIONS, PACKAGING = (
    groups(WORD_SETS["products"][name])
    for name in ("goods", "colours", "features", "editions", "packaging")
)
COUNT = 40_000
SIZES = ['{}"', "{} inch", "{}GB", "{} W", "{} ml", "{}mm", "{} ft", "{} pack", "{} users"]


@dataclass(frozen=True)
class Product:
    brand: str
    line: tuple[str, ...]
    kind: Sequence[str]  # its names
    code: list[str]
    size: str
    variant: str  # a colour or an edition
    features: tuple[str, ...]


def product_pairs(words: Sequence[str], rare: Sequence[str], rng: random.Random) -> Iterator[Pair]:
    """Titles often can't tell, so these pairs have only a score.

    It is half what is true, and half how much spelling they share. On the truth alone, the
    model learns the quirks of these made-up titles.
    """
    pairs = [_pair(words, rare, rng) for _ in range(COUNT)]
    vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True)
    vectors = vectoriser.fit_transform([text for pair in pairs for text in pair[:2]])
    cosines = vectors[::2].multiply(vectors[1::2]).sum(1).A1
    for pair, alike in zip(pairs, np.interp(cosines, [0, 0.9], [0.3, 5]), strict=True):
        yield pair._replace(score=float(pair.score + alike) / 2)


def _pair(words: Sequence[str], rare: Sequence[str], rng: random.Random) -> Pair:
    first, other = _product(words, rare, rng), _product(words, rare, rng)
    second, score = first, 4.6
    if rng.random() < 0.55:
        code = first.code and rng.choice([changed_code(first.code, rng), code_parts(rng)])
        changes = [
            {"size": other.size or first.size, "variant": other.variant},
            {"size": first.size and f"{rng.randint(1, 9)}{first.size}"},
            {"line": (*first.line[:-1], *other.line[-1:]), "features": other.features},
            {"kind": other.kind, "line": other.line},
            {"brand": other.brand, "line": other.line},
        ]
        if not code:
            changes += [{"brand": other.brand, "line": other.line, "kind": other.kind}]
            changes += [{"line": other.line, "kind": other.kind}]
        else:
            changes += [{}, {"features": other.features}]
        second, score = replace(first, code=code, **rng.choice(changes)), 2.3
    if second == first:
        score = 4.6
    return Pair(_title(first, words, rng), _title(second, words, rng), score)


def _product(words: Sequence[str], rare: Sequence[str], rng: random.Random) -> Product:
    def name() -> str:
        return rng.choice([nonsense_word(rng), rng.choice(rare), rng.choice(words)])

    is_device = rng.random() < 0.35
    version = rng.choice(
        [f"{rng.randint(1, 12)}.0", str(rng.randint(2, 12)), str(rng.randint(2000, 2026))]
    )
    size = rng.choice(SIZES).format(rng.randint(2, 64)) if is_device else version
    line = [name() for _ in range(rng.randint(0, 1))]
    line += rng.sample(words[:6000], rng.randint(0, 1) if is_device else rng.randint(1, 4))
    return Product(
        brand=name(),
        line=tuple(line),
        kind=rng.choice(GOODS) if is_device else [rng.choice(words[:6000])],
        code=code_parts(rng) if is_device else [],
        size=size if rng.random() < 0.6 else "",
        variant=rng.choice(COLOURS if is_device else EDITIONS)[0] if rng.random() < 0.6 else "",
        features=tuple(each[0] for each in rng.sample(FEATURES, rng.randint(0, 3 * is_device))),
    )


def _title(product: Product, words: Sequence[str], rng: random.Random) -> str:
    def maybe(text: str, chance: float) -> str:
        return text if rng.random() < chance else ""

    code = rng.choice(["", "", "", "-", "-", " "]).join(product.code)
    code = maybe(code and code + maybe(rng.choice(["B", "S", "BK", "/W", "LL"]), 0.12), 0.85)
    terse = 0.6 if product.code else rng.choice([0.6, 0.9])
    middle = [maybe(product.size, terse), *(maybe(feature, 0.6) for feature in product.features)]
    if product.code:
        middle += rng.sample(words[:6000], rng.choice([0, 0, 1, 2]))
    rng.shuffle(middle)
    line = [maybe(word, terse + 0.05) for word in product.line]
    ending = [rng.choice(product.kind), maybe(product.variant, terse)]
    parts = [*line, *middle, *ending] if product.code else [*line, *ending, *middle]
    parts.insert(rng.choice([0, len(parts), len(parts)]), code)
    parts.insert(
        rng.choice([0, 0, 0, len(parts)]), maybe(product.brand, 0.9 if product.code else 0.6)
    )
    # Some shops add their own name, their stock number, and much about the box.
    wordiness = rng.choice([0, 0, 0, 1, 1, 2, 3, 5])
    parts += [each[0] for each in rng.sample(PACKAGING, wordiness)]
    parts += rng.sample(words[:6000], rng.randint(0, wordiness))
    if rng.random() < wordiness / 5:
        parts.insert(rng.choice([0, 1, len(parts)]), str(rng.randint(1000, 9_999_999)))
    parts.insert(0, maybe(nonsense_word(rng), wordiness / 8))
    parts = [
        part[: rng.randint(3, 4)] if part.isalpha() and rng.random() < 0.03 else part
        for part in parts
    ]
    title = " ".join(part for part in parts if part)
    return rng.choice([str.lower, str.lower, str.title])(title)
