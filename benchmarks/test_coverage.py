"""What `find_contained` finds of planted questions and how fast."""

import random
import re
from collections import Counter

import pytest

import fastsim
from benchmarks.rates import seconds_of
from recipes.paths import data_lines

TEXTS, WORDS, PARTS = 1000, 800, 1300
CHANGED_THRESHOLD = 0.25


@pytest.fixture(scope="module")
def questions():
    lines = data_lines("text/gsm8k.txt.gz")
    return random.Random(0).sample(lines, len(lines))


@pytest.fixture(scope="module")
def prose():
    return data_lines("text/medical.txt.gz")


@pytest.fixture(scope="module")
def edits(questions):
    counts = Counter(re.findall(r"[A-Za-z]+", " ".join(questions)))
    names = sorted(w for w in counts if w.istitle() and len(w) > 2 and w.lower() not in counts)
    rng, is_name = random.Random(1), set(names).__contains__

    def numbers(text):
        return re.sub(r"\d+", lambda old: str(int(old[0]) + rng.randint(1, 9)), text)

    def people(text):
        new = {w: rng.choice(names) for w in re.findall(r"[A-Za-z]+", text) if is_name(w)}
        return re.sub(r"[A-Za-z]+", lambda old: new.get(old[0], old[0]), text)

    return {
        "verbatim": str,
        "numbers": numbers,
        "names": people,
        "both": lambda t: numbers(people(t)),
    }


def text_around(planted, paragraphs, rng):
    chosen, words = [], len(planted.split())
    while words < WORDS:
        chosen.append(" ".join(rng.choice(paragraphs).split()[: WORDS - words]))
        words += len(chosen[-1].split())
    chosen.insert(rng.randint(0, len(chosen)), planted)
    return "\n".join(chosen)


@pytest.mark.parametrize("among", ["prose", "questions"])
@pytest.mark.parametrize("edit", ["verbatim", "numbers", "names", "both"])
def test_planted_questions(benchmark, questions, prose, edits, edit, among):
    """Text j holds part j. Other questions around it are the hard case for false alarms."""
    rng, parts = random.Random(2), questions[:PARTS]
    paragraphs = prose if among == "prose" else questions[PARTS:]
    texts = [text_around(edits[edit](part), paragraphs, rng) for part in parts[:TEXTS]]
    options = {"threshold": CHANGED_THRESHOLD, "workers": 1}
    benchmark.group = f"find_contained, among {among}"
    i, j, _ = benchmark.pedantic(fastsim.find_contained, (parts, texts), options, rounds=1)
    seconds = seconds_of(fastsim.find_contained, parts, texts, **options)
    found, false_alarms = (i == j).sum() / TEXTS, len(set(j[i != j])) / TEXTS
    benchmark.extra_info.update(
        name=edit,
        finds=f"{found:.1%}",
        texts_with_a_false_alarm=f"{false_alarms:.1%}",
        mb_a_cpu_second=round(sum(len(text.encode()) for text in texts) / seconds / 1e6, 1),
    )
    assert found >= (1 if edit == "verbatim" else 0.9)
