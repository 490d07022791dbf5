"""A list in place of a text gives the best of its scores."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import fastsim

OUTPUTS = ["The shop opens at nine.", "A dog barks.", "It rains.", "Hello."]
REFERENCES = [["Taxes rose.", "The store opens at 9."], ["A cat naps.", None, " "], [], None]


@pytest.mark.parametrize(
    "held", [list, iter, pa.array, pd.Series, lambda rows: pa.array(rows).to_pandas()]
)
def test_a_row_gets_its_best_score(held):
    expected = [*fastsim.score(OUTPUTS[:2], [REFERENCES[0][1], REFERENCES[1][0]]), np.nan, np.nan]
    np.testing.assert_array_equal(fastsim.score(OUTPUTS, held(REFERENCES)), expected)
    np.testing.assert_array_equal(fastsim.score(held(REFERENCES), OUTPUTS), expected)


def test_lists_mix_with_texts_on_both_sides():
    found = fastsim.score([OUTPUTS, "A cat naps."], [REFERENCES[0], ("A dog.", "A cat naps.")])
    assert found.tolist() == [fastsim.cdist(OUTPUTS, REFERENCES[0]).max(), 5]
    assert fastsim.score("Hello.", [OUTPUTS, "Hello.", ["No."]], score_cutoff=5).tolist() == [
        5,
        5,
        0,
    ]


def test_errors_name_the_row():
    with pytest.raises(fastsim.TextError, match="right text at position 1 "):
        fastsim.score(["a", "b"], [["c", "d", "e"], ["f", "\udc80"]])
    with pytest.raises(TypeError, match="right: .* at position 1, got int in a list"):
        fastsim.score(["a", "b"], [["c"], ["d", 5]])
    with pytest.raises(ValueError, match="left has 2 texts and right has 1"):
        fastsim.score(["a", "b"], [["c", "d"]])
