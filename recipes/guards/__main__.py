"""Builds fastsim/data/guards.fsr, which csrc/same/lexicon.hpp reads: `python -m recipes.guards`."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import tomllib
from numpy.typing import NDArray

from fastsim._scoring.same import phrase_spelling
from fastsim._storage import Resource, word_array
from recipes.dictionary import frequencies
from recipes.guards import relations, words
from recipes.paths import BUNDLED

Arrays = dict[str, NDArray[Any]]

# Entry::Trait and Relation in csrc/same/lexicon.hpp.
TRAITS = """
ordinary common name given_name acronym function negation street_type conjunction starts_question
starts_object capitonym indivisible verb past
""".split()
RELATIONS = ["none", "spelling", "alias", "opposite"]

CLOSED = tomllib.loads(Path(__file__).with_name("closed_classes.toml").read_text("utf-8"))


def word_arrays(lemmas: dict[str, str]) -> Arrays:
    members: dict[str, Collection[str]] = {k: set(v.split()) for k, v in CLOSED["traits"].items()}
    closed = set().union(*members.values())
    members |= {trait: set(listed.split()) for trait, listed in CLOSED["lookalikes"].items()}
    lemmas = lemmas | {word: lemmas.get(word, word) for word in closed}
    names = {word for word, lemma in lemmas.items() if {word, lemma} & words.names()}
    names = (names - words.lower_case_words() | words.other_frequent_strings(lemmas)) - closed
    lemmas |= {name: name for name in names - lemmas.keys()}
    ordinary = lemmas.keys() - names
    addresses = [pair for kind, *pair in words.phrase_table("libpostal") if kind == "street_types"]
    members |= {
        "ordinary": ordinary,
        "common": {w for w in ordinary if frequencies().get(w, 0) >= words.COMMON_FREQUENCY},
        "name": names,
        "given_name": words.given_names(),
        "acronym": words.acronyms() - {"ok"},
        "verb": words.verbs(lemmas),
        "past": words.past_forms(lemmas),
        # The types that are common enough to have a short form.
        "street_type": {w for pair in addresses if len(pair[1]) <= 4 for w in pair} - closed,
    }
    places = {word: at for at, word in enumerate(sorted(lemmas))}
    traits = [sum((w in members[t]) << bit for bit, t in enumerate(TRAITS)) for w in places]
    return {
        "words": word_array(places),
        "traits": np.array(traits, np.uint16),
        "lemmas": np.array(
            [places.get(lemmas[word], at) for word, at in places.items()], np.uint32
        ),
    }


def written_pairs(table: str) -> relations.Pairs:
    groups = (item.split(",") for listed in CLOSED[table].values() for item in listed.split())
    return (pair for group in groups for pair in itertools.combinations(group, 2))


def spelling_arrays(related: Mapping[str, dict[str, int]]) -> Arrays:
    """For each phrase that has other spellings, the shortest that a chain of them leads to."""
    spelling = RELATIONS.index("spelling")
    shortest: dict[str, str] = {}
    for start in sorted(related, key=lambda phrase: (len(phrase), phrase)):
        reached = [start]
        while reached:
            for other, relation in related[reached.pop()].items():
                if relation == spelling and other not in shortest:
                    shortest[other] = start
                    reached.append(other)
    places = {phrase: at for at, phrase in enumerate(sorted(shortest))}
    return {
        "respelt": word_array(places),
        "shortest": np.array([places[shortest[phrase]] for phrase in places], np.uint32),
    }


def relation_arrays(known: Collection[str]) -> Arrays:
    # A later relation replaces an earlier one.
    sources = [
        ("alias", relations.other_names()),
        ("alias", relations.nicknames()),
        ("alias", relations.abbreviations()),
        ("spelling", relations.british_spellings(known)),
        ("spelling", relations.address_spellings()),
        ("opposite", relations.opposites(known)),
        ("alias", written_pairs("aliases")),
        ("spelling", written_pairs("spellings")),
    ]
    related: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for relation, pairs in sources:
        for pair in pairs:
            a, b = (phrase_spelling(phrase.replace("_", " ")) for phrase in pair)
            if a and b and a != b:
                related[a][b] = related[b][a] = RELATIONS.index(relation)
    places = {phrase: at for at, phrase in enumerate(sorted(related))}
    rows = [sorted(related[phrase].items()) for phrase in places]
    return spelling_arrays(related) | {
        "phrases": word_array(places),
        "first_relative": np.cumsum([0, *map(len, rows)], dtype=np.uint32),
        "relatives": np.array([places[other] for row in rows for other, _ in row], np.uint32),
        "relations": np.array([relation for row in rows for _, relation in row], np.uint8),
    }


def two_word_names() -> list[str]:
    parts = (spelling.split("_") for found in words.senses().values() for spelling, _ in found)
    named = (pair for pair in parts if len(pair) == 2 and all(map(str.istitle, pair)))
    return sorted({phrase_spelling(" ".join(pair)) for pair in named})


if __name__ == "__main__":
    lemmas = words.lemmas()
    arrays = word_arrays(lemmas) | relation_arrays(lemmas.keys())
    arrays["two_word_names"] = word_array(two_word_names())
    Resource("guards", arrays).save(BUNDLED / "guards.fsr")
