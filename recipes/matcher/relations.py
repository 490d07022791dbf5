"""Pairs of words and phrases that WordNet, PPDB, Wiktionary, a table or `thesaurus/` relates."""

import enum
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from recipes.dictionary import wordnet
from recipes.matcher.cache import checkpointed
from recipes.matcher.labels import FOLDER
from recipes.matcher.texts import rows
from recipes.matcher.vocabulary import vocabulary

MOST_SIBLINGS = 25


class Relation(enum.IntFlag):
    """The low byte of Evidence in csrc/matcher/evidence.hpp: the first word against the second."""

    SYNONYM = 1
    PARAPHRASE = 2
    ANTONYM = 4
    BROADER = 8
    NARROWER = 16
    SIBLING = 32
    SUBSTITUTE = 64
    SHORT_FORM = 128


WIKTIONARY_KINDS = {
    "abbreviation": Relation.SHORT_FORM,
    "synonym": Relation.SYNONYM,
    "variant": Relation.SYNONYM,
}
Related = tuple[Relation, str, str]


@checkpointed
def relations() -> dict[tuple[str, str], int]:
    """By two stems, in both orders."""
    words = vocabulary()
    stems = {
        name: words.stems.get(usual := words.usual.get(name, name), usual) for name in words.names
    }
    found: defaultdict[tuple[str, str], int] = defaultdict(int)
    listed = [(Relation.SHORT_FORM, short, name) for short, name in words.acronyms.items()]
    for relation, a, b in itertools.chain(listed, _from_wordnet(), _from_tables(), thesaurus()):
        if a in stems and b in stems and stems[a] != stems[b]:
            found[stems[a], stems[b]] |= relation
            found[stems[b], stems[a]] |= (
                Relation.NARROWER if relation == Relation.BROADER else relation
            )
    return {pair: int(bits) for pair, bits in found.items()}


def thesaurus() -> Iterator[Related]:
    for path in sorted(FOLDER.glob("thesaurus/*.txt")):
        for line in path.read_text("utf-8").lower().splitlines():
            word, _, rest = line.partition(":")
            lists = rest.partition("!")[::2]
            for relation, others in zip(
                (Relation.SUBSTITUTE, Relation.ANTONYM), lists, strict=True
            ):
                yield from ((relation, word.strip(), other.strip()) for other in others.split(","))


def _from_tables() -> Iterator[Related]:
    yield from ((Relation.PARAPHRASE, a, b) for a, b in rows("ppdb/lexical-pairs.tsv"))
    for name in ("libpostal", "nicknames", "medical-abbreviations"):
        for _, a, b in rows(f"training/phrases/{name}.tsv.gz"):
            yield Relation.SHORT_FORM, a.lower(), b.lower()
    for name in ("wiktionary-glosses", "wiktionary-definitions"):
        for kind, word, gloss in rows(f"training/phrases/{name}.tsv.gz"):
            parts = gloss.lower().rstrip(".").replace(";", ",").split(", ")
            parts = [re.sub("^(to|an?) ", "", part) for part in parts]
            if len(parts) == 1 or all(part.count(" ") <= 1 for part in parts):
                relation = WIKTIONARY_KINDS.get(kind, Relation.PARAPHRASE)
                yield from ((relation, word.lower(), part) for part in parts)


def _from_wordnet() -> Iterator[Related]:
    for sense in wordnet().all_synsets():
        usual, first = _names(sense, 2), _names(sense, 0)
        for a, b in itertools.combinations(_names(sense), 2):
            yield Relation.SYNONYM if a in usual and b in usual else Relation.PARAPHRASE, a, b
        for entry in sense.lemmas():
            for opposite in entry.antonyms():
                yield Relation.ANTONYM, _name(entry), _name(opposite)
                yield from _all(Relation.ANTONYM, _with_like(sense), _with_like(opposite.synset()))
            for other in entry.derivationally_related_forms() + entry.pertainyms():
                yield Relation.SYNONYM, _name(entry), _name(other)
        for other in sense.similar_tos() + sense.verb_groups():
            yield from _all(Relation.PARAPHRASE, _names(sense, 1), _names(other, 1))
        for parent in sense.hypernyms() + sense.instance_hypernyms():
            yield from _all(Relation.BROADER, _names(parent, 2), _names(sense, 1))
            for grandparent in parent.hypernyms() if sense.pos() == "n" else ():
                yield from _all(Relation.BROADER, _names(grandparent, 0), first)
            siblings = parent.hyponyms() + parent.instance_hyponyms()
            if sense.pos() == "n" and len(siblings) <= MOST_SIBLINGS:
                others = [name for other in siblings if other != sense for name in _names(other, 0)]
                yield from _all(Relation.SIBLING, first, others)


def _all(relation: Relation, left: list[str], right: list[str]) -> Iterator[Related]:
    return ((relation, a, b) for a in left for b in right)


def _with_like(sense: Any) -> list[str]:
    """Its usual names, and the first name of each adjective that is like it, if those are few."""
    like = sense.similar_tos() if len(sense.similar_tos()) <= MOST_SIBLINGS else []
    return _names(sense, 1) + [name for other in like for name in _names(other, 0)[:1]]


def _name(entry: Any) -> str:
    return entry.name().lower().replace("_", " ")


def _names(sense: Any, most_rank: int | None = None) -> list[str]:
    """Those for which this is one of the commonest senses; rank 0 is the commonest."""
    part, senses = sense.pos().replace("s", "a"), wordnet()._lemma_pos_offset_map
    return [
        _name(entry)
        for entry in sense.lemmas()
        if most_rank is None
        or sense.offset() in senses[entry.name().lower()][part][: most_rank + 1]
    ]
