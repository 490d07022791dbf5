"""Real sentences on one subject, which say some of each other, as summaries of one story do."""

import random
import re
from collections.abc import Iterator

from recipes.coverage.case import UNKNOWN, Case, data_rows, sentences_of
from recipes.coverage.teacher import teacher_recall
from recipes.paths import data_lines


def _nearby_pairs(rng: random.Random, stream: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each sentence with four runs of others near it. Two hold a sentence that is much like it."""
    stream = [text for text in dict.fromkeys(stream) if 6 <= len(text.split()) <= 45]
    words = [set(re.findall(r"\w{4,}", text.lower())) for text in stream]
    for at, part in enumerate(stream):
        near = [k for k in range(max(at - 25, 0), min(at + 25, len(stream))) if k != at]
        likest = sorted(near, key=lambda k: -len(words[at] & words[k]))[:2]
        for middle in likest + rng.sample(near, 2):
            run = range(max(middle - rng.randint(0, 2), 0), middle + rng.randint(1, 3))
            yield part, [stream[k] for k in run if k != at and k < len(stream)]


def related() -> Iterator[Case]:
    rng = random.Random(0)
    news = [row[0] for row in data_rows("parallel/ntrex/de.tsv.gz")]
    answers = data_lines("text/medical.txt.gz")
    starts = range(0, len(answers), 160)
    medical = [s for at in starts for text in answers[at : at + 12] for s in sentences_of(text)[:8]]
    pairs = [*_nearby_pairs(rng, news), *_nearby_pairs(rng, medical)]
    for (part, whole), said in zip(pairs, teacher_recall(pairs).tolist(), strict=True):
        # A text hardly contradicts itself, but near copies may be about two different things.
        contradicted = 0 if said < 0.7 else UNKNOWN
        yield Case(part, " ".join(whole), (said, said), contradicted, f"related_{round(5 * said)}")
