import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import fastsim
from fastsim._search import candidates, lone_query, neighbours
from fastsim._search.search import Search
from tests.search.corpus import sentences

pytestmark = pytest.mark.usefixtures("small_blocks")


def ranked(scores, k):
    padded = np.pad(scores, [(0, 0), (0, k)], constant_values=np.nan)
    order = np.argsort(-padded, axis=1, kind="stable")[:, :k]
    best = np.take_along_axis(padded, order, axis=1)
    return np.where(np.isnan(best), -1, order), best


@pytest.mark.parametrize("k", [1, 7, 500])
def test_exact_equals_sorting_the_whole_matrix(model, texts, all_scores, k):
    found = fastsim.top_k(texts[:120], texts, k=k, model=model, method="exact")
    for ours, expected in zip(found, ranked(all_scores[:120], k), strict=True):
        np.testing.assert_array_equal(ours, expected)
        assert ours.dtype == expected.dtype


def test_every_method_gives_true_scores_in_order_and_misses_little(
    model, texts, all_scores, method
):
    queries = 70
    indices, scores = fastsim.top_k(texts[:queries], texts, k=3, model=model, method=method)
    true_scores = np.take_along_axis(all_scores[:queries], indices, axis=1)
    np.testing.assert_array_equal(scores, np.where(indices < 0, np.nan, true_scores))
    assert not (np.diff(scores) > 0).any()
    assert (indices == ranked(all_scores[:queries], 3)[0]).mean() > 0.95


def test_copies_tie_by_position(texts, method):
    corpus = [*texts, *["My only friend is a cactus."] * 5000]
    indices, scores = fastsim.top_k(corpus[-1], corpus, k=3, method=method)
    assert indices.tolist() == [[len(texts) + n for n in range(3)]]
    assert scores.tolist() == [[5, 5, 5]]


def test_an_equal_text_is_found_in_a_crowd_of_equal_vectors(texts):
    crowd = ["a" + " " * n + "red box" for n in range(1, 400)]
    index = fastsim.Index(texts + crowd)
    assert (fastsim.top_k(crowd, index, k=1, method="index")[1] == 5).all()


@pytest.mark.parametrize("method", ["auto", "index"])
def test_empty_inputs(method):
    assert fastsim.top_k([], ["a"], k=2, method=method)[0].shape == (0, 2)
    for corpus in ([], [None, " "]):
        indices, scores = fastsim.top_k(["a"], corpus, k=2, method=method)
        assert indices.tolist() == [[-1, -1]] and np.isnan(scores).all()


def test_columns_are_read_by_position():
    corpus = pd.Series(["A dog barks.", None, "Stocks fell."], index=[9, 8, 7])
    assert fastsim.top_k(pa.array(["Stocks fell."]), corpus, k=1)[0].tolist() == [[2]]


def test_a_refused_text_is_named_by_its_own_position_or_passed_over():
    corpus = ["copy", "copy", None, "x" * 1_000_001, "last"]
    with pytest.raises(fastsim.TextError, match="right text at position 3"):
        fastsim.top_k(["last"], corpus)
    assert fastsim.top_k(["last"], corpus, k=4, on_error="nan")[0].tolist() == [[4, 0, 1, -1]]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"k": 0}, ValueError, "k must be 1 or more"),
        ({"k": 2.5}, TypeError, "k must be a whole number"),
        ({"k": 10**12}, MemoryError, "matches for each of 1 queries"),
        ({"method": "fast"}, ValueError, "method must be"),
        ({"on_error": "skip"}, ValueError, "on_error must be"),
    ],
)
def test_bad_options_are_refused(options, error, message):
    with pytest.raises(error, match=message):
        fastsim.top_k(["a"], ["b"], **options)


def test_the_best_match_is_found_behind_a_crowd_of_closer_vectors(texts):
    crowd = [f"Please cancel my order {n} for the blue sofa." for n in range(10_001, 10_300)]
    corpus = [*crowd, "Kindly cancel my order 10000 for the blue couch.", *texts]
    queries = ["The nurse sold a piano.", "Please cancel my order 10000 for the blue sofa."]
    indices, _ = fastsim.top_k(queries, corpus, k=1, method="index")
    assert indices[1, 0] == len(crowd)


def test_a_cutoff_leaves_out_only_the_matches_under_it(texts, method):
    indices, scores = fastsim.top_k(texts[:60], texts, k=9, method="exact")
    cut = fastsim.top_k(texts[:60], texts, k=9, score_cutoff=4, method=method)
    np.testing.assert_array_equal(cut[0], np.where(scores >= 4, indices, -1))
    np.testing.assert_array_equal(cut[1], np.where(scores >= 4, scores, np.nan))


def test_the_ceiling_spares_exact_search_most_scores(texts, pairs_scored):
    fastsim.top_k(texts[:60], texts, k=1, method="exact")
    assert sum(pairs_scored) < 0.4 * 60 * len(set(texts))


def test_exact_search_misses_nothing_after_a_search_by_cells(texts, all_scores, model, monkeypatch):
    monkeypatch.setattr(neighbours, "cost_in_dots", lambda *_: (0, True))
    monkeypatch.setattr(neighbours, "_shape", lambda *_: (1, 30))
    found = fastsim.top_k(texts[:40], texts, k=5, model=model, method="exact")
    np.testing.assert_array_equal(found, ranked(all_scores[:40], 5))


def test_exact_search_scores_no_pair_twice(texts, pairs_scored):
    fastsim.top_k("Somebody sold something.", texts, k=9, method="exact")
    assert sum(pairs_scored) <= len(set(texts))


@pytest.mark.parametrize(("cutoff", "chosen"), [(4.5, "exact"), (None, "index")])
def test_auto_is_exact_where_the_ceiling_leaves_little(cutoff, chosen, pairs_scored, monkeypatch):
    monkeypatch.setattr(candidates, "ALWAYS_EXACT", 0)
    corpus = sentences(3000)
    queries = corpus[:20] if cutoff else [f"Somebody did it in the {n}th place." for n in range(20)]
    costs = {}
    for method in ("exact", "index", "auto"):
        search = Search(None, method, 1, "raise")
        search.top_k(queries, corpus, 1, cutoff)
        costs[method] = sum(pairs_scored)
        pairs_scored.clear()
    assert search.method_used == chosen and costs["auto"] <= 1.4 * min(costs.values())


@pytest.mark.parametrize("cutoff", [None, 2.5, 5])
def test_a_lone_query_gets_what_it_would_among_others(cutoff, monkeypatch):
    monkeypatch.setattr(lone_query, "FEWEST_ROWS", 0)
    corpus = sentences(2500)
    queries = [*corpus[:8], "Where is the lantern?", "The tide is out.", None]
    index, options = fastsim.Index(corpus), {"k": 4, "score_cutoff": cutoff, "method": "index"}
    together = fastsim.top_k(queries, index, **options)
    assert not index._state.rows.columns[0].cache
    alone = [fastsim.top_k([query], index, **options) for query in queries]
    assert index._state.rows.columns[0].cache
    for ours, expected in zip(zip(*alone, strict=True), together, strict=True):
        np.testing.assert_array_equal(np.vstack(ours), expected, strict=True)
    with pytest.raises(fastsim.TextError):
        fastsim.top_k("\udc80", index)


def test_one_to_one_gives_each_row_once_and_best_pairs_first():
    search = Search(None, "auto", None, "raise")
    queries = ["The red box.", "A red box!", None, "A red box.", *["Thanks."] * 30]
    corpus = [*["Thanks."] * 25, "A red box.", "The red box!"]
    rows, scores = search.one_to_one(queries, corpus, 4)
    assert rows.tolist() == [26, -1, -1, 25, *range(25), *[-1] * 5]
    assert np.array_equal(np.isnan(scores), rows < 0)


@pytest.mark.parametrize("copies", ["equal", "near"])
def test_one_to_one_costs_each_query_of_a_crowd_few_scores(copies, pairs_scored):
    gaps = range(1, 31) if copies == "near" else [1] * 30
    crowd = [f"Reset{' ' * a}my{' ' * b}password" for a in gaps for b in gaps]
    corpus = ["The shop is shut.", *(f"{text}!" for text in crowd)]
    rows, scores = Search(None, "auto", None, "raise").one_to_one(crowd, corpus, 0)
    assert sorted(rows) == list(range(1, 901)) and sum(pairs_scored) < 400 * len(crowd)
    assert np.array_equal(scores, fastsim.score(crowd, [corpus[row] for row in rows]))
