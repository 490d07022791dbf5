"""Feature groups, with their options and resources, ready to run."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import Texts, as_aligned_batches
from fastsim._errors import TextError, refusal
from fastsim._native import _core
from fastsim._storage import PathLike, Resource, bundled_resource

OnError: TypeAlias = Literal["raise", "nan"]

# PairState in csrc/scoring/engine.hpp.
SCORED, EQUAL, MISSING = range(3)
# TextStatus in csrc/text/text.hpp.
_BLANK, _TOO_MANY_TOKENS = 1, 3

#: The feature groups of the models "default" and "fast".
DEFAULT_GROUP, FAST_GROUP = "matcher", "matcher_fast"
#: The score of "default", and after it more columns, from which training corrects it.
DETAILS_GROUP = "matcher_details"
#: The aligner's group that judges words, in models that the releases 0.1 and 0.2 saved.
JUDGE_GROUP = "default"


class NativeFunction(Protocol):
    """A user's compiled function. Model files keep only its name."""

    @property
    def name(self) -> str: ...
    @property
    def _address(self) -> int: ...


def is_lenient(on_error: OnError) -> bool:
    if on_error not in ("raise", "nan"):
        raise ValueError(f"on_error must be 'raise' or 'nan', got {on_error!r}")
    return on_error == "nan"


def refusals(
    engine: _core.Engine, left: _core.TextBatch, right: _core.TextBatch, workers: int = 1
) -> dict[int, TextError]:
    """The error of each pair that holds a refused text, by position. A blank text is none."""
    characters, tokens = engine.limits
    errors = {}
    for side, texts in ((1, right), (0, left)):
        statuses = engine.text_statuses(texts, workers)
        for position in np.flatnonzero(statuses > _BLANK).tolist():
            status = int(statuses[position])
            limit = tokens if status == _TOO_MANY_TOKENS else characters
            errors[position] = refusal(status, position, side, limit)
    return dict(sorted(errors.items()))


class Pipeline:
    """Computes feature rows. A resource that `resources` lacks comes from `fallback`."""

    def __init__(
        self,
        groups: Iterable[str],
        options: Mapping[str, float] | None = None,
        resources: Mapping[str, Resource | PathLike] | None = None,
        functions: Mapping[str, NativeFunction] | None = None,
        fallback: Callable[[str], Resource] = bundled_resource,
    ) -> None:
        self.groups = tuple(groups)
        self.options = {name: float(value) for name, value in (options or {}).items()}
        self.functions = dict(functions or {})
        known = _core.group_names()
        for group in self.groups:
            if group not in known:
                raise ValueError(f"unknown feature group {group!r}; choose from {', '.join(known)}")
        given = {kind: as_resource(kind, value) for kind, value in (resources or {}).items()}
        addresses = {slot: function._address for slot, function in self.functions.items()}
        self.plan = _core.Plan(
            self.groups, self.options, addresses, lambda kind: given.get(kind) or fallback(kind)
        )
        #: Only those that the groups read.
        self.resources = self.plan.resources
        self.columns = self.plan.columns
        self.engine = _core.Engine(self.plan, None)

    @property
    def has_vectors(self) -> bool:
        """Whether a network reads its texts, and so gives each a vector."""
        return self.has_matcher or self.has_aligner

    @property
    def network(self) -> Resource:
        """The resource that reads its texts. Precondition: it has vectors."""
        return self.resources["matcher" if self.has_matcher else "aligner"]

    @property
    def has_matcher(self) -> bool:
        return "matcher" in self.resources

    @property
    def has_aligner(self) -> bool:
        """Whether it reads texts as the releases 0.1 and 0.2 did."""
        return "aligner" in self.resources

    @property
    def has_judge(self) -> bool:
        """Whether it also judges each pair of aligned words."""
        return JUDGE_GROUP in self.groups

    def features(
        self, left: Texts, right: Texts, *, workers: int | None = None, on_error: OnError = "raise"
    ) -> NDArray[np.float32]:
        """One row for each pair; NaN where a text is missing or blank."""
        batches = as_aligned_batches(left, right)
        return self.engine.paired(*batches, resolve_workers(workers), is_lenient(on_error))[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return Pipeline, (self.groups, self.options, self.resources, self.functions)


def as_resource(kind: str, value: Resource | PathLike) -> Resource:
    resource = value if isinstance(value, Resource) else Resource.load(value)
    if resource.kind != kind:
        raise ValueError(f"expected a {kind!r} resource, got a {resource.kind!r} one")
    return resource
