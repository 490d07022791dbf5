"""What the trainer knows of each record before it sees a pair. Its context rows start from this."""

import lemminflect
import numpy as np
from numpy.typing import NDArray

from recipes.dictionary import dictionary_words, wordnet
from recipes.matcher.cache import checkpointed
from recipes.matcher.layout import NOISE_IDS
from recipes.matcher.vectors import lone_vectors, rarities
from recipes.matcher.vocabulary import vocabulary

MEANING_SIZE, LEXICOGRAPHER_FILES = 96, 45
FORMS = ("VBD", "VBG", "VBN", "VBZ", "NNS", "JJR", "JJS")


@checkpointed
def traits() -> NDArray[np.float32]:
    words, lone = vocabulary(), lone_vectors()
    meanings = lone @ np.linalg.eigh(lone.T @ lone).eigenvectors[:, -MEANING_SIZE:]
    rest = [_of_name(at, name, words.stems.get(name, name)) for at, name in enumerate(words.names)]
    return np.float32(np.hstack([4 * meanings, 2 * rarities()[:, None] - 1, rest]))


def _of_name(at: int, name: str, stem: str) -> list[float]:
    senses = wordnet().synsets(name if name.isalpha() else stem.replace(" ", "_"))
    parts, files = dict.fromkeys("nvar", 0.0), [0.0] * LEXICOGRAPHER_FILES
    counts = [
        1 + sum(e.count() for e in s.lemmas() if e.name() in (name, stem)) for s in senses[:8]
    ]
    for sense, count in zip(senses, counts, strict=False):
        parts[sense.pos().replace("s", "a")] += count / sum(counts)
        files[wordnet()._lexnames.index(sense.lexname())] += count / sum(counts)
    first, base = name.split()[0], stem.split()[0]
    forms = lemminflect.getAllInflections(base) if first != base else {}
    opposites = [other.name() for s in senses[:3] for e in s.lemmas() for other in e.antonyms()]
    return [
        *parts.values(),
        *files,
        *(first in forms.get(form, ()) for form in FORMS),
        any(stem.endswith(other) for other in opposites) or stem.endswith("less"),
        bool(opposites),
        bool(senses) and bool(senses[0].instance_hypernyms()),
        name in dictionary_words(),
        at < NOISE_IDS.start,
        NOISE_IDS.start <= at < NOISE_IDS.stop,
        name.startswith("##"),
        " " in name,
    ]
