"""Labelled sentences in their sources' own tokens: the teacher's, and three test sets'."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nltk import corpus

from recipes.paths import cache_dir, data_file
from recipes.syntax.chunks import Tree, chunk_labels
from recipes.syntax.content_heads import content_heads

HELD_OUT = 5_000
TAG_ALIASES = {"ADD": "NN", "AFX": "JJ", "GW": "NN", "NFP": "SYM", "XX": "FW", "_SP": "SYM"}
ENTITY_TYPES = {
    "PERSON": "PER",
    "QUANTITY": "MEASURE",
    **dict.fromkeys(["GPE", "FAC"], "LOC"),
    **dict.fromkeys(["CARDINAL", "ORDINAL"], "NUM"),
    **dict.fromkeys(["NORP", "EVENT", "LAW", "PRODUCT", "WORK_OF_ART"], "MISC"),
}
IEER_NAMES = {"PERSON": "PER", "ORGANIZATION": "ORG", "LOCATION": "LOC"}
PENN_ESCAPES = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}


@dataclass(frozen=True)
class Sentence:
    """`labels` has one label a word for each task that the source knows. The root's head is -1."""

    words: list[str]
    labels: dict[str, list[Any]]


def teacher_files() -> list[Path]:
    return sorted(cache_dir("syntax", "labelled").glob("*.jsonl"))


def teacher_labelled(*, held_out: bool) -> Iterator[Sentence]:
    paths = teacher_files()
    if not paths:
        raise FileNotFoundError("no labelled text: run `python -m recipes.syntax.teacher` first")
    lines = [line for path in paths for line in path.read_text("utf-8").splitlines()]
    for record in map(json.loads, lines[:HELD_OUT] if held_out else lines[HELD_OUT:]):
        words, tags, heads, relations = map(record.get, ("words", "tags", "heads", "relations"))
        entities = ["O"] * len(words)
        for start, end, name in record["entities"]:
            kind = ENTITY_TYPES.get(name, name)
            entities[start:end] = [f"B-{kind}"] + [f"I-{kind}"] * (end - start - 1)
        labels = {
            "tagger": [TAG_ALIASES.get(tag, tag) for tag in tags],
            "chunker": chunk_labels(Tree(words, tags, heads, relations)),
            "recogniser": entities,
            "parser": content_heads(words, heads, relations),
        }
        yield Sentence(words, labels)


def ud_ewt(part: str) -> Iterator[Sentence]:
    """`part` is "dev" or "test". Neither is trained on."""
    text = data_file(f"ud-ewt/en_ewt-ud-{part}.conllu").read_text("utf-8")
    for block in text.strip().split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n") if re.match(r"\d+\t", line)]
        labels = {
            "tagger": [TAG_ALIASES.get(row[4], row[4]) for row in rows],
            "parser": [int(row[6]) - 1 for row in rows],
        }
        yield Sentence([row[1] for row in rows], labels)


def conll2000() -> Iterator[Sentence]:
    """The test part of CoNLL-2000's chunks. Not trained on."""
    for rows in corpus.conll2000.iob_sents("test.txt"):
        words = [PENN_ESCAPES.get(word, word.replace("\\", "")) for word, _, _ in rows]
        yield Sentence(words, {"chunker": [chunk for _, _, chunk in rows]})


def ieer() -> Iterator[Sentence]:
    """The paragraphs of NIST's 1999 newswire, with its three kinds of name. Not trained on."""
    for story in re.findall(r"<TEXT>(.*?)</TEXT>", corpus.ieer.raw(), re.DOTALL):
        for paragraph in re.sub("``|''", '"', story).split("\n\t"):
            words, labels, label = [], [], "O"
            for piece in re.findall(r"<[^>]*>|[^<\s]+", paragraph):
                if piece.startswith("<"):
                    kind = re.match(r'<b_enamex type="(\w+)"', piece)
                    label = f"B-{IEER_NAMES[kind[1]]}" if kind else "O"
                else:
                    words.append(piece)
                    labels.append(label)
                    label = label.replace("B-", "I-")
            if words:
                yield Sentence(words, {"recogniser": labels})
