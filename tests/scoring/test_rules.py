"""Text vectors, and the rules that tie a score to their cosine."""

import pickle

import numpy as np
import pytest

import fastsim
from fastsim._native import _core
from fastsim._scoring.rules import ScoreRules
from fastsim._storage import Container, write_container
from recipes.matcher import layout

CEILING = ((0.1, 1.0), (0.8, 3.0), (0.95, 5.0))


def with_rules(name="default", **rules):
    model = fastsim.load(name)
    return fastsim.Model(model._pipeline, model._regressor, model._meta, ScoreRules(**rules))


def cosines(texts):
    values, scales, _ = fastsim.load()._text_vectors(texts)
    dots = values.astype(np.int32) @ values.T.astype(np.int32)
    return dots.astype(np.float32) * np.outer(scales, scales)


def test_embed_gives_unit_rows_and_zeros_for_no_text():
    vectors = fastsim.embed(["A dog runs.", " ", None, "a\udc80", "A puppy ran."], on_error="nan")
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), [1, 0, 0, 0, 1], atol=1e-6)
    assert vectors[0] @ vectors[4] > vectors[0] @ fastsim.embed("Taxes rose in May.") + 0.3
    with pytest.raises(fastsim.TextError, match="position 1"):
        fastsim.embed(["fine", "a\udc80"])


def test_vectors_follow_the_exact_cosine_on_every_path(texts, simd):
    model = fastsim.load()
    values, scales, _ = model._text_vectors(texts)
    assert np.abs(values).max() <= 63 and (1 / scales).max() <= 181
    matcher = model._pipeline.resources["matcher"]
    records, (sizes, units, _) = layout.records_of(matcher.arrays), layout.Reader(matcher)(texts)
    parts = units["parts"]
    words = (records["vector"][parts] * (records["weight"][parts] * (parts > 0))[..., None]).sum(1)
    sums = np.add.reduceat(words, np.cumsum(sizes) - sizes)
    sums /= np.linalg.norm(sums, axis=1, keepdims=True)
    exact = sums @ sums[0]
    np.testing.assert_allclose(
        cosines(texts)[0], exact, atol=0.04
    )  # an unknown word is rounded twice
    _core.select_simd("portable")
    np.testing.assert_array_equal(model._text_vectors(texts)[0], values)


def test_the_rules_bound_the_scores(texts, simd):
    free, cosine = with_rules().cdist(texts, texts), cosines(texts)
    expected = np.minimum(free, np.interp(cosine, *zip(*CEILING, strict=True))).clip(0, 4.5)
    expected[np.equal.outer(texts, texts)] = 5
    ruled = with_rules(top=4.5, ceiling=CEILING)
    np.testing.assert_allclose(ruled.cdist(texts, texts), expected, atol=1e-5)


@pytest.mark.parametrize("threshold", [1.5, 2, 4, 5])
def test_no_pair_outside_the_radius_reaches_the_threshold(texts, threshold):
    model = with_rules(top=4.5, ceiling=CEILING)
    outside = cosines(texts) < model._radius(threshold)
    assert outside.any() and model.cdist(texts, texts)[outside].max() < threshold


def test_the_radius_is_where_the_ceiling_meets_the_threshold():
    model = with_rules(ceiling=CEILING)
    assert model._radius(3) == pytest.approx(0.8)
    assert model._radius(1) is None and with_rules()._radius(4) is None


def test_the_rules_travel(texts, tmp_path):
    model = with_rules(top=4.5, ceiling=CEILING)
    model.save(tmp_path / "ruled.fsm")
    for copy in (fastsim.load(tmp_path / "ruled.fsm"), pickle.loads(pickle.dumps(model))):
        assert copy.signature == model.signature != with_rules().signature
        np.testing.assert_array_equal(copy.score(texts[0], texts), model.score(texts[0], texts))


@pytest.mark.parametrize(
    "entry",
    [
        {"top": 6},
        {"top": "5"},
        {"ceiling": [[0.5, 3], [0.7, 2]]},
        {"ceiling": [[0.5, 3], [0.5, 4]]},
        {"ceiling": [[0.5]]},
        {"documents": 1},
        {"groups": [], "ceiling": [[0.5, 3]]},
    ],
)
def test_bad_rules_are_refused(entry, tmp_path):
    from fastsim._scoring.model_file import pack_model

    model = with_rules()
    holds, manifest, arrays = pack_model(model._pipeline, model._regressor, {}, as_bundled=True)
    write_container(tmp_path / "bad.fsm", Container(holds, manifest | entry, arrays))
    with pytest.raises(fastsim.ModelFileError):
        fastsim.load(tmp_path / "bad.fsm")
