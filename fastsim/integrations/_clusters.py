"""De-duplication and the search for leaks, on a Ray Dataset or a Spark DataFrame."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from fastsim._engine.pipeline import OnError, is_lenient
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import Texts, as_batch
from fastsim._large.dedupe import find_duplicates
from fastsim._large.records import Job
from fastsim._leaks.leaks import leak_search
from fastsim._scoring.catalog import ModelLike
from fastsim._search.search import checked_count, checked_score
from fastsim.integrations._ray_rows import RayRows
from fastsim.integrations._scorer import SentModel
from fastsim.integrations._spark_rows import SparkRows


def dedupe(
    rows: Any,
    column: str | Sequence[str],
    *,
    by: str | None = None,
    output: Literal["kept", "groups", "dropped"] = "kept",
    prefix: str = "",
    threshold: float | None = None,
    whole_texts: bool = False,
    task_memory: int = 1 << 30,
    model: ModelLike = "default",
    workers: int = 1,
    on_error: OnError = "raise",
) -> Any:
    """The rows less their duplicates, as `duplicate_groups` defines them. The job runs at once.

    `column` names the text, or several columns that must all match. With `by`, only rows that are
    equal in that column are compared. `output="groups"` gives every row, with its position `row`
    and that of its kept row, `group`. `"dropped"` gives the dropped rows with `row`, `kept_row`,
    `score`, and the kept row's texts as `kept_` and the column's name. `prefix` goes before these
    names. A task keeps its rows within `task_memory` bytes.
    """
    columns = [column] if isinstance(column, str) else list(column)
    added = {
        "kept": {},
        "groups": {"row": "row", "group": "group"},
        "dropped": {"row": "row", "kept_row": "kept_row", "score": "score"}
        | {f"kept_{name}": f"kept_text{at}" for at, name in enumerate(columns)},
    }.get(output)
    if added is None:
        raise ValueError(f"output must be 'kept', 'groups' or 'dropped', got {output!r}")
    is_lenient(on_error)
    job = Job(
        SentModel(model),
        columns=len(columns),
        task_bytes=checked_count(task_memory, "task_memory"),
        has_key=by is not None,
        threshold=None if threshold is None else checked_score(threshold, "threshold"),
        whole_texts=whole_texts,
        workers=resolve_workers(workers),
        on_error=on_error,
    )
    names = {prefix + name: field for name, field in added.items()}
    source = _opened(rows, [*columns, *filter(None, [by])], list(names))
    verdicts = find_duplicates(source.engine, job, source.numbered(job, columns, by))
    return source.joined(verdicts, output, columns, names)


def find_leaks(
    test: Texts,
    train: Any,
    column: str,
    *,
    output: Literal["leaks", "kept"] = "leaks",
    prefix: str = "",
    workers: int = 1,
    on_error: OnError = "raise",
) -> Any:
    """The rows of `train` that hold a test item, as `fastsim.find_leaks` finds them.

    A row comes once for each of its items, with `item`, the position in `test`, and `kind`.
    `prefix` goes before these names. `output="kept"` gives the other rows instead. `test` is
    sent to every worker.
    """
    if output not in ("leaks", "kept"):
        raise ValueError(f"output must be 'leaks' or 'kept', got {output!r}")
    batch = as_batch(test, "test")
    search = tuple(batch[at] for at in range(len(batch))), resolve_workers(workers), on_error
    _built_once(*search)  # refuses a bad item before the job starts
    added = {f"{prefix}item": pa.int64(), f"{prefix}kind": pa.string()} if output == "leaks" else {}

    def step(table: pa.Table) -> pa.Table:
        items, rows, kinds = _built_once(*search)(table[column])
        if not added:
            return table.take(np.setdiff1d(np.arange(len(table)), rows))
        order = np.argsort(rows, kind="stable")
        found = table.take(rows[order])
        for (name, kind), values in zip(added.items(), (items, kinds), strict=True):
            found = found.append_column(name, pa.array(values[order].tolist(), kind))
        return found

    return _opened(train, [column], list(added)).mapped(step, added)


@functools.lru_cache(maxsize=2)
def _built_once(
    items: tuple[str | None, ...], workers: int, on_error: OnError
) -> Callable[..., Any]:
    return leak_search(items, workers, on_error)


def _opened(rows: Any, needed: list[str], added: list[str]) -> RayRows | SparkRows:
    source: RayRows | SparkRows
    if hasattr(rows, "mapInArrow"):
        source = SparkRows(rows)
    elif hasattr(rows, "materialize") and hasattr(rows, "map_batches"):
        source = RayRows(rows)
    else:
        raise TypeError(f"expected a Ray Dataset or a Spark DataFrame, got {type(rows).__name__}")
    if not needed:
        raise ValueError("name at least one column")
    # A Ray Dataset with no rows may have no columns either.
    for name in set(needed) - set(names := source.names() or needed):
        raise ValueError(f"no column {name!r}; the columns are {names}")
    folded = {name.lower() for name in added}  # Spark ignores the case of names
    for name in (name for name in names if name.lower() in folded):
        raise ValueError(f"there is a column {name!r} already; pass a prefix")
    return source
