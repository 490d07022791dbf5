"""Which feature groups a user asks for, and with which options and resources."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from fastsim._engine.pipeline import DETAILS_GROUP, FAST_GROUP, NativeFunction, Pipeline
from fastsim._native import _core
from fastsim._scoring.catalog import load
from fastsim._scoring.model import Model
from fastsim._storage import PathLike, Resource

#: Resources, or paths of saved ones: one, a list, or a dict by kind.
Resources: TypeAlias = Any

_MACRO = ("dense", "count", "mt", "paraphrase", "topics")
FEATURE_SETS = {
    "default": (DETAILS_GROUP,),
    "fast": (FAST_GROUP,),
    "multilingual": (DETAILS_GROUP,),
    "macro": _MACRO,
    "micro": ("micro",),
    "hybrid": (*_MACRO, "micro"),
    "saarsheff": ("ngram", "shallow", "entities", "meteor", "beer", "reval"),
}


@dataclass(frozen=True)
class Selection:
    """What a `Pipeline` is built from. Two of them combine with `|`.

    An option holds for every group that reads it, so one that is switched off is stated as 0:
    it then clashes with another part that switches it on.
    """

    groups: tuple[str, ...] = ()
    options: Mapping[str, float] = field(default_factory=dict)
    resources: Mapping[str, Resource] = field(default_factory=dict)
    functions: Mapping[str, NativeFunction] = field(default_factory=dict)

    def __or__(self, other: "Selection") -> "Selection":
        return Selection(
            tuple(dict.fromkeys(self.groups + other.groups)),
            _merged(self.options, other.options, "option"),
            _merged(self.resources, other.resources, "resource"),
            _merged(self.functions, other.functions, "function"),
        )

    def pipeline(self) -> Pipeline:
        """With a model to adapt among the groups, its score is the first column."""
        if not self.groups:
            raise ValueError("no feature group is selected")
        whole = self
        if adapted := adapted_model(self.groups):
            base = adapted._pipeline
            whole = Selection((DETAILS_GROUP,), base.options, base.resources) | self
        options = {name: value for name, value in whole.options.items() if value}
        pipeline = Pipeline(whole.groups, options, whole.resources, whole.functions)
        if unread := sorted(self.resources.keys() - pipeline.resources.keys()):
            raise ValueError(
                f"these features read no {unread[0]!r} resource; "
                f"they read {', '.join(pipeline.resources) or 'none'}"
            )
        return pipeline


def adapted_model(groups: tuple[str, ...]) -> Model | None:
    """The bundled model that training on these groups starts from."""
    return load("default") if DETAILS_GROUP in groups else None


def select(features: Any) -> Selection:
    """From names such as "micro+beer", feature transformers, or a list of either."""
    if isinstance(features, Selection):
        return features
    if hasattr(features, "_selection"):
        return (features() if isinstance(features, type) else features)._selection()
    if isinstance(features, str):
        parts = [_named(name) for name in re.split(r"\s*[+,]\s*", features.strip())]
    elif isinstance(features, list | tuple):
        parts = [select(part) for part in features]
    else:
        raise TypeError(
            "features must be a name, a transformer from fastsim.features, or a list of them; "
            f"got {type(features).__name__}"
        )
    whole = Selection()
    for part in parts:
        whole |= part
    return whole


def by_kind(resources: Resources) -> dict[str, Resource]:
    """Loads what is a path, and names each resource by its kind."""
    if resources is None:
        return {}
    if isinstance(resources, Mapping):
        return {kind: _loaded(value) for kind, value in resources.items()}
    several = isinstance(resources, Iterable) and not isinstance(resources, str)
    found: dict[str, Resource] = {}
    for resource in map(_loaded, resources if several else [resources]):
        found = _merged(found, {resource.kind: resource}, "resource")
    return found


def _loaded(resource: Resource | PathLike) -> Resource:
    if isinstance(resource, Resource):
        return resource
    if not isinstance(resource, str | os.PathLike):
        raise TypeError(f"a resource must be a Resource or a path, got {type(resource).__name__}")
    return Resource.load(resource)


def _named(name: str) -> Selection:
    names = dict.fromkeys([*FEATURE_SETS, *_core.group_names()])
    if name not in names:
        raise ValueError(f"unknown features {name!r}; choose from {', '.join(names)}")
    return Selection(FEATURE_SETS.get(name, (name,)))


def _merged(first: Mapping[str, Any], second: Mapping[str, Any], what: str) -> dict[str, Any]:
    for name in first.keys() & second.keys():
        a, b = first[name], second[name]
        if a is not b and getattr(a, "_digest", a) != getattr(b, "_digest", b):
            raise ValueError(f"the {what} {name!r} is given twice, in two different ways")
    return {**first, **second}
