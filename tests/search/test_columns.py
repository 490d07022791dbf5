import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import fastsim

TASKS = {
    "instruction": [
        "Translate this into French.",
        "Count the vowels.",
        "Translate this into French!",
        "Translate this into French.",
        "Name a planet.",
        "Name a planet!",
        "Name a planet.",
        None,
        " ",
    ],
    "input": ["The shop is closed."] * 3
    + ["Dogs bark at night.", None, "", "A cold one.", "", None],
}
GROUPS = [0, 1, 0, 3, 4, 4, 6, 7, 8]


@pytest.mark.parametrize(
    "table",
    [
        dict,
        pd.DataFrame,
        pl.DataFrame,
        pa.table,
        pa.record_batch,
        lambda columns: list(zip(*columns.values(), strict=True)),
        lambda columns: np.array(list(columns.values()), object).T,
    ],
)
def test_every_column_must_match_and_blank_matches_only_blank(table):
    assert fastsim.duplicate_groups(table(TASKS)).tolist() == GROUPS


def test_pairs_have_the_lowest_score_of_their_columns(texts, method, small_blocks):
    first = [text for text in texts if text and text.strip()][:300]
    second = [f"{text[:14]} {'at dawn' if n % 3 else 'by mistake'}" for n, text in enumerate(first)]
    scores = np.minimum(fastsim.cdist(first, first), fastsim.cdist(second, second))
    expected = np.triu(scores >= 4, 1)
    i, j, found = fastsim.near_duplicates({"a": first, "b": second}, method=method, threshold=4)
    assert expected[i, j].all() and (found == scores[i, j]).all()
    assert len(i) >= (1 if method == "exact" else 0.97) * expected.sum() > 50


def test_against_takes_columns_by_name_or_else_by_position():
    swapped = {"input": ["The shop is closed."], "instruction": ["Count the vowels."]}
    renamed = {"task": ["Count the vowels."], "text": ["The shop is closed."]}
    for other in (swapped, renamed):
        assert fastsim.near_duplicates(TASKS, against=other)[0].tolist() == [1]
    with pytest.raises(ValueError, match="texts has 2 columns and against has 1"):
        fastsim.near_duplicates(TASKS, against=["Count the vowels."])


def test_a_bad_table_is_refused():
    with pytest.raises(TypeError, match="column 'id': expected a str at position 0, got int"):
        fastsim.duplicate_groups(pd.DataFrame({"text": ["a"], "id": [7]}))
    with pytest.raises(ValueError, match="equally long"):
        fastsim.duplicate_groups({"a": ["x", "y"], "b": ["x"]})
    with pytest.raises(TypeError, match="a row of 2 texts at position 1"):
        fastsim.duplicate_groups([("a", "b"), "ab"])


def test_equal_texts_group_even_over_the_limits(method):
    long = "x" * 1_000_001
    rows, options = [long, "short", long + "y", long], {"method": method, "on_error": "nan"}
    assert fastsim.duplicate_groups(rows, **options).tolist() == [0, 1, 2, 0]
    assert np.array_equal(fastsim.near_duplicates(rows, **options), [[0], [3], [5]])
    assert fastsim.near_duplicates(rows, against=[long], **options)[0].tolist() == [0, 3]
    table = {"file": rows, "title": ["A red box.", "a", "A red box.", "A red box!"]}
    assert fastsim.duplicate_groups(table, **options).tolist() == [0, 1, 2, 0]
