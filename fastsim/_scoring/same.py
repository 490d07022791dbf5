"""Whether either of two texts can stand in for the other. csrc/scoring/sameness.hpp decides."""

import functools
import os
import re

from fastsim._engine.pipeline import Pipeline
from fastsim._native import _core
from fastsim._scoring.model_file import unpack_model
from fastsim._scoring.rules import ScoreRules
from fastsim._scoring.synonyms import with_synonyms_of
from fastsim._storage import (
    BUNDLED,
    Resource,
    array_words,
    bundled_resource,
    read_container,
    word_array,
)

#: A pair merges when its chance is at least this.
SAME_FROM = 0.5
#: No pair merges unless the cosine of its texts' vectors is at least this, or they share a
#: key of their wording.
SAME_RADIUS = 0.7


def compile_sameness(pipeline: Pipeline, regressor: Resource, rules: ScoreRules) -> _core.Sameness:
    """Precondition: the pipeline has vectors."""
    scorer = _core.Engine(pipeline.plan, regressor, rules, True)
    lexicon = _lexicon(pipeline.network)
    judge = with_synonyms_of(pipeline, _matcher())
    reads_alike = (pipeline.resources, pipeline.options) == (judge.resources, judge.options)
    return _core.Sameness(judge.plan, scorer, SAME_RADIUS, lexicon, reads_alike)


@functools.cache
def _matcher() -> Pipeline:
    return Pipeline(["matcher"])


@functools.cache
def default_sameness() -> _core.Sameness:
    container = read_container(os.path.join(BUNDLED, "default.fsm"), "model")
    pipeline, regressor, _, rules = unpack_model(container, {})
    return compile_sameness(pipeline, regressor, rules)


def phrase_spelling(phrase: str) -> str:
    """A phrase as the guards look it up; Terms::append_spelling is the core's side."""
    return re.sub(r"'|(?<=\D)[ .-]|(?<=\d)[ .-](?!\d)", "", phrase.lower())


def _lexicon(network: Resource) -> Resource:
    """The guards' word lists, with the model's own synonyms."""
    bundled = bundled_resource("guards")
    if "synonym_terms" not in network.arrays:
        return bundled
    terms = word_array(map(phrase_spelling, array_words(network.arrays["synonym_terms"])))
    own = {"synonym_terms": terms, "synonym_groups": network.arrays["synonym_leads"]}
    return Resource("guards", {**bundled.arrays, **own})
