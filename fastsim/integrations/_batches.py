"""A function from a batch of rows to the same rows with their scores."""

from collections.abc import Mapping
from typing import Any

from fastsim._engine.pipeline import OnError
from fastsim._scoring.catalog import ModelLike
from fastsim.integrations._scorer import Scorer


class BatchScorer:
    """Adds the scores of columns `left` and `right` to a batch, as the column `score_column`.

    Pass it to Ray Data's `map_batches`, or to `datasets`' `map` with `batched=True`. A batch is a
    mapping of columns, an Arrow table or record batch, or a pandas or Polars frame, and comes back
    as the same kind. A missing or blank text scores NaN; in Polars null, since there NaN passes
    `score >= 4`.
    """

    def __init__(
        self,
        left: str,
        right: str,
        *,
        score_column: str = "score",
        model: ModelLike = "default",
        workers: int = 1,
        on_error: OnError = "raise",
    ) -> None:
        self._columns, self._score_column = (left, right), score_column
        self._scorer = Scorer(model, workers, on_error)

    def __call__(self, batch: Any) -> Any:
        names, new = _column_names(batch), self._score_column
        for name in self._columns:
            if name not in names:
                raise ValueError(f"no column {name!r}; the columns are {names}")
        if new in names:
            raise ValueError(f"there is a column {new!r} already; pass another score_column")
        left, right = (batch[name] for name in self._columns)
        if isinstance(left, str) or isinstance(right, str):
            raise TypeError("expected a batch, got one row; pass batched=True, or use map_batches")
        scores = self._scorer(left, right)
        if isinstance(batch, Mapping):
            return {**batch, new: scores}
        if hasattr(batch, "append_column"):
            import pyarrow as pa

            return batch.append_column(new, pa.array(scores))
        if hasattr(batch, "assign"):
            return batch.assign(**{new: scores})
        scored = batch.with_columns(**{new: scores})
        return scored.with_columns(scored[new].fill_nan(None))


def _column_names(batch: Any) -> list[str]:
    if isinstance(batch, Mapping):
        return list(batch)
    for attribute in ("column_names", "columns"):
        if hasattr(type(batch), attribute):
            return list(getattr(batch, attribute))
    raise TypeError(
        f"expected a mapping of columns, a table or a frame, got {type(batch).__name__}"
    )
