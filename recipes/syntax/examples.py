"""Carries a source's labels over to our tokens, which are sometimes smaller."""

import functools
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastsim._native import _core
from fastsim.kernels import tokenize
from recipes.syntax.treebanks import Sentence

CLITIC = re.compile(r"n't|'(?:s|re|ve|ll|d|m)", re.IGNORECASE)
SMALL_WORDS = {"a", "an", "and", "as", "at", "by", "for", "in", "of", "on", "or", "the", "to"}


def headline_case(text: str) -> str:
    words = text.split()
    return " ".join(word if word in SMALL_WORDS else word[0].upper() + word[1:] for word in words)


CASINGS: dict[str, Callable[[str], str]] = {
    "as written": str,
    "lower case": str.lower,
    "headline case": headline_case,
}


@dataclass(frozen=True)
class Example:
    text: str
    tokens: list[str]
    labels: list[int]
    #: The first of our tokens in each of the source's words.
    firsts: list[int]


def examples(sentences: Iterable[Sentence], task: str) -> list[Example]:
    """Leaves out the few sentences whose words split differently alone and in context."""
    ids = {name: i for i, name in enumerate(_core.syntax_label_names(task))}
    found = []
    for sentence in sentences:
        text, pieces = _join(sentence.words)
        labels, firsts = _project(pieces, sentence.labels[task], task)
        labels = [ids[label] for label in labels] if ids else labels
        found.append(Example(text, [piece for word in pieces for piece in word], labels, firsts))
    texts = [example.text for example in found]
    counts = [np.diff(tokenize(list(map(recase, texts))).offsets) for recase in CASINGS.values()]
    return [e for e, *sizes in zip(found, *counts, strict=True) if set(sizes) == {len(e.labels)}]


@functools.cache
def _pieces(word: str) -> list[str]:
    return tokenize([word])[0]["text"].tolist()


def _join(words: list[str]) -> tuple[str, list[list[str]]]:
    text, pieces = "", []
    for word in words:
        clitic = bool(CLITIC.fullmatch(word))
        pieces.append([word] if clitic and text[-1:].isalpha() else _pieces(word))
        text += word if clitic else f" {word}"
    return text.lstrip(), pieces


def _project(pieces: list[list[str]], labels: list[Any], task: str) -> tuple[list[Any], list[int]]:
    firsts = [0]
    for word in pieces[:-1]:
        firsts.append(firsts[-1] + len(word))
    projected = []
    for word, label, first in zip(pieces, labels, firsts, strict=True):
        if task == "parser":
            label, later = (firsts[label] if label >= 0 else -1), first
        else:
            later = label.replace("B-", "I-") if task != "tagger" else label
        projected += [label] + [later] * (len(word) - 1)
    return projected, firsts
