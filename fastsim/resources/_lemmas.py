"""The lemmatiser's dictionary, from a WordNet."""

import numpy as np
from numpy.typing import ArrayLike

from fastsim._storage import PathLike, Resource, word_array
from fastsim.resources._wordnet_files import read_exceptions, read_index

# The values of `Inflection` in csrc/lexical/lemmatizer.hpp.
_CLOSED, _PLURAL, _VERB, _ADJECTIVE, _ADVERB = _INFLECTIONS = range(5)
_PARTS = {_PLURAL: "noun", _VERB: "verb", _ADJECTIVE: "adj"}

# What WordNet leaves out (clitics, pronouns), or lists against today's use, as form:lemma.
_AMENDMENTS = {
    _CLOSED: "am:be are:be 'm:be 're:be 've:have 'll:will 'd:would wo:will ca:can sha:shall"
    " ai:be n't:not an:a these:this those:that me:i him:he her:she us:we 's:we them:they"
    " m:be ve:have nt:not",
    _PLURAL: "data:data media:media people:people species:species series:series bases:base",
    _VERB: "'s:be s:be 'd:have ai:be",
    _ADJECTIVE: "further:far furthest:far farther:far farthest:far elder:elder eldest:eldest",
}


def import_lemmas(wordnet: PathLike) -> Resource:
    """Read the lemmatiser's dictionary from a WordNet `dict` folder."""
    classes: dict[str, int] = {}
    irregular: dict[str, dict[int, str]] = {}
    for inflection, part in _PARTS.items():
        base_forms = read_index(wordnet, part)
        for word in filter(str.isalpha, base_forms):
            classes[word] = classes.get(word, 0) | 1 << inflection
        for form, bases in read_exceptions(wordnet, part).items():
            lemma = next((base for base in bases if base in base_forms), bases[0])
            irregular.setdefault(form, {})[inflection] = lemma
    for inflection, entries in _AMENDMENTS.items():
        for form, lemma in (entry.split(":") for entry in entries.split()):
            irregular.setdefault(form, {})[inflection] = lemma
    for lemmas in irregular.values():
        if _ADJECTIVE in lemmas:
            lemmas[_ADVERB] = lemmas[_ADJECTIVE]
    for form, bases in read_exceptions(wordnet, "adv").items():
        irregular.setdefault(form, {})[_ADVERB] = bases[0]

    words = sorted(classes.keys() | {w for lemmas in irregular.values() for w in lemmas.values()})
    row_of = {word: row for row, word in enumerate(words)}
    table = [[row_of[by[i]] if i in by else -1 for i in _INFLECTIONS] for by in irregular.values()]
    arrays: dict[str, ArrayLike] = {
        "words": word_array(words),
        "classes": np.array([classes.get(word, 0) for word in words], np.uint8),
        "irregular_forms": word_array(irregular),
        "irregular_lemmas": np.array(table, np.int32),
    }
    return Resource("lemmas", arrays, {})
