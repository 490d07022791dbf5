"""One search: checks its options, chooses its method, and runs it."""

import numbers
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from fastsim._engine.pipeline import OnError, is_lenient
from fastsim._engine.runtime import check_fits, resolve_workers
from fastsim._engine.texts import Texts, as_batch
from fastsim._scoring.catalog import ModelLike, resolve_model
from fastsim._search import joining, pairs
from fastsim._search.arrays import Ids, Matches, Scores
from fastsim._search.columns import Column, as_columns
from fastsim._search.groups import Duplicates, ExactGrouping, IndexedGrouping
from fastsim._search.index import Index
from fastsim._search.matching import Matcher
from fastsim._search.planning import METHODS, Method, SearchPlan, plan_matching, plan_ranking
from fastsim._search.ranking import Ranking, candidate_count
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun

Source: TypeAlias = Texts | Index | DistinctRows


class Search:
    def __init__(
        self,
        model: ModelLike | None,
        method: Method,
        workers: int | None,
        on_error: OnError,
        searched: object = None,
        *,
        whole_texts: bool = False,
        progress: Callable[[float], None] = lambda share: None,
    ) -> None:
        """`searched` is the collection that will be searched, since an Index brings its model."""
        if method not in METHODS:
            raise ValueError(f"method must be 'auto', 'exact' or 'index', got {method!r}")
        is_lenient(on_error)
        if isinstance(searched, Index):
            chosen = searched._scorer
            if model is not None and resolve_model(model).signature != chosen.signature:
                raise ValueError(f"the index was built with another model, {chosen.signature}")
        else:
            chosen = resolve_model("default" if model is None else model)
        self.run = SearchRun(chosen._with_cache(), resolve_workers(workers), progress)
        self.method, self.on_error, self.whole_texts = method, on_error, whole_texts
        self._searched = searched
        #: Once the search has run: "exact" or "index", and how many rows hold much shared text.
        self.method_used, self.framed_rows = "", 0

    def top_k(
        self, queries: Source, corpus: Source, k: int, cutoff: float | None = None
    ) -> tuple[Ids, Scores]:
        k = checked_count(k, "k")
        return self._ranker(corpus, cutoff)(*self._read_for_ranking(queries, corpus), k)

    def one_to_one(self, queries: Source, corpus: Source, cutoff: float) -> tuple[Ids, Scores]:
        rank = self._ranker(corpus, cutoff)
        return joining.one_to_one(*self._read_for_ranking(queries, corpus), rank)

    def _ranker(
        self, source: Source, cutoff: float | None
    ) -> Callable[[DistinctRows, DistinctRows, int], tuple[Ids, Scores]]:
        least = 0 if cutoff is None else _checked_score(cutoff, "score_cutoff")

        def rank(queries: DistinctRows, corpus: DistinctRows, k: int) -> tuple[Ids, Scores]:
            rows = len(queries.ids)
            what = f"{k:,} matches for each of {rows:,} queries"
            check_fits(40 * rows * k, what, "ask for fewer")
            count, is_index = candidate_count(k, queries, corpus), isinstance(source, Index)
            plan = plan_ranking(self.run, queries, corpus, count, self.method, is_index=is_index)
            self.method_used = self.method_used or plan.method
            return Ranking(self.run, queries, corpus, k, least).best_matches(plan)

        return rank

    def pairs(self, texts: Source, against: Source | None, threshold: float) -> Matches:
        matcher, plan = self._prepare(texts, against, threshold)
        pairs.refuse_if_too_many(matcher)
        return (pairs.pairs_within if against is None else pairs.pairs_across)(matcher, plan)

    def duplicates(self, texts: Source, against: Source | None, threshold: float) -> Duplicates:
        """For each row, an earlier kept row that it matches; or, given `against`, a row of that."""
        matcher, plan = self._prepare(texts, against, threshold)
        if against is not None:
            return pairs.one_match_each(matcher, plan)
        if plan.is_exact:
            return ExactGrouping(matcher).run()
        return IndexedGrouping(matcher, is_inverted=plan.is_inverted).run()

    def groups(self, texts: Source, threshold: float) -> Ids:
        rows = self.duplicates(texts, None, threshold).rows
        return np.where(rows < 0, np.arange(len(rows)), rows)

    def _prepare(
        self, texts: Source, against: Source | None, threshold: float
    ) -> tuple[Matcher, SearchPlan]:
        threshold = _checked_score(threshold, "threshold")
        if against is None:
            left = right = self._read(self._columns(texts, "texts"), None)
        else:
            left, right = self._read_both(texts, against)
        matcher = Matcher(self.run, left, right, threshold, self.whole_texts)
        plan = plan_matching(matcher, self.method)
        self.method_used, self.framed_rows = plan.method, matcher.count_framed()
        return matcher, plan

    def _read_both(self, texts: Source, against: Source) -> tuple[DistinctRows, DistinctRows]:
        """Columns go by name if both sides have the same names, and else by position."""
        own, other = self._columns(texts, "texts"), self._columns(against, "against")
        if isinstance(own, dict) and isinstance(other, dict) and own.keys() == other.keys():
            other = {name: other[name] for name in own}
        left, right = self._read(own, "left"), self._read(other, "right")
        if len(left.columns) != len(right.columns):
            raise ValueError(
                f"texts has {len(left.columns)} columns and against has {len(right.columns)}; "
                "they must have as many"
            )
        # One object on both sides would mean a search within it.
        return left, DistinctRows(right.columns, right.ids) if left is right else right

    def _read_for_ranking(
        self, queries: Source, corpus: Source
    ) -> tuple[DistinctRows, DistinctRows]:
        def read(source: Source, name: str, side: str) -> DistinctRows:
            is_read = isinstance(source, Index | DistinctRows)
            columns = self._columns(source, name) if is_read else {0: as_batch(source, name)}
            return self._read(columns, side).scorable()

        return read(queries, "queries", "left"), read(corpus, "corpus", "right")

    def _columns(self, source: Source, name: str) -> DistinctRows | dict[Any, Texts]:
        if not isinstance(source, Index):
            return source if isinstance(source, DistinctRows) else as_columns(source, name)
        rows = source._state.rows
        if source is self._searched or source.model.signature == self.run.model.signature:
            return rows
        # Its vectors are another model's.
        return DistinctRows([Column.read(self.run, rows.columns[0].texts, "nan")], rows.ids)

    def _read(self, columns: DistinctRows | dict[Any, Texts], side: str | None) -> DistinctRows:
        if isinstance(columns, DistinctRows):
            return columns
        return DistinctRows.read(self.run, list(columns.values()), self.on_error, side)


def checked_count(count: int, name: str) -> int:
    if isinstance(count, bool) or not isinstance(count, numbers.Integral):
        raise TypeError(f"{name} must be a whole number, got {count!r}")
    if count < 1:
        raise ValueError(f"{name} must be 1 or more, got {count}")
    return int(count)


def _checked_score(score: float, name: str) -> float:
    if isinstance(score, bool) or not isinstance(score, numbers.Real):
        raise TypeError(f"{name} must be a number, got {score!r}")
    if not 0 <= score <= 5:
        raise ValueError(f"{name} must be from 0 to 5, got {score}")
    return float(score)
