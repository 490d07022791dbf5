import random

import pytest

WORDS = """the a man woman dog cat never runs opened quickly red large Paris Kazimierz from to and
    two hundred e-mail café 東京 qzxv , . ? $ 5km doctor river sells window""".split()  # noqa: SIM905


@pytest.fixture(scope="session")
def texts():
    """From one word to 150, with cosines from about 0 to 1, and some equal."""
    rng = random.Random(0)
    made = [rng.choices(WORDS, k=rng.choice([1, 2, 4, 9, 17, 150])) for _ in range(70)]
    return [" ".join(words) for words in made + [words[1:] or words for words in made[:31]]]
