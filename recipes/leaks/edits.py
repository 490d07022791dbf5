"""Edits by rule. All but `about_another_thing` leave a text a leak."""

import functools
import random
import re
from collections import Counter

import numpy as np

import fastsim
from recipes.paths import data_lines

_WORD = re.compile(r"[A-Za-z]+")
_NEIGHBOURS = 3


@functools.cache
def _problem_words() -> Counter[str]:
    return Counter(_WORD.findall(" ".join(data_lines("text/gsm8k.txt.gz"))))


@functools.cache
def _names() -> dict[str, None]:
    counts = _problem_words()
    return {w: None for w in sorted(counts) if w.istitle() and len(w) > 2 and not counts[w.lower()]}


@functools.cache
def _neighbours() -> dict[str, list[str]]:
    words = [word for word, _ in _problem_words().most_common(6000) if word.islower()]
    vectors = fastsim.embed(words)
    nearest = np.argpartition(-(vectors @ vectors.T), _NEIGHBOURS, axis=1)[:, : _NEIGHBOURS + 1]
    return {
        w: [words[k] for k in row if words[k] != w] for w, row in zip(words, nearest, strict=True)
    }


def renumbered(text: str, rng: random.Random) -> str:
    return re.sub(r"\d+", lambda old: str(int(old[0]) + rng.randint(1, 9)), text)


def renamed(text: str, rng: random.Random) -> str:
    names = list(_names())
    new = {word: rng.choice(names) for word in _WORD.findall(text) if word in _names()}
    return _WORD.sub(lambda old: new.get(old[0], old[0]), text)


def garbled(text: str, strength: float, rng: random.Random) -> str:
    """Has the words of a rewording, if not its grammar. `strength` is from 0 to 1."""
    common = [word for word, _ in _problem_words().most_common(250) if word.islower()]

    def edit(old: re.Match[str]) -> str:
        chance, word = rng.random() / strength, old[0]
        if chance > 0.55 or not word.islower():
            return word
        if chance < 0.27:
            return rng.choice(_neighbours().get(word, [word]))
        return "" if chance < 0.47 else rng.choice(common)

    sentences = re.split(r"(?<=[.?!]) ", _WORD.sub(edit, text))
    if rng.random() < strength:
        rng.shuffle(sentences)
    words = " ".join(sentences).split()
    for _ in range(int(len(words) * strength / 6)):
        at = rng.randrange(len(words))
        if words[at].isalpha():
            words.insert(max(at + rng.randint(-5, 5), 0), words.pop(at))
    return " ".join(words)


def about_another_thing(text: str, others: list[str], rng: random.Random) -> str:
    """The longest word of a short item, or a name in it, gives way to that of another."""

    def subject(of: str) -> str:
        words = _WORD.findall(of) or [of]
        names = [word for word in words[1:] if word.istitle() and len(word) > 2]
        return rng.choice(names or sorted(words, key=len)[-3:])

    return text.replace(subject(text), subject(rng.choice(others)))


def with_choices(question: str, choices: list[str], rng: random.Random) -> str:
    label = rng.choice(["\n{}. ", " ({}) ", "\n{}) "])
    shuffled = rng.sample(choices, len(choices))
    return question + "".join(label.format(a) + b for a, b in zip("ABCD", shuffled, strict=True))


def among(text: str, others: list[str], words: int, rng: random.Random) -> str:
    """Inside a text of about that many words."""
    chosen, count = [], 0
    while count < words:
        chosen.append(rng.choice(others))
        count += len(chosen[-1].split())
    chosen.insert(rng.randint(0, len(chosen)), text)
    return rng.choice([" ", "\n", "\n\n"]).join(chosen)
