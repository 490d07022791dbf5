"""Hypotheses with references, made to reach the corners of the metrics."""

import random

AWKWARD = [
    *"aAb15..,,--'\"()&<>_~$",
    *["&amp;", "&quot;", "&lt;", "&gt;", "amp;", "<skipped>", "\n", "\t", "\0", "\x1c", "\x7f"],
    *["é", "É", "İ", "i\u0307", "ẞ", "ß", "\u212a", "k", "中", "😀", "\u00a0", "\u2028", "\u200b"],
    *[" "] * 12,
]


def awkward_rows(count):
    rng = random.Random(0)

    def text():
        return "".join(rng.choices(AWKWARD, k=rng.choice([0, 3, 12, 70])))

    return [(text(), [text() for _ in range(rng.randint(1, 3))]) for _ in range(count)]


def repetitive_rows(count, sizes):
    """Few kinds of words, so that counts are clipped and references tie."""
    rng = random.Random(1)

    def text(size, kinds):
        words = [f"w{rng.randrange(kinds)}" for _ in range(rng.randint(size // 2, size))]
        return "".join(word + rng.choice(" " * 11 + "\n") for word in words)

    shapes = [(rng.choice(sizes), rng.choice([2, 5, 20])) for _ in range(count)]
    return [(text(*s), [text(*s) for _ in range(rng.randint(1, 4))]) for s in shapes]
