"""What `fastsim.explain` returns."""

import json
import math
from dataclasses import asdict, dataclass
from typing import Any

from fastsim._explain.records import Findings


@dataclass(frozen=True, repr=False)
class Explanation(Findings):
    """The score of a pair, and what the model based it on.

    `contributions` add up to `raw_score`, which is `score` before it is clipped to 0..5.
    `has_alignment` is False for the papers' models, which are explained by contributions alone.
    `passages` is empty unless the texts are long enough to be compared passage by passage.
    """

    def to_dict(self) -> dict[str, Any]:
        """Plain values only; a pair with no score has None for it."""
        unscored = {"score": None, "raw_score": None} if math.isnan(self.score) else {}
        values = asdict(self)
        return values | {"passages": list(values["passages"])} | unscored

    def to_json(self, *, indent: int | None = None) -> str:
        return json.dumps(self.to_dict(), indent=indent, ensure_ascii=False)

    def to_text(self, *, color: bool = False) -> str:
        """A report for a terminal; `color` adds ANSI colours."""
        from fastsim._explain.text import render

        return render(self, color)

    def to_html(self) -> str:
        """A whole page with a picture of the alignment. It has no scripts and loads nothing."""
        from fastsim._explain.picture import page

        return page([self])

    def _repr_html_(self) -> str:
        from fastsim._explain.picture import figure

        return figure(self)

    def __repr__(self) -> str:
        return self.to_text()
