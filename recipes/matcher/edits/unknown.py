"""Training pairs about words that no teacher knows: gibberish, new names, other scripts."""

import random
import re
import string
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

Scored = tuple[str, str, float]

WORD = re.compile(r"[^\W\d_]+")
ALPHABETS = [range(0x430, 0x450), range(0x3B1, 0x3CA), range(0x627, 0x63B), range(0x1F600, 0x1F650)]
HAN = range(0x4E00, 0x5A00)


def unknown_word_pairs(labelled: Sequence[Scored], count: int) -> Iterator[Scored]:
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


def unknown_script_pairs(count: int) -> Iterator[Scored]:
    """Texts in made-up languages. Unrelated ones still share common words, and often an ending."""
    rng = random.Random(0)
    for _ in range(count):
        alphabet, size = rng.choice([*ALPHABETS, HAN, HAN, HAN]), rng.choice([100, 500, 2000])
        letters = 1 if alphabet.start > 0x1000 else 5
        ranks = range(size)
        weights = [1 / (rank + 3) for rank in ranks]
        length = rng.choice([1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30, 60])
        left, right = (rng.choices(ranks, weights, k=length + rng.randint(0, 3)) for _ in "ab")
        score = 0.0
        if rng.random() < 0.35:
            edited = [rng.choice(right) if rng.random() < 0.15 else word for word in left]
            right = edited + right[: rng.choice([0, 0, 1, 2])]
            score = 5 * SequenceMatcher(None, left, right).ratio() ** 2
        elif length > 3 and rng.random() < 0.5:
            right += left[-rng.randint(1, 1 + length // 6) :]
        spelt = {rank: "".join(map(chr, rng.choices(alphabet, k=letters))) for rank in left + right}
        yield " ".join(map(spelt.__getitem__, left)), " ".join(map(spelt.__getitem__, right)), score


def nonsense_word(rng: random.Random) -> str:
    if rng.random() < 0.5:
        return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 10)))
    syllables = (rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(5))
    return "".join(syllables)[: rng.randint(4, 10)]


def _gibberish(rng: random.Random) -> str:
    text = " ".join(nonsense_word(rng) for _ in range(rng.randint(1, 10)))
    return rng.choice([text, text.capitalize() + "."])


def _rename_shared_word(left: str, right: str, rng: random.Random) -> tuple[str, str]:
    shared = sorted(w for w in set(WORD.findall(left)) & set(WORD.findall(right)) if len(w) > 5)
    if not shared:
        return left, right
    old = rng.choice(shared)
    new = nonsense_word(rng) + "ix"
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
