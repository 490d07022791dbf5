import numpy as np
import pytest

import fastsim
from fastsim._engine import runtime
from fastsim._scoring.same import SAME_FROM
from fastsim._search.search import Search


def listed(pairs):
    return list(zip(*(column.tolist() for column in pairs), strict=True))


def true_pairs(scores, is_allowed=True, threshold=4.0):
    i, j = np.nonzero((scores >= threshold) & is_allowed)
    return listed((i, j, scores[i, j]))


def true_groups(scores, threshold=4.0):
    groups = []
    for row in range(len(scores)):
        kept = (earlier for earlier, group in enumerate(groups) if group == earlier)
        groups.append(next((earlier for earlier in kept if scores[earlier, row] >= threshold), row))
    return groups


def check_pairs(found, expected, method):
    assert len(expected) > 100
    if method == "exact":
        assert found == expected
    else:
        assert found == sorted(set(found)) and set(found) <= set(expected)
        assert len(found) >= 0.97 * len(expected)


def test_pairs_equal_those_of_the_whole_matrix(model, texts, all_scores, method, small_blocks):
    found = listed(fastsim.near_duplicates(texts, model=model, method=method, threshold=4))
    check_pairs(found, true_pairs(all_scores, ~np.tri(len(texts), dtype=bool)), method)


def test_one_collection_against_another(model, texts, all_scores, method, small_blocks):
    found = fastsim.near_duplicates(
        texts[:200], against=texts[200:], model=model, method=method, threshold=4
    )
    check_pairs(listed(found), true_pairs(all_scores[:200, 200:]), method)


def test_one_match_for_each_row(model, texts, all_scores, method, small_blocks):
    rows = Search(model, method, None, "raise").duplicates(texts[:200], texts[200:], 4.0).rows
    scores = np.nan_to_num(all_scores[:200, 200:])
    assert (scores[rows >= 0, rows[rows >= 0]] >= 4).all()
    assert ((rows >= 0) == (scores.max(axis=1) >= 4)).mean() >= (1 if method == "exact" else 0.97)


def test_exact_groups_equal_taking_the_rows_one_by_one(model, texts, all_scores, small_blocks):
    groups = fastsim.duplicate_groups(texts, model=model, method="exact", threshold=4)
    assert groups.tolist() == true_groups(all_scores)


def test_groups_drop_a_row_only_for_a_kept_match(model, texts, all_scores, method, small_blocks):
    groups = fastsim.duplicate_groups(texts, model=model, method=method, threshold=4)
    dropped = np.flatnonzero(groups != np.arange(len(texts)))
    assert (groups[dropped] < dropped).all() and (groups[groups] == groups).all()
    assert (all_scores[groups[dropped], dropped] >= 4).all()
    assert (groups == true_groups(all_scores)).mean() > 0.97


def test_no_row_is_dropped_through_a_chain(method):
    words = (
        "apples pears plums figs hammers nails violins drums tigers zebras ships kites rivers hills"
    )
    chain = [" ".join(words.split()[start : start + 10]) for start in (0, 2, 4)]
    scores = fastsim.cdist(chain, chain)
    threshold = float(min(scores[0, 1], scores[1, 2]))
    assert scores[0, 2] < threshold
    assert fastsim.duplicate_groups(chain, threshold=threshold, method=method).tolist() == [0, 0, 2]


def test_the_number_of_threads_changes_nothing(texts, method, small_blocks):
    one, three = (fastsim.near_duplicates(texts, method=method, workers=n) for n in (1, 3))
    assert listed(one) == listed(three)
    one, three = (fastsim.duplicate_groups(texts, method=method, workers=n) for n in (1, 3))
    assert one.tolist() == three.tolist()


def test_a_crowd_larger_than_the_list_of_neighbours_is_listed_whole(texts, small_blocks):
    crowd = ["my" + " " * n + "parcel never came" for n in range(1, 150)]
    i, j, _ = fastsim.near_duplicates(crowd + texts, method="index")
    assert np.count_nonzero(j < len(crowd)) == len(crowd) * (len(crowd) - 1) // 2


def test_a_threshold_of_zero_lists_every_pair(texts):
    valid = [text for text in texts if text and text.strip()][:100]
    assert len(fastsim.near_duplicates(valid, threshold=0, method="index")[0]) == 4950


def test_copies_and_near_copies_cost_groups_little(method, pairs_scored):
    near = [f"I{' ' * (n // 70)} cannot{' ' * (n % 70)} log in" for n in range(4900)]
    groups = fastsim.duplicate_groups(near + ["Thanks a lot!"] * 100_000, method=method)
    assert groups.tolist() == [0] * len(near) + [len(near)] * 100_000
    assert sum(pairs_scored) < 20 * len(near)


@pytest.mark.parametrize("copies", ["equal", "near"])
def test_a_list_too_big_to_hold_is_refused_before_the_search(copies, pairs_scored, monkeypatch):
    monkeypatch.setattr(runtime, "available_memory", lambda: 10**9)
    gaps = range(1, 150) if copies == "near" else [1] * 149
    crowd = [f"out{' ' * a}of{' ' * b}office" for a in gaps for b in gaps]
    for options in ({}, {"against": crowd}):
        with pytest.raises(MemoryError, match="or more matching pairs.*ask for groups"):
            fastsim.near_duplicates(crowd, **options)
    assert sum(pairs_scored) < len(crowd)


@pytest.mark.parametrize("few", [[], [None], ["one"], ["", "", None, "one"]])
def test_nothing_to_match(few, method):
    assert listed(fastsim.near_duplicates(few, method=method)) == []
    assert listed(fastsim.near_duplicates(few, against=[], method=method)) == []
    assert listed(fastsim.near_duplicates([], against=few, method=method)) == []
    assert fastsim.duplicate_groups(few, method=method).tolist() == list(range(len(few)))


@pytest.mark.parametrize("function", [fastsim.near_duplicates, fastsim.duplicate_groups])
def test_bad_input_is_refused(function):
    for threshold in (-1, 80, float("nan"), "4"):
        with pytest.raises((TypeError, ValueError), match="threshold must be"):
            function(["a"], threshold=threshold)
    with pytest.raises(TypeError, match="position 2, got int"):
        function(["a", "a", 7])
    with pytest.raises(fastsim.TextError, match="the text at position 2 holds a lone surrogate"):
        function(["a", "a", "\ud800"])


def test_a_match_is_found_behind_a_crowd_of_close_vectors_that_do_not_match():
    """Each text is nearer to the 40 others with its wording than to its own rewording."""
    numbers = range(10_000, 10_041)
    wordings = (
        "Please cancel my order {} for the blue sofa.",
        "Kindly cancel my order {} for the blue couch.",
    )
    tickets = [wording.format(number) for wording in wordings for number in numbers]
    options = {"threshold": float(fastsim.score(tickets[:41], tickets[41:]).min())}
    exact = listed(fastsim.near_duplicates(tickets, method="exact", **options))
    assert listed(fastsim.near_duplicates(tickets, method="index", **options)) == exact


@pytest.mark.parametrize("name", ["default", "fast", "multilingual", "micro"])
def test_with_no_threshold_rows_match_by_same(name, texts, method, small_blocks):
    rows, options = [text for text in texts if text and text.strip()][:200], {"model": name}
    i, j = np.divmod(np.arange(200 * 200), 200)
    chances = fastsim.load(name)._same_indexed(rows, i, j).reshape(200, 200)
    expected = np.argwhere(np.triu(chances >= SAME_FROM, 1)).tolist()
    i, j, scores = fastsim.near_duplicates(rows, method=method, **options)
    found = np.transpose([i, j]).tolist()
    assert set(map(tuple, found)) <= set(map(tuple, expected))
    assert len(found) >= (1 if method == "exact" else 0.97) * len(expected) > 10
    assert np.array_equal(scores, fastsim.score_indexed(rows, i, j, **options))
    groups = fastsim.duplicate_groups(fastsim.Index(rows, **options), method=method)
    assert (groups == true_groups(chances, SAME_FROM)).mean() >= (1 if method == "exact" else 0.97)
    found = fastsim.near_duplicates(rows[:80], against=rows[80:], method="exact", **options)
    assert np.array_equal(found[:2], np.nonzero(chances[:80, 80:] >= SAME_FROM))


def test_a_pair_that_scores_high_but_is_not_the_same_is_kept(monkeypatch):
    rows = ["My parcel has not arrived.", "My parcel has not arrived!"]
    tables = rows, [(row, "A note.") for row in rows], [f"{row} " * 200 for row in rows]
    for name in ("same", "_same_indexed"):
        judge = getattr(fastsim.Model, name)
        monkeypatch.setattr(fastsim.Model, name, lambda *a, judge=judge, **o: 0 * judge(*a, **o))
    for table in tables:
        assert fastsim.duplicate_groups(table).tolist() == [0, 1]
        assert fastsim.duplicate_groups(table, threshold=4).tolist() == [0, 0]
