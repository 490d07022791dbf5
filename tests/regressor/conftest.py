import numpy as np
import pytest

WORDS = """apple bridge candle doctor engine forest garden harbour island jacket kitten ladder
needle orange pencil queen river saddle teacher valley window yellow zebra builds carries drops
finds holds lifts opens paints reads sells throws washes quiet heavy narrow golden""".split()  # noqa: SIM905


@pytest.fixture(scope="session")
def labelled():
    """300 pairs of eight words, labelled by how many of the words they share."""
    random = np.random.default_rng(0)
    pairs, gold = [], []
    for _ in range(300):
        words, shared = random.choice(WORDS, 16, replace=False), random.integers(0, 8)
        pairs.append((" ".join(words[:8]), " ".join([*words[:shared], *words[8 + shared :]])))
        gold.append(shared * 5 / 7)
    return pairs, np.array(gold)
