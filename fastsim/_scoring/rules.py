"""What a model's file says about its scores, beside the regressor."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

#: Points (cosine of the two texts' vectors, score) of a rising function that is straight between
#: them and level beyond them.
Knots: TypeAlias = tuple[tuple[float, float], ...]


class ScoreRules(NamedTuple):
    """A file states only those that differ from these defaults, which change no score."""

    #: The most that two unequal texts score.
    top: float = 5.0
    #: No pair scores above it.
    ceiling: Knots = ()
    #: Whether long texts are compared passage by passage, and so may be far longer.
    documents: bool = False

    @classmethod
    def from_manifest(cls, manifest: Mapping[str, Any]) -> "ScoreRules":
        """Checks the types; the core checks the values."""
        given = cls(**{key: manifest[key] for key in cls._fields if key in manifest})
        if type(given.documents) is not bool:
            raise ValueError("documents is neither true nor false")
        return cls(given.top + 0.0, _knots(given.ceiling), given.documents)

    def stated(self) -> dict[str, Any]:
        """The entries of a manifest."""
        values = ScoreRules.from_manifest(self._asdict())._asdict()
        return {key: value for key, value in values.items() if value != self._field_defaults[key]}

    def without_ceiling(self) -> "ScoreRules":
        """For a model that moves these scores, and so may rightly lift a pair of a low cosine."""
        return self._replace(ceiling=())


NO_RULES = ScoreRules()


def _knots(points: Any) -> Knots:
    return tuple((cosine + 0.0, score + 0.0) for cosine, score in points)
