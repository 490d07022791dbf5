"""One search: checks its options, and takes its rows through the stages."""

import numbers
from collections.abc import Callable
from typing import Any, TypeAlias

from fastsim._engine.pipeline import OnError, is_lenient
from fastsim._engine.runtime import check_fits, resolve_workers
from fastsim._engine.texts import Texts, as_batch
from fastsim._scoring.catalog import ModelLike, resolve_model
from fastsim._search.arrays import Ids, Matches, Scores
from fastsim._search.candidates import METHODS, Finder, Method, choose_finder
from fastsim._search.columns import Column, as_columns
from fastsim._search.groups import Duplicates, group
from fastsim._search.index import Index
from fastsim._search.joining import one_to_one
from fastsim._search.lone_query import best_for_one
from fastsim._search.pairs import list_pairs, one_match_each
from fastsim._search.ranking import Ranking
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun
from fastsim._search.verify import Matcher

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

    def duplicates(
        self, texts: Source, against: Source | None, threshold: float | None
    ) -> Duplicates:
        """For each row, an earlier kept row that it matches; or, given `against`, a row of that."""
        finder = self._finder(texts, against, threshold)
        return group(finder) if against is None else one_match_each(finder)

    def pairs(self, texts: Source, against: Source | None, threshold: float | None) -> Matches:
        return list_pairs(self._finder(texts, against, threshold))

    def top_k(
        self, queries: Source, corpus: Source, k: int, cutoff: float | None = None
    ) -> tuple[Ids, Scores]:
        k, ranking = checked_count(k, "k"), self._ranking(cutoff)
        if isinstance(corpus, Index) and not isinstance(queries, Index | DistinctRows):
            queries = as_batch(queries, "queries")
            if len(queries) == 1 and corpus is self._searched and self.method != "exact":
                lone = best_for_one(self.run, queries, corpus._state.rows, k, ranking.cutoff)
                if lone is not None:
                    self.method_used = "index"
                    return lone
        left, right = self._read_for_ranking(queries, corpus)
        what = f"{k:,} matches for each of {len(left.ids):,} queries"
        check_fits(40 * len(left.ids) * k, what, "ask for fewer")
        found = ranking.best(left, right, k)
        self.method_used = ranking.method_used
        return found

    def one_to_one(self, queries: Source, corpus: Source, cutoff: float) -> tuple[Ids, Scores]:
        ranking = self._ranking(cutoff)
        found = one_to_one(ranking, *self._read_for_ranking(queries, corpus))
        self.method_used = ranking.method_used
        return found

    def _finder(self, texts: Source, against: Source | None, threshold: float | None) -> Finder:
        """With no threshold, rows match by `same`."""
        threshold = None if threshold is None else checked_score(threshold, "threshold")
        if against is None:
            left = right = self._read(self._columns(texts, "texts"), None)
        else:
            left, right = self._read_both(texts, against)
        finder = choose_finder(
            Matcher(self.run, left, right, threshold, self.whole_texts), self.method
        )
        self.method_used, self.framed_rows = finder.method, finder.matcher.count_framed()
        return finder

    def _ranking(self, cutoff: float | None) -> Ranking:
        least = 0 if cutoff is None else checked_score(cutoff, "score_cutoff")
        return Ranking(self.run, self.method, least, is_index=isinstance(self._searched, Index))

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


def checked_score(score: float, name: str) -> float:
    if isinstance(score, bool) or not isinstance(score, numbers.Real):
        raise TypeError(f"{name} must be a number, got {score!r}")
    if not 0 <= score <= 5:
        raise ValueError(f"{name} must be from 0 to 5, got {score}")
    return float(score)
