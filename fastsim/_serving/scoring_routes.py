"""The Python calls, over HTTP."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from fastsim._explain import explain
from fastsim._explain.records import Conflict, Difference, Link, Match, Word
from fastsim._scoring.coverage import coverage
from fastsim._search import duplicate_groups
from fastsim._serving.errors import Refusal
from fastsim._serving.service import Batch, Body, Service

Side = str | Batch[str | None] | None
_EXAMPLE: Any = {"left": ["A dog runs."], "right": ["A puppy is running."]}


class Pairs(Body):
    """`left[i]` goes with `right[i]`. Either side may be one text."""

    model_config = ConfigDict(json_schema_extra={"examples": [_EXAMPLE]})
    left: Side
    right: Side
    on_error: Literal["raise", "nan"] = Field(
        default="raise", description="nan: a long text gets null"
    )

    def size(self) -> tuple[int, int]:
        left, right = self.left or "", self.right or ""
        if isinstance(left, str) and isinstance(right, str):
            return 1, len(left) + len(right)
        rows = max(len(side) for side in (left, right) if isinstance(side, list))
        return rows, _characters(left, rows) + _characters(right, rows)

    def scores(self, call: Callable[..., Any], **options: Any) -> dict[str, Any]:
        left, right = self.left, self.right
        if isinstance(left, list) and isinstance(right, list):
            if len(left) != len(right):
                raise Refusal(400, f"left has {len(left):,} texts and right has {len(right):,}")
            if len(left) == 1:  # two strings take a quicker way
                left, right = left[0], right[0]
        scores = call(left, right, on_error=self.on_error, **options)
        return {"scores": [scores] if isinstance(scores, float) else scores.tolist()}


class ScorePairs(Pairs):
    is_quick = True
    score_cutoff: Annotated[float, Field(ge=0, le=5)] | None = None


class SamePairs(Pairs):
    is_quick = True
    score_cutoff: Annotated[float, Field(ge=0, le=1)] | None = None


class Scores(BaseModel):
    scores: list[float | None] = Field(description="null where a text is null or blank")


class Pair(Body):
    effort = 20
    left: str | None
    right: str | None
    coverage: bool = False
    html: bool = Field(False, description="adds a page with a picture of the alignment")

    def size(self) -> tuple[int, int]:
        return 1, len(self.left or "") + len(self.right or "")


class Explanation(BaseModel):
    left: str
    right: str
    model: str
    measure: str
    score: float | None
    raw_score: float | None
    contributions: dict[str, float]
    has_alignment: bool
    alignment: list[Link]
    unaligned_left: list[Word]
    unaligned_right: list[Word]
    conflicts: list[Conflict]
    passages: list[Match]
    same: float | None
    difference: Difference | None
    html: str | None = None


class Rows(Body):
    effort = 10
    texts: Batch[str | None]
    threshold: Annotated[float, Field(ge=0, le=5)] | None = Field(
        None, description="merges rows that score this much, and not only those that are the same"
    )

    def size(self) -> tuple[int, int]:
        return len(self.texts), _characters(self.texts, 1)


class Groups(BaseModel):
    groups: list[int] = Field(description="for each row, the kept row that stands for it")
    kept: list[int]


def _characters(side: str | list[str | None], rows: int) -> int:
    return rows * len(side) if isinstance(side, str) else sum(map(len, filter(None, side)))


def add_scoring_routes(service: Service) -> None:
    model, workers = service.model, service.settings.workers

    @service.post("/score", Scores, "Scoring")
    def score(body: ScorePairs) -> Any:
        """How close each pair is in meaning, from 0 to 5."""
        return body.scores(model.score, score_cutoff=body.score_cutoff, workers=workers)

    @service.post("/same", Scores, "Scoring")
    def same(body: SamePairs) -> Any:
        """The chance, from 0 to 1, that either text can stand in for the other."""
        return body.scores(model.same, score_cutoff=body.score_cutoff, workers=workers)

    @service.post("/coverage", Scores, "Scoring")
    def cover(body: Pairs) -> Any:
        """How much of `left` is said in `right`, from 0 to 1."""
        return body.scores(coverage, model=model, workers=workers)

    @service.post("/explain", Explanation, "Scoring")
    def explain_pair(body: Pair) -> Any:
        """Why a pair gets its score: aligned words, conflicts, and each feature's part."""
        why = explain(body.left, body.right, model=model, coverage=body.coverage)
        return why.to_dict() | ({"html": why.to_html()} if body.html else {})

    @service.post("/dedupe", Groups, "Scoring")
    def dedupe(body: Rows) -> Any:
        """Groups the rows that are duplicates, each under the earliest."""
        options: dict[str, Any] = {"threshold": body.threshold, "workers": workers}
        groups = duplicate_groups(body.texts, model=model, **options).tolist()
        return {"groups": groups, "kept": [row for row, kept in enumerate(groups) if row == kept]}

    # The first call of each loads what it needs, which no request should wait for.
    for call in (same, cover):
        call(SamePairs(left="A dog runs.", right="A dog is running."))
