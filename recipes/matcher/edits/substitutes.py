"""Substitution tables for the edit rules, keyed by "word|TAG" and already inflected."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import lemminflect

from recipes.dictionary import wordnet
from recipes.matcher.edits.word_sets import WORD_SETS, groups
from recipes.matcher.texts import rows
from recipes.matcher.vocabulary import vocabulary

TAGS = {
    "n": ("NN", "NNS"),
    "v": ("VB", "VBP", "VBZ", "VBD", "VBN", "VBG"),
    "a": ("JJ", "JJR", "JJS"),
    "r": ("RB",),
}
UNIVERSAL = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}


def substitution_tables() -> dict[str, Any]:
    """The tables `synonym`, `antonym`, `sibling` and `verb`."""
    words = [word for word in vocabulary().names if word.isalpha()][:20_000]
    known = set(words)
    ppdb = set(map(frozenset, rows("ppdb/lexical-pairs.tsv")))
    tables: dict[str, Any] = {name: defaultdict(list) for name in ("synonym", "antonym", "sibling")}
    tables["verb"] = {}
    for word in words:
        for part in TAGS:
            if not (forms := _forms(word, part)):
                continue
            for relation, other in _related(word, part, ppdb):
                if other != word and known.issuperset(other.split()):
                    _link(tables[relation], forms, _forms(other, part))
            if part == "v" and forms.keys() >= set(TAGS["v"]):
                tables["verb"] |= dict.fromkeys(forms.values(), forms)
    for first, second in groups(WORD_SETS["opposites"]):
        for part in TAGS:
            _link(tables["antonym"], _forms(first, part), _forms(second, part))
            _link(tables["antonym"], _forms(second, part), _forms(first, part))
    return tables


def _related(word: str, part: str, ppdb: set[frozenset[str]]) -> Iterator[tuple[str, str]]:
    for rank, sense in enumerate(wordnet().lemmas(word, part)[:3]):
        synset = sense.synset()
        for other in synset.lemma_names():
            is_phrasal_verb = part == "v" and "_" in other
            mutual = wordnet().synsets(other, part)[:1] == [synset]
            is_attested = rank < 2 and frozenset((word, other)) in ppdb
            if is_attested or (rank == 0 and (mutual or is_phrasal_verb)):
                yield "synonym", other.replace("_", " ")
        if rank < 2:
            yield from (("antonym", other.name()) for other in sense.antonyms())
        if rank == 0 and part in "nv":
            siblings = [child for parent in synset.hypernyms() for child in parent.hyponyms()]
            for sibling in sorted(siblings)[:40]:
                name = sibling.lemma_names()[0]
                if sibling != synset and wordnet().synsets(name, part)[:1] == [sibling]:
                    yield "sibling", name


def _forms(phrase: str, part: str) -> dict[str, str]:
    """A phrase's form for each tag; its first word is the one inflected."""
    head, space, rest = phrase.partition(" ")
    found = lemminflect.getAllInflections(head, UNIVERSAL[part])
    if "VBD" in found:
        found.setdefault("VBN", found["VBD"])
    return {tag: found[tag][0] + space + rest for tag in TAGS[part] if tag in found}


def _link(table: dict[str, list[str]], forms: dict[str, str], others: dict[str, str]) -> None:
    for tag, form in forms.items():
        if tag in others and others[tag] != form:
            table[f"{form}|{tag}"].append(others[tag])
