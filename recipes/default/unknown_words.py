"""Training pairs about words that no teacher knows: gibberish, new names, other scripts."""

import random
import re
import string
from collections.abc import Iterator, Sequence

Pair = tuple[str, str, float]

WORD = re.compile(r"[^\W\d_]+")
ALPHABETS = [range(0x430, 0x450), range(0x3B1, 0x3CA), range(0x627, 0x63B), range(0x1F600, 0x1F650)]
HAN = range(0x4E00, 0x5A00)


def unknown_word_pairs(labelled: Sequence[Pair], count: int) -> Iterator[Pair]:
    """Variants of `count` of the labelled pairs, each with the score that follows from theirs."""
    rng = random.Random(0)
    for left, right, score in rng.choices(labelled, k=count):
        choice = rng.random()
        if choice < 0.3:
            yield *_rename_shared_word(left, right, rng), score
        elif choice < 0.5:
            yield left, _gibberish(rng), 0.0
        elif choice < 0.55:
            yield _gibberish(rng), _gibberish(rng), 0.0
        elif choice < 0.62:
            yield left, _enciphered([right], rng)[0], 0.0
        elif choice < 0.72:
            unrelated = rng.choice(labelled)[0]
            first, second = _enciphered([left, unrelated], rng)
            yield first, second, 0.0
        elif choice < 0.88:
            first, second = _enciphered([left, right], rng)
            yield first, second, score
        else:
            left = left if rng.random() < 0.7 else _enciphered([left], rng)[0]
            left = left if rng.random() < 0.8 else " ".join(left.split()[: rng.randint(1, 3)])
            yield left, rng.choice([str.lower, str.upper, str.title])(left), 5.0


def _nonsense_word(rng: random.Random) -> str:
    if rng.random() < 0.5:
        return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 10)))
    syllables = (rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(5))
    return "".join(syllables)[: rng.randint(4, 10)]


def _gibberish(rng: random.Random) -> str:
    text = " ".join(_nonsense_word(rng) for _ in range(rng.randint(1, 10)))
    return rng.choice([text, text.capitalize() + "."])


def _rename_shared_word(left: str, right: str, rng: random.Random) -> tuple[str, str]:
    shared = sorted(w for w in set(WORD.findall(left)) & set(WORD.findall(right)) if len(w) > 5)
    if not shared:
        return left, right
    old = rng.choice(shared)
    new = _nonsense_word(rng) + "ix"
    new = new.title() if old.istitle() else new
    return left.replace(old, new), right.replace(old, new)


def _enciphered(texts: list[str], rng: random.Random) -> list[str]:
    """The texts with each word swapped for its own made-up word in another script."""
    alphabet = rng.choice([*ALPHABETS, HAN])
    words: dict[str, str] = {}

    def replace(match: re.Match[str]) -> str:
        word = match[0].lower()
        size = len(word) if alphabet.start < 0x1000 else 1 + (len(word) > 4 and alphabet is HAN)
        return words.setdefault(word, "".join(map(chr, rng.choices(alphabet, k=size))))

    return [WORD.sub(replace, text) for text in texts]
