import itertools
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import fastsim
from fastsim._engine.texts import as_batch

LEFT = ["A man cuts a box.", "Café prices rose again this spring.", None, "Short", " ", "Two dogs"]
RIGHT = ["A man opens a box.", "Coffee got dearer.", "Anything", "Brief", "Words", "2 dogs"]
EXPECTED = np.float32([fastsim.score(a, b) for a, b in zip(LEFT, RIGHT, strict=True)])

CONTAINERS = {
    "tuple": tuple,
    "iterator": iter,
    "keys": lambda texts: dict.fromkeys(texts).keys(),
    "numpy": lambda texts: np.array(texts, object),
    "numpy unicode": lambda texts: np.array([text or "" for text in texts]),
    "pandas": lambda texts: pd.Series(texts, index=range(len(texts), 0, -1), dtype=object),
    "pandas python strings": lambda texts: pd.Series(texts, dtype="string[python]"),
    "pandas arrow": lambda texts: pd.Series(texts, dtype="string[pyarrow]"),
    "pandas category": lambda texts: pd.Series(texts, dtype="category"),
    "pandas index": pd.Index,
    "polars": pl.Series,
    "polars category": lambda texts: pl.Series(texts, dtype=pl.Categorical),
    "arrow": pa.array,
    "arrow large": lambda texts: pa.array(texts, pa.large_string()),
    "arrow view": lambda texts: pa.array(texts, pa.string_view()),
    "arrow slice": lambda texts: pa.array([None, "x", None, *texts, "y"])[3:-1],
    "arrow dictionary": lambda texts: pa.array(texts).dictionary_encode(),
    "arrow chunks": lambda texts: pa.chunked_array([texts[:2], [], texts[2:]], pa.string()),
}


@pytest.mark.parametrize("container", CONTAINERS.values(), ids=CONTAINERS)
def test_every_container_is_read_by_position(container):
    scores = fastsim.score(container(LEFT), container(RIGHT))
    assert scores.dtype == np.float32
    np.testing.assert_array_equal(scores, EXPECTED)


def test_arrow_text_becomes_no_python_strings():
    import tracemalloc

    column = pa.array([f"ticket number {n} is still open" for n in range(20_000)])
    for texts in (column, pd.Series(column, dtype="string[pyarrow]"), pl.Series(column)):
        tracemalloc.start()
        scores = fastsim.score(texts, texts)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 3 * scores.nbytes


def test_one_side_may_be_one_text():
    expected = fastsim.score(["A box."] * len(RIGHT), RIGHT)
    np.testing.assert_array_equal(fastsim.score("A box.", RIGHT), expected)
    np.testing.assert_array_equal(fastsim.score(RIGHT, "A box."), expected)
    assert fastsim.score("A box.", []).shape == fastsim.score([], []).shape == (0,)
    assert type(fastsim.score(np.str_("A box."), "A crate.", workers=2)) is float


@pytest.mark.parametrize("missing", [None, float("nan"), np.float32("nan"), pd.NA, "", " \t\xa0"])
def test_missing_and_blank_score_nan(missing):
    assert np.isnan(fastsim.score(missing, "text")) and np.isnan(fastsim.score(missing, missing))
    assert np.isnan(fastsim.score(["a", "b"], ["c", missing])).tolist() == [False, True]


@pytest.mark.parametrize("value", [7, 1.5, b"bytes", {"a": "b"}, True])
def test_anything_else_is_a_type_error_that_names_the_position(value):
    with pytest.raises(TypeError, match="right: expected a str at position 1"):
        fastsim.score(["a", "b"], ["c", value], on_error="nan")


@pytest.mark.parametrize(
    "texts", [7, b"bytes", {"a"}, {"a": 1}, pd.DataFrame({"a": ["x"]}), pa.array([1]), np.ones(1)]
)
def test_what_is_no_column_of_texts_is_refused(texts):
    with pytest.raises(TypeError, match="left"):
        fastsim.score(texts, ["a"])


def test_unequal_lengths_are_both_given():
    with pytest.raises(ValueError, match="left has 1 texts and right has 3"):
        fastsim.score(["a"], ["a", "b", "c"])


def test_invalid_utf8_in_arrow_is_refused():
    broken = pa.array([b"fine", b"caf\xe9", b"\xc0\x80"]).view(pa.string())
    with pytest.raises(fastsim.TextError, match="left text at position 1 is not valid UTF-8"):
        fastsim.score(broken, "fine")
    assert np.isnan(fastsim.score(broken, "fine", on_error="nan")).tolist() == [False, True, True]


@pytest.mark.parametrize("options", [{"workers": 0}, {"workers": 1.0}, {"on_error": "skip"}])
def test_bad_options_are_named(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        fastsim.score("a", "b", **options)


def test_cdist_and_score_indexed_equal_score():
    expected = np.float32([[fastsim.score(a, b) for b in RIGHT[:4]] for a in LEFT])
    np.testing.assert_array_equal(fastsim.cdist(LEFT, RIGHT[:4]), expected)
    np.testing.assert_array_equal(fastsim.cdist(RIGHT[:4], LEFT), expected.T)
    chosen = fastsim.score_indexed(LEFT + RIGHT, [5, 0, 0], [6, 9, 0])
    np.testing.assert_array_equal(chosen, [expected[5, 0], expected[0, 3], 5])
    assert fastsim.cdist([], RIGHT).shape == (0, 6) and len(fastsim.score_indexed([], [], [])) == 0


@pytest.mark.parametrize("index", [-1, 2])
def test_score_indexed_checks_its_indices(index):
    with pytest.raises(IndexError, match=rf"j\[1\] is {index}, but there are 2 texts"):
        fastsim.score_indexed(["a", "b"], [0, 0], [1, index])


def test_a_matrix_too_big_for_memory_is_refused_with_its_size():
    with pytest.raises(MemoryError, match=r"2,000,000 x 2,000,000 .* 16,000\.0 GB"):
        fastsim.cdist(["a"] * 2_000_000, ["b"] * 2_000_000)


def test_iter_scores_is_lazy():
    endless = itertools.cycle(zip(LEFT, RIGHT, strict=True))
    scores = list(itertools.islice(fastsim.iter_scores(endless, batch_size=4), 18))
    np.testing.assert_array_equal(scores, np.tile(EXPECTED, 3))
    frame = pd.DataFrame({"a": LEFT, "b": RIGHT})
    np.testing.assert_array_equal(list(fastsim.iter_scores(frame)), EXPECTED)


@pytest.mark.parametrize("bad", [("a", 7), ("a", "\ud800"), ("a",), "ab"])
def test_iter_scores_yields_everything_before_a_bad_pair(bad):
    seen = []
    with pytest.raises((TypeError, ValueError), match="position 5"):
        seen.extend(fastsim.iter_scores([("a", "a")] * 5 + [bad, ("b", "b")]))
    assert seen == [5] * 5


def test_iter_scores_refuses_a_table_s_text_in_its_place():
    texts = pa.array([b"a"] * 5 + [b"caf\xe9", b"a"]).view(pa.string())
    table, seen = pa.table({"left": ["a"] * 6 + ["a" * 1_000_001], "right": texts}), []
    with pytest.raises(fastsim.TextError, match="right text at position 5 is not valid UTF-8"):
        seen.extend(fastsim.iter_scores(table, batch_size=4))
    assert seen == [5] * 5
    scores = list(fastsim.iter_scores(table, on_error="nan"))
    np.testing.assert_array_equal(scores, [5] * 5 + [np.nan] * 2)


@pytest.mark.parametrize("batch_size", [0, 1.5, None])
def test_iter_scores_checks_its_batch_size_at_once(batch_size):
    with pytest.raises(ValueError, match="batch_size must be a whole number"):
        fastsim.iter_scores([], batch_size=batch_size)


def test_a_batch_keeps_its_texts_when_their_list_changes():
    class Name(str):
        pass

    def fresh():
        return [text for n in range(50) for text in (f"no. {n}", f"№ {n}", None, Name(n))]

    texts = fresh()
    first = texts[0]
    references = sys.getrefcount(first)
    batch = as_batch(texts)
    texts[1:] = [f"other {n}" for n in range(400)]
    assert [batch[at] for at in range(len(batch))] == fresh()
    del batch
    assert sys.getrefcount(first) == references
