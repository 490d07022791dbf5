"""Pairs of words that WordNet, PPDB or our own lists relate."""

import itertools
from collections.abc import Collection, Iterator

import lemminflect
from rapidfuzz.distance import OSA

from recipes.default.word_sets import WORD_SETS, groups
from recipes.dictionary import british_to_american, wordnet
from recipes.paths import data_dir

# A pair keeps the first of these that it has, if its vectors' cosine is at least the figure.
# The names are those of Relation in csrc/aligner/relations.hpp.
LEAST_COSINE = {
    "antonym": -1.0,
    "spelling": 0.5,
    "synonym": 0.3,
    "derived": 0.35,
    "sibling": 0.45,
    "broader": 0.35,
    "paraphrase": 0.35,
}
MOST_SIBLINGS = 60

Related = tuple[str, str, str]


def related_words(words: Collection[str]) -> Iterator[Related]:
    """(relation, word, word), with repeats."""
    lines = (data_dir() / "ppdb" / "lexical-pairs.tsv").read_text("utf-8").splitlines()
    ppdb = {frozenset(line.split("\t")) for line in lines}
    ppdb = {pair for pair in ppdb if len(pair) == 2}
    yield from (("paraphrase", *sorted(pair)) for pair in ppdb)
    for sense in wordnet().all_synsets():
        names = [name for name in _names(sense) if name in words]
        if names:
            yield from _within(sense, names, ppdb)
            yield from _around(sense, names)
    yield from _listed()


def is_slip(a: str, b: str) -> bool:
    """Whether PPDB may have paired them only because people mistype one for the other."""
    is_variant = a.isascii() != b.isascii() or a.rstrip("s") == b.rstrip("s")
    is_variant |= british_to_american(a) == british_to_american(b)
    return OSA.distance(a, b) == 1 and not is_variant


def _names(sense: object) -> list[str]:
    return [name.lower() for name in sense.lemma_names() if name.isalpha()]


def _rank(word: str, sense: object) -> int:
    """0 for the word's commonest sense in that part of speech."""
    part = sense.pos().replace("s", "a")
    return wordnet()._lemma_pos_offset_map[word][part].index(sense.offset())


def _common(sense: object, most_rank: int) -> list[str]:
    return [name for name in _names(sense) if _rank(name, sense) <= most_rank]


def _within(sense: object, names: list[str], ppdb: set[frozenset[str]]) -> Iterator[Related]:
    for a, b in itertools.combinations(names, 2):
        is_usual = max(_rank(a, sense), _rank(b, sense)) <= 1 or frozenset((a, b)) in ppdb
        if is_usual and british_to_american(a) == british_to_american(b):
            yield "spelling", a, b
        yield "synonym" if is_usual else "paraphrase", a, b


def _around(sense: object, names: list[str]) -> Iterator[Related]:
    usual = _common(sense, 1)
    for entry in sense.lemmas():
        name = entry.name().lower()
        for opposite in entry.antonyms():
            yield from _opposites(name, opposite.name().lower())
            others = _common(opposite.synset(), 0)
            yield from (("antonym", a, b) for a in _common(sense, 0) for b in others)
        for other in entry.derivationally_related_forms() + entry.pertainyms():
            yield "derived", name, other.name().lower()
    for other in sense.similar_tos() + sense.verb_groups():
        yield from (("paraphrase", a, b) for a in usual for b in _common(other, 1))
    for parent in sense.hypernyms() + sense.instance_hypernyms():
        yield from (("broader", a, b) for a in usual for b in _common(parent, 2))
        siblings = parent.hyponyms() + parent.instance_hyponyms()
        if sense.pos() == "n" and len(siblings) <= MOST_SIBLINGS:
            others = [name for other in siblings if other != sense for name in _common(other, 0)]
            yield from (("sibling", a, b) for a in _common(sense, 0) for b in others)


def _listed() -> Iterator[Related]:
    for a, b in groups(WORD_SETS["opposites"]):
        yield from _opposites(a, b)
    for members in groups(WORD_SETS["equivalents"]):
        yield from (("synonym", a, b) for a, b in itertools.combinations(members, 2))
    for members in WORD_SETS["alternatives"] + WORD_SETS["units"]:
        yield from (
            ("sibling", a, b) for a, b in itertools.combinations(members.lower().split(), 2)
        )


def _opposites(a: str, b: str) -> Iterator[Related]:
    yield "antonym", a, b
    degrees = [lemminflect.getAllInflections(word, "ADJ") for word in (a, b)]
    for tag in degrees[0].keys() & degrees[1].keys():
        yield "antonym", degrees[0][tag][0], degrees[1][tag][0]
