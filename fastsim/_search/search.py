"""One search: checks its options, chooses its method, and runs it."""

import numbers
from collections.abc import Callable
from typing import Literal, TypeAlias

from fastsim._engine.pipeline import OnError
from fastsim._engine.runtime import check_fits, resolve_workers
from fastsim._engine.texts import Texts, as_batch
from fastsim._scoring.catalog import ModelLike, resolve_model
from fastsim._search import pairs
from fastsim._search.corpus import Corpus, Ids, Scores
from fastsim._search.groups import Grouping, IndexedGrouping
from fastsim._search.index import Index
from fastsim._search.matching import Job, Matches
from fastsim._search.neighbours import GRAPH_FROM, Neighbours
from fastsim._search.ranking import best_matches, candidate_count, one_match_each

Method: TypeAlias = Literal["auto", "exact", "index"]
METHODS = ("auto", "exact", "index")

# "auto" scores every pair of distinct texts, up to this many.
MOST_EXACT_PAIRS = 4_000_000
# An Index has its vectors already, so "auto" uses them unless it is about this small.
MOST_EXACT_IN_INDEX = 2000


class Search:
    def __init__(
        self,
        model: ModelLike | None,
        method: Method,
        workers: int | None,
        on_error: OnError,
        searched: object = None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        """`searched` is the collection that will be searched, since an Index brings its model."""
        if method not in METHODS:
            raise ValueError(f"method must be 'auto', 'exact' or 'index', got {method!r}")
        if isinstance(searched, Index):
            chosen = searched._scorer
            if model is not None and resolve_model(model).signature != chosen.signature:
                raise ValueError(f"the index was built with another model, {chosen.signature}")
        else:
            chosen = resolve_model("default" if model is None else model)
        self.job = Job(chosen._with_cache(), resolve_workers(workers), progress)
        self.method, self.on_error = method, on_error
        #: "exact" or "index", once the search has run.
        self.method_used = ""

    def top_k(self, queries: Texts, corpus: Texts | Index, k: int) -> tuple[Ids, Scores]:
        if isinstance(k, bool) or not isinstance(k, numbers.Integral):
            raise TypeError(f"k must be a whole number, got {k!r}")
        if k < 1:
            raise ValueError(f"k must be 1 or more, got {k}")
        k = int(k)
        left, right = self._read(queries, "queries", "left"), self._read(corpus, "corpus", "right")
        rows = len(left.ids)
        check_fits(24 * rows * k, f"{k:,} matches for each of {rows:,} queries", "ask for fewer")
        neighbours = self._neighbours(corpus, right, len(left), at_least=candidate_count(k))
        return best_matches(self.job, left, right, neighbours, k)

    def pairs(self, texts: Texts | Index, against: Texts | Index, threshold: float) -> Matches:
        threshold = _checked_threshold(threshold)
        if against is None:
            corpus = self._read(texts, "texts")
            pairs.refuse_if_too_many(self.job, corpus, corpus, threshold)
            neighbours = self._neighbours(texts, corpus, len(corpus), is_self_join=True)
            return pairs.pairs_within(self.job, corpus, neighbours, threshold)
        left, right = self._read(texts, "texts", "left"), self._read(against, "against", "right")
        pairs.refuse_if_too_many(self.job, left, right, threshold)
        neighbours = self._neighbours(against, right, len(left))
        return pairs.pairs_across(self.job, left, right, neighbours, threshold)

    def matches_in(self, against: Texts | Index, texts: Texts, threshold: float) -> Ids:
        """For each text, a row of `against` that it matches, or -1. No list of pairs is held."""
        threshold = _checked_threshold(threshold)
        left, right = self._read(texts, "texts", "left"), self._read(against, "against", "right")
        neighbours = self._neighbours(against, right, len(left))
        return one_match_each(self.job, left, right, neighbours, threshold)

    def groups(self, texts: Texts | Index, threshold: float) -> Ids:
        threshold = _checked_threshold(threshold)
        corpus = self._read(texts, "texts")
        is_exact = self._choose_method(len(corpus) ** 2 // 2 <= MOST_EXACT_PAIRS)
        return (Grouping if is_exact else IndexedGrouping)(self.job, corpus, threshold).run()

    def _read(self, texts: Texts | Index, name: str, side: str | None = None) -> Corpus:
        if isinstance(texts, Index):
            return texts._corpus
        return Corpus.collapse(as_batch(texts, name), self.job.workers, self.on_error, side)

    def _neighbours(
        self,
        source: object,
        corpus: Corpus,
        queries: int,
        *,
        is_self_join: bool = False,
        at_least: int = 0,
    ) -> Neighbours | None:
        """None if every pair is to be scored."""
        if isinstance(source, Index):
            is_small = len(corpus) <= MOST_EXACT_IN_INDEX
        else:
            is_small = queries * len(corpus) // (2 if is_self_join else 1) <= MOST_EXACT_PAIRS
        if self._choose_method(is_small) or len(corpus) <= at_least or not queries:
            return None
        if isinstance(source, Index):
            return source._neighbours
        neighbours = Neighbours(self.job.embed(corpus.texts))
        if queries >= GRAPH_FROM:
            neighbours.update_graph(self.job.workers)
        return neighbours

    def _choose_method(self, is_small: bool) -> bool:
        """True for the exact one."""
        automatic = "exact" if is_small else "index"
        self.method_used = automatic if self.method == "auto" else self.method
        return self.method_used == "exact"


def _checked_threshold(threshold: float) -> float:
    if isinstance(threshold, bool) or not isinstance(threshold, numbers.Real):
        raise TypeError(f"threshold must be a number, got {threshold!r}")
    if not 0 <= threshold <= 5:
        raise ValueError(f"threshold must be from 0 to 5, got {threshold}")
    return float(threshold)
