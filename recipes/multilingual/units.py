"""Translators turn miles into kilometres, so the names of units come from the Unicode CLDR."""

from collections.abc import Iterator

import numpy as np
from babel import Locale
from numpy.typing import NDArray

from recipes.multilingual import english
from recipes.multilingual.spelling import fold
from recipes.multilingual.words import Word

KINDS = ("length-", "mass-", "volume-", "area-", "temperature-")


def _names(language: str) -> dict[str, list[str]]:
    """The forms of each unit's name."""
    return {
        unit: [fold(form.replace("{0}", "").strip()) for form in patterns.get("long", {}).values()]
        for unit, patterns in Locale(language)._data["unit_patterns"].items()
        if unit.startswith(KINDS)
    }


def misread(words: list[Word], records: NDArray[np.intp]) -> Iterator[tuple[int, int]]:
    """The place and the right record of each name of a unit that was given another unit's."""
    known = {
        unit: [english.records()[form] for form in forms if form in english.records()]
        for unit, forms in _names("en").items()
    }
    any_unit = set().union(*known.values())
    places = {word.key: place for place, word in enumerate(words)}
    for unit, forms in _names(words[0].language).items():
        for place in (places[form] for form in forms if form in places):
            if known.get(unit) and records[place] in any_unit - set(known[unit]):
                yield place, known[unit][-1]
