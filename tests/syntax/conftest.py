import random

import pytest

SENTENCES = [
    "A dog runs across the field and catches a red ball.",
    "Mr. Okafor paid $5 million to Acme Corp. in the U.S. in 2019, didn't he?",
    "Police Arrest Two Men After Bank Raid In London",
    "she said \"the boat's engine isn't working\" and gave up",
    "The IBM lab in Zurich ran the Dijkstra algorithm 40 times on Monday at 3:30 pm.",
    "It flew 5km at 30 miles per hour in 20 ° C , 12 per cent faster than the Apollo program",
    "a 10 - foot pole weighs 3 kg , covers 2 square feet , turns 90 degrees and costs 7 euros",
    "Émile et Zoë 東京 Привет мир 😀 1990s x2 " + "long" * 12,
]


@pytest.fixture(scope="session")
def texts():
    """Sentences, and seeded jumbles of their words in which every rare state comes up."""
    rng, words = random.Random(0), " ".join(SENTENCES).split()
    starts = [[rng.randrange(len(words)) for _ in range(rng.randint(1, 7))] for _ in range(50)]
    runs = [[word for i in row for word in words[i : i + rng.randint(1, 4)]] for row in starts]
    return SENTENCES + [" ".join(run) for run in runs]
