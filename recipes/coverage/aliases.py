"""Short answers from WordNet: another name of the same thing, or the name of a rival."""

import random
from collections.abc import Iterator
from typing import Any

from wordfreq import zipf_frequency

from recipes.coverage.case import ANSWER_FRAMES, UNKNOWN, Case
from recipes.dictionary import wordnet

_LEAST_ZIPF = 3.3
_ALIASES, _RIVALS = 2500, 9000  # a wrong answer is commoner than a right one in other words


def _names(sense: Any) -> list[str]:
    """Its common names that usually mean it."""
    names = [name for name in sense.lemma_names() if wordnet().synsets(name, "n")[0] == sense]
    spaced = (name.replace("_", " ") for name in names)
    return [name for name in spaced if zipf_frequency(name, "en") >= _LEAST_ZIPF]


def aliases(rng: random.Random) -> Iterator[Case]:
    families: dict[Any, list[list[str]]] = {}
    for sense in wordnet().all_synsets("n"):
        parents = sense.hypernyms() + sense.instance_hypernyms()
        if parents and (names := _names(sense)):
            families.setdefault(min(parents), []).append(names)
    things = [names for family in families.values() for names in family if len(names) > 1]
    rivals = [family for family in families.values() if len(family) > 1]
    for frame in rng.choices(ANSWER_FRAMES, k=_ALIASES):
        name, alias = rng.sample(rng.choice(things), 2)
        yield Case(name, frame.format(alias), (0.8, 1), 0, "alias")
    for frame in rng.choices(ANSWER_FRAMES, k=_RIVALS):
        name, rival = map(rng.choice, rng.sample(rng.choice(rivals), 2))
        yield Case(name, frame.format(rival), (0, 0.05), UNKNOWN, "rival")
