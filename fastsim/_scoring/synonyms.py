"""A user's own terms, as arrays of the network's resource. csrc/matcher/synonyms.hpp reads them."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.pipeline import Pipeline
from fastsim._storage import Resource, array_words, word_array

_MOST_WORDS, _MOST_CHARACTERS = 16, 256
# The aligner of a model that a release saved reads the same arrays.
_ARRAYS = ("switch/synonyms", "synonym_terms", "synonym_leads")


def with_synonyms(pipeline: Pipeline, groups: Iterable[Iterable[str]]) -> Pipeline:
    """The pipeline with these groups of terms, beside any that it has."""
    if not pipeline.has_vectors:
        raise ValueError("only a model that matches words, such as 'default', takes synonyms")
    leads = _leads(
        [*_groups_of(pipeline.network), *map(checked_terms, _listed(groups, "synonyms"))]
    )
    places = {term: at for at, term in enumerate(leads)}
    numbers = np.array([places[lead] for lead in leads.values()], np.uint32)
    arrays: list[NDArray[Any]] = [np.ones(1, np.uint8), word_array(leads), numbers]
    return _with_arrays(pipeline, dict(zip(_ARRAYS, arrays, strict=True))) if leads else pipeline


def with_synonyms_of(other: Pipeline, pipeline: Pipeline) -> Pipeline:
    """`pipeline`, with the terms of `other` if that has any."""
    arrays = {name: array for name, array in other.network.arrays.items() if name in _ARRAYS}
    return _with_arrays(pipeline, arrays) if arrays else pipeline


def _with_arrays(pipeline: Pipeline, arrays: dict[str, NDArray[Any]]) -> Pipeline:
    old = pipeline.network
    resources = {
        **pipeline.resources,
        old.kind: Resource(old.kind, {**old.arrays, **arrays}, old.meta),
    }
    return Pipeline(pipeline.groups, pipeline.options, resources, pipeline.functions)


def checked_terms(group: Iterable[str]) -> list[str]:
    terms = _listed(group, "each group of synonyms")
    for term in terms:
        if not isinstance(term, str):
            raise TypeError(f"a synonym must be a str, got {type(term).__name__} in {terms!r}")
        if not term.strip():
            raise ValueError(f"a synonym is blank, in {terms!r}")
        if len(term) > _MOST_CHARACTERS or len(term.split()) > _MOST_WORDS:
            limits = f"{_MOST_WORDS} words or {_MOST_CHARACTERS} characters"
            raise ValueError(f"the synonym {term[:40]!r}... has over {limits}")
    if len(terms) < 2:
        raise ValueError(f"a group of synonyms needs two terms or more, got {terms!r}")
    plurals = [f"{term}s" for term in terms if term.isupper() and term.isalnum() and len(term) > 1]
    return [" ".join(term.split()) for term in terms + plurals]


def _listed(values: Iterable, name: str) -> list:
    # A dict would give its keys alone, and a str its letters.
    if isinstance(values, str | bytes | dict) or not isinstance(values, Iterable):
        example = '[["2FA", "two-factor authentication"]]'
        raise TypeError(f"{name} must be a list, as in {example}; got {type(values).__name__}")
    return list(values)


def _groups_of(network: Resource) -> Iterator[list[str]]:
    if "synonym_terms" in network.arrays:
        terms = array_words(network.arrays["synonym_terms"])
        for term, lead in zip(terms, network.arrays["synonym_leads"], strict=True):
            yield [terms[lead], term]


def _leads(groups: list[list[str]]) -> dict[str, str]:
    """Maps each term to the one that it is read as. Groups that share a term become one.

    The longest term leads, since it is the likeliest to be spelt in words that the model knows.
    """
    parents: dict[str, str] = {}

    def root(key: str) -> str:
        while (parent := parents.setdefault(key, key)) != key:
            parents[key] = parents[parent]
            key = parent
        return key

    for first, *others in groups:
        for other in others:
            parents[root(other.casefold())] = root(first.casefold())
    terms = list(dict.fromkeys(term for group in groups for term in group))
    longest = {root(term.casefold()): term for term in sorted(terms, key=len)}
    return {term: longest[root(term.casefold())] for term in terms}
