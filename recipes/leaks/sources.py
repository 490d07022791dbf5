"""Test items of several kinds, each with its rewordings, in a design half and a held-out half."""

import hashlib
import random
from collections import defaultdict
from pathlib import Path

from recipes.leaks.edits import with_choices
from recipes.paths import data_lines

#: An item, then its rewordings.
Family = list[str]

_HERE = Path(__file__).parent


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in data_lines(name)]


def _word_problems() -> list[Family]:
    """The rewordings are model-written. They name their originals by `digest`."""
    lines = (_HERE / "reworded_problems.tsv").read_text("utf-8").splitlines()
    written = dict(line.split("\t") for line in lines)
    problems = data_lines("text/gsm8k.txt.gz")
    return [
        [text, written[digest(text)]] if digest(text) in written else [text] for text in problems
    ]


def _written(kind: str) -> list[Family]:
    """Model-written, many of them beside another item that differs in one word."""
    lines = (_HERE / "short_items.tsv").read_text("utf-8").splitlines()
    return [line.split("\t")[1:] for line in lines if line.startswith(kind)]


def _clusters(name: str) -> list[Family]:
    families = defaultdict(list)
    for cluster, text in _rows(f"training/clusters/{name}.tsv.gz"):
        families[cluster].append(text)
    return list(families.values())


def _pairs(name: str) -> list[Family]:
    return [row[1:] for row in _rows(f"training/pairs/{name}.tsv.gz")]


def _short_questions() -> list[Family]:
    """Many of those with no rewording ask about the same things."""
    asked = {row[0] for row in _pairs("disfl-qa")}
    return _pairs("mqr") + [[question] for question in sorted(asked)]


def _multiple_choice() -> list[Family]:
    rng = random.Random(0)
    sentences = [line.split() for line in data_lines("text/wikipedia.txt.gz")]

    def phrase() -> str:
        words = rng.choice(sentences)
        return " ".join(words[rng.randrange(len(words)) :][: rng.randint(1, 3)]).strip(".,")

    # Some sets of choices serve many questions.
    usual, families = [[phrase() for _ in range(4)] for _ in range(20)], []
    for family in _pairs("mqr") + _clusters("spider"):
        choices = rng.choice(usual) if rng.random() < 0.2 else [phrase() for _ in range(4)]
        families.append([with_choices(text, choices, rng) for text in family])
    return families


SOURCES = {
    "word problems": _word_problems,
    "short questions": _short_questions,
    "written tasks": lambda: _written("task"),
    "written questions": lambda: _written("question"),
    "database questions": lambda: _clusters("spider"),
    "Python tasks": lambda: _pairs("conala"),
    "shell tasks": lambda: _clusters("nl2bash"),
    "multiple choice": _multiple_choice,
    "sentences": lambda: _pairs("wikisplit")[::3],
    "paragraphs": lambda: [[text] for text in data_lines("text/medical.txt.gz")[::3]],
}


def families(source: str, *, held_out: bool) -> list[Family]:
    """In a shuffled order. No text is in two families."""
    seen, half = set(), []
    for family in SOURCES[source]():
        texts = list({text.lower(): text for text in family if text.lower() not in seen}.values())
        seen.update(text.lower() for text in texts)
        # Where its start decides, a question has the same half with and without choices.
        if texts and int(digest(texts[0][: 99 if "written" in source else 24]), 16) % 2 == held_out:
            half.append(texts)
    return random.Random(0).sample(half, len(half))
