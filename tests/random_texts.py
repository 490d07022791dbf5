"""Seeded pairs of awkward texts."""

WORDS = """the a an man men woman dog dogs cat doesn't not never runs ran is was has opened quickly
    red large larger Paris Kazimierz IBM Mr. May Monday from to of and because 2,000 3.14 -7 1999
    two hundred million third 5km 10:30 1e999 99999999999999999999 e-mail well-known U.S. it's 'tis
    café naïve e\u0301 İ ß ǅ ﬁ 東京 한국어 مطر дождь ๆ 👍🏽 👩\u200d👩 \u0301 \u200b \ufeff \0 \x7f
    qzxv sunflowerpot &amp; , . ... ? ! " “ ’ ( ) - -- $ % / http://x.example/a?b=1""".split()
SPACES = [" "] * 20 + ["", "", "  ", "\t", "\n", "\xa0"]
# Vectors and bit masks hold 8, 16, 32 or 64 items.
LENGTHS = [1, 1, 2, 3, 5, 7, 8, 9, 12, 15, 16, 17, 31, 32, 33, 63, 64, 65]
ODD_TEXTS = ["", " ", "\ud800", "a " * 4097, "a" * 63, "é" * 64, "ab" * 150, "the dog " * 130]


def random_text(rng):
    if rng.random() < 0.04:
        return rng.choice(ODD_TEXTS)
    words = rng.choices(WORDS[: rng.choice([12, 48, None])], k=rng.choice(LENGTHS))
    return "".join(word + rng.choice(SPACES) for word in words)


def random_pairs(rng, count):
    """Half of the right texts are their left text, turned about and cut."""
    left = [random_text(rng) for _ in range(count)]
    cuts = [(text, rng.randrange(len(text) + 1)) for text in left]
    right = [rng.choice([random_text(rng), text[at:] + text[: at // 2]]) for text, at in cuts]
    return left, right
