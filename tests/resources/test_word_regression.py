import numpy as np
import pytest

from fastsim._engine.pipeline import Pipeline
from fastsim.kernels import jiang_conrath
from fastsim.resources import bundled, fit_word_regression, paper_word_regression
from fastsim.resources._chunk_alignments import read_chunk_alignments
from fastsim.resources._word_regression import chunk_measures, fit_alignments
from recipes.word_regression import training_alignments

WA = """\
<sentence id="1" status="">
// A small dog sleeps on the sofa .
// The puppy is sleeping & snoring .
<source>
1 A : 
</source>
<translation>
1 The : 
</translation>
<alignment>
1 2 3 <==> 1 2 // SIMI // 4 // A small dog <==> The puppy 
4 <==> 3 4 // EQUI // 5 // sleeps <==> is sleeping 
5 6 7 <==> 0 // NOALI // NIL // on the sofa <==> -not aligned- 
0 <==> 5 6 // NOALI // 0 // -not aligned- <==> & snoring 
8 <==> 0 // NOALI // NIL // . <==> -not aligned- 
</alignment>
</sentence>
"""  # noqa: W291


def test_the_papers_coefficients():
    values = paper_word_regression().arrays["coefficients"]
    np.testing.assert_allclose(values, [-0.3285, 1.3343, 0.8625, 0.9875, 2.1496], rtol=1e-6)


def test_unaligned_chunks_are_cases_with_a_score_of_0(tmp_path):
    (tmp_path / "a.wa").write_text(WA)
    (alignment,) = read_chunk_alignments(tmp_path / "a.wa")
    cases = [*alignment.cases()]
    assert len(cases) == 4 * 3
    assert [case for case in cases if case[2]] == [
        ("A small dog", "The puppy", 4),
        ("sleeps", "is sleeping", 5),
    ]


def test_the_rules_for_chunks():
    (spelling, _, wordnet, _), same = chunk_measures(["red cars", "Of"], ["a truck", "of"], {})
    assert spelling == 0
    assert wordnet == max(jiang_conrath(["red", "red", "car", "car"], ["a", "truck"] * 2))
    np.testing.assert_allclose(same, 1, rtol=1e-6)


def test_single_words_get_the_aligners_similarity():
    left, right = ["car", "recover", "house"], ["truck", "recovery", "home"]
    intercept, *weights = paper_word_regression().arrays["coefficients"]
    expected = intercept + chunk_measures(left, right, {}) @ weights
    pipeline = Pipeline(["micro"], resources={"word_regression": paper_word_regression()})
    assert (expected >= 1).sum() >= 2
    found = pipeline.features(left, right)[:, 0]
    np.testing.assert_allclose(found, np.where(expected >= 1, expected, 0), rtol=1e-5)


def test_a_users_fit_is_least_squares_without_punctuation(tmp_path):
    (tmp_path / "a.wa").write_text(WA * 5)
    fitted = fit_word_regression(tmp_path / "a.wa", wordnet=bundled("wordnet"))
    left, right, gold = zip(
        *[*read_chunk_alignments(tmp_path / "a.wa")[0].cases()][:9], strict=True
    )
    inputs = np.column_stack([np.ones(9), chunk_measures(left, right, {})])
    residuals = inputs @ fitted.arrays["coefficients"] - gold
    assert fitted.meta["cases"] == 45
    np.testing.assert_allclose(residuals @ inputs, 0, atol=1e-4)


@pytest.mark.parametrize(
    "old, new, problem",
    [
        ("// 4 //", "// four //", "line 11: expected a link"),
        ("// 4 //", "// 7 //", "line 11: expected a score from 0 to 5, got 7"),
        ("4 <==> 3 4", "4 <==> 3 40", "line 12: expected word numbers from 1 to 7"),
        ("4 <==> 3 4", "4 = 3 4", "line 12: expected a link"),
        ("// The puppy is sleeping & snoring .\n", "", "line 10: expected two sentences"),
        ("<sentence", "<phrase", "line 1: expected <sentence>"),
        ("</sentence>", "", "ends before the last </sentence>"),
        (WA, "", "no <sentence> found"),
    ],
)
def test_a_malformed_file_is_named(tmp_path, old, new, problem):
    (tmp_path / "a.wa").write_text(WA.replace(old, new))
    with pytest.raises(ValueError, match=f"a.wa.* {problem}"):
        fit_word_regression([tmp_path / "a.wa"])


def test_the_bundled_refit_is_current_and_as_good_as_the_papers(data_dir):
    refit = fit_alignments(training_alignments(), {})
    assert refit.meta["held_out_r"] >= 0.8964
    shipped = bundled("word_regression").arrays["coefficients"]
    np.testing.assert_allclose(refit.arrays["coefficients"], shipped, atol=0.02)
