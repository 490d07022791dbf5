import pickle
import tracemalloc

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import fastsim
from fastsim.integrations import BatchScorer

KINDS = {
    "lists": pa.Table.to_pydict,
    "table": lambda table: table,
    "record batch": lambda table: table.to_batches()[0],
    "pandas": lambda table: table.to_pandas(types_mapper=pd.ArrowDtype).set_axis(
        range(len(table), 0, -1)
    ),
    "polars": pl.from_arrow,
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_batch_comes_back_as_its_kind_and_is_not_changed(table, check_scores, kind):
    batch, scorer = KINDS[kind](table), BatchScorer("a", "b")
    for _ in range(2):
        scored = scorer(batch)
    assert type(scored) is type(batch)
    check_scores(pa.table({name: list(scored[name]) for name in ("id", "score")}))
    assert len(scorer(KINDS[kind](table.slice(0, 1)))["score"]) == 1


@pytest.mark.parametrize("kind", ["table", "pandas", "polars"])
def test_arrow_columns_make_no_python_strings(table, kind):
    batch = KINDS[kind](table)
    fastsim.score(batch["a"], batch["b"])
    tracemalloc.start()
    scores = fastsim.score(batch["a"], batch["b"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * scores.nbytes


def test_mistakes_are_named():
    with pytest.raises(ValueError, match=r"no column 'b'; the columns are \['a', 'c'\]"):
        BatchScorer("a", "b")({"a": ["x"], "c": ["y"]})
    with pytest.raises(ValueError, match="column 'b' already"):
        BatchScorer("a", "b", score_column="b")({"a": ["x"], "b": ["y"]})
    with pytest.raises(TypeError, match="got list"):
        BatchScorer("a", "b")([("x", "y")])
    with pytest.raises(FileNotFoundError, match="absent.fsm"):
        BatchScorer("a", "b", model="absent.fsm")


def test_a_batch_takes_one_thread_whatever_the_machine_has(monkeypatch):
    asked = []
    monkeypatch.setenv("FASTSIM_WORKERS", "8")
    monkeypatch.setattr(fastsim.Model, "score", lambda *_, workers, on_error: asked.append(workers))
    for scorer in (BatchScorer("a", "b"), BatchScorer("a", "b", workers=3)):
        pickle.loads(pickle.dumps(scorer))({"a": ["x"], "b": ["y"]})
    assert asked == [1, 3]


def test_a_worker_with_another_release_refuses():
    sent = pickle.dumps(BatchScorer("a", "b"))
    signature = fastsim.load().signature
    other = sent.replace(signature.encode(), signature.upper().encode())
    assert len(sent) < 1000
    with pytest.raises(RuntimeError, match="same release of fastsim"):
        pickle.loads(other)({"a": ["x"], "b": ["y"]})


def test_a_polars_filter_does_not_keep_rows_with_no_text():
    frame = pl.DataFrame({"a": ["It rains.", "It rains."], "b": ["It rains.", None]})
    scored = BatchScorer("a", "b")(frame)
    assert scored["score"].to_list() == [5.0, None]
    assert len(scored.filter(pl.col("score") >= 4)) == 1
