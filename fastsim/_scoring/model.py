"""A model: resources, feature groups and a regressor."""

import functools
import json
import numbers
from collections.abc import Iterable, Mapping
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsim._engine.pipeline import DEFAULT_GROUP, OnError, Pipeline, is_lenient
from fastsim._engine.references import best_of
from fastsim._engine.runtime import check_fits, resolve_workers
from fastsim._engine.texts import Texts, as_batch, is_single
from fastsim._native import _core
from fastsim._scoring.encode import encode
from fastsim._scoring.language_warning import language_watch
from fastsim._scoring.model_file import pack_model
from fastsim._scoring.rules import NO_RULES, ScoreRules
from fastsim._scoring.same import SAME_RADIUS, compile_sameness, default_sameness
from fastsim._scoring.synonyms import with_synonyms
from fastsim._storage import Container, PathLike, Resource, bundled_resource, write_container
from fastsim._version import __version__


class Model:
    """Scores pairs of texts from 0 to 5. Get one from `fastsim.load`.

    It can be shared by threads, survives `fork`, and pickles.
    """

    def __init__(
        self,
        _pipeline: Pipeline,
        _regressor: Resource,
        _meta: Mapping[str, Any] | None = None,
        _rules: ScoreRules = NO_RULES,
    ) -> None:
        self._pipeline, self._regressor, self._meta = _pipeline, _regressor, dict(_meta or {})
        self._rules = _rules
        #: The call that unpickles a bundled model, which travels as its name alone.
        self._reloader: tuple[Any, ...] | None = None
        self._engine = self._make_engine()
        is_ours = _pipeline.has_vectors or self.name != "custom"
        self._watch = language_watch(_pipeline, is_ours=is_ours)

    def _make_engine(self) -> Any:
        return self._compile(self._regressor)

    def _compile(self, regressor: Resource | None) -> _core.Engine:
        pipeline = self._pipeline
        return _core.Engine(pipeline.plan, regressor, self._rules, pipeline.has_vectors)

    @property
    def name(self) -> str:
        return str(self._meta.get("name", "custom"))

    @functools.cached_property
    def signature(self) -> str:
        """Names the release and everything that decides this model's scores."""
        import hashlib

        parts = json.dumps(self._signed_parts(), sort_keys=True)
        digest = hashlib.sha256(parts.encode()).hexdigest()
        return f"fastsim:{__version__}|model:{self.name}|id:{digest[:12]}"

    def _signed_parts(self) -> list[Any]:
        pipeline, rules = self._pipeline, self._rules.stated()
        return [
            pipeline.groups,
            pipeline.options,
            {slot: function.name for slot, function in pipeline.functions.items()},
            {kind: resource._digest for kind, resource in pipeline.resources.items()},
            self._regressor._digest,
            *([rules] if rules else []),
        ]

    @overload
    def score(  # type: ignore[overload-overlap]
        self,
        left: str | None,
        right: str | None,
        *,
        score_cutoff: float | None = ...,
        workers: int | None = ...,
        on_error: OnError = ...,
    ) -> float: ...
    @overload
    def score(
        self,
        left: Texts,
        right: Texts,
        *,
        score_cutoff: float | None = ...,
        workers: int | None = ...,
        on_error: OnError = ...,
    ) -> NDArray[np.float32]: ...
    def score(
        self,
        left: Texts,
        right: Texts,
        *,
        score_cutoff: float | None = None,
        workers: int | None = None,
        on_error: OnError = "raise",
    ) -> float | NDArray[np.float32]:
        """Score `left[i]` against `right[i]`; see `fastsim.score`."""
        lenient, cutoff = is_lenient(on_error), _cutoff(score_cutoff)
        if type(left) is str and type(right) is str:
            if workers is not None:
                resolve_workers(workers)
            self._watch.pair(left, right)
            return self._engine.single(left, right, lenient, cutoff)
        options = resolve_workers(workers), lenient, cutoff
        watched = self._watch.batches
        scores = best_of(
            lambda first, second: self._engine.paired(*watched(first, second), *options),
            left,
            right,
            score_crossed=lambda first, second: self._engine.crossed(
                *watched(first, second), *options
            ),
        )
        return float(scores[0]) if is_single(left) and is_single(right) else scores

    @overload
    def same(  # type: ignore[overload-overlap]
        self,
        left: str | None,
        right: str | None,
        *,
        score_cutoff: float | None = ...,
        workers: int | None = ...,
        on_error: OnError = ...,
    ) -> float: ...
    @overload
    def same(
        self,
        left: Texts,
        right: Texts,
        *,
        score_cutoff: float | None = ...,
        workers: int | None = ...,
        on_error: OnError = ...,
    ) -> NDArray[np.float32]: ...
    def same(
        self,
        left: Texts,
        right: Texts,
        *,
        score_cutoff: float | None = None,
        workers: int | None = None,
        on_error: OnError = "raise",
    ) -> float | NDArray[np.float32]:
        """The chance that either text can stand in for the other; see `fastsim.same`."""
        options = resolve_workers(workers), is_lenient(on_error), _chance_cutoff(score_cutoff)

        def paired(first: _core.TextBatch, second: _core.TextBatch) -> NDArray[np.float32]:
            first, second = self._watch.batches(first, second)
            return self._same_engine.paired(first, second, *options)

        chances = best_of(paired, left, right)
        return float(chances[0]) if is_single(left) and is_single(right) else chances

    def cdist(
        self,
        queries: Texts,
        choices: Texts,
        *,
        score_cutoff: float | None = None,
        workers: int | None = None,
        on_error: OnError = "raise",
    ) -> NDArray[np.float32]:
        """Score every query against every choice; see `fastsim.cdist`."""
        left, right = as_batch(queries, "queries"), as_batch(choices, "choices")
        check_fits(
            4 * len(left) * len(right),
            f"a {len(left):,} x {len(right):,} matrix of scores",
            "use top_k or near_duplicates, or pass fewer queries at a time",
        )
        options = resolve_workers(workers), is_lenient(on_error), _cutoff(score_cutoff)
        self._watch.batches(left, right)
        return self._engine.crossed(left, right, *options).reshape(len(left), len(right))

    def score_indexed(
        self,
        texts: Texts,
        i: ArrayLike,
        j: ArrayLike,
        *,
        score_cutoff: float | None = None,
        workers: int | None = None,
        on_error: OnError = "raise",
    ) -> NDArray[np.float32]:
        """Score `texts[i[k]]` against `texts[j[k]]`; see `fastsim.score_indexed`."""
        options = resolve_workers(workers), is_lenient(on_error), _cutoff(score_cutoff)
        return self._engine.indexed(*self._indexed_pairs(texts, i, j), *options)

    def _same_indexed(
        self,
        texts: Texts,
        i: ArrayLike,
        j: ArrayLike,
        *,
        score_cutoff: float | None = None,
        workers: int | None = None,
        on_error: OnError = "raise",
    ) -> NDArray[np.float32]:
        """`same` for `texts[i[k]]` and `texts[j[k]]`."""
        options = resolve_workers(workers), is_lenient(on_error), _chance_cutoff(score_cutoff)
        return self._same_engine.indexed(*self._indexed_pairs(texts, i, j), *options)

    def _indexed_pairs(
        self, texts: Texts, i: ArrayLike, j: ArrayLike
    ) -> tuple[_core.TextBatch, NDArray[np.int64], NDArray[np.int64]]:
        batch = as_batch(texts)
        first, second = _positions(i, "i", len(batch)), _positions(j, "j", len(batch))
        if len(first) != len(second):
            raise ValueError(f"i has {len(first)} indices and j has {len(second)}")
        self._watch.batches(batch)
        return batch, first, second

    def _same_radius(self) -> float | None:
        """The least cosine of `_text_vectors` at which `same` can reach `SAME_FROM`."""
        return SAME_RADIUS

    @functools.cached_property
    def _same_engine(self) -> _core.Sameness:
        """A model that has no vectors of its own borrows `default`, as it does for those."""
        if self._pipeline.has_vectors:
            return compile_sameness(self._pipeline, self._regressor, self._rules)
        return default_sameness()

    def embed(
        self, texts: Texts, *, workers: int | None = None, on_error: OnError = "raise"
    ) -> NDArray[np.float32]:
        """A vector of length 1 for each text; see `fastsim.embed`."""
        values, scales, _ = self._text_vectors(texts, workers, on_error)
        vectors = values * scales[:, None]
        return vectors[0] if is_single(texts) else vectors

    def encode(self, sentences: Texts, **options: Any) -> Any:
        """`embed`, with the keywords of sentence-transformers' `encode`."""
        return encode(self.embed, sentences, **options)

    def with_synonyms(self, groups: Iterable[Iterable[str]]) -> "Model":
        """A new model that reads the terms of each group as one, and saves like any other.

        A term is a word, an acronym or a phrase. Groups that share a term become one group.
        """
        return self._with_pipeline(with_synonyms(self._pipeline, groups))

    def _with_pipeline(self, pipeline: Pipeline) -> "Model":
        return Model(pipeline, self._regressor, self._meta, self._rules)

    def save(self, path: PathLike) -> None:
        """Write one file that holds the model with all its resources."""
        write_container(path, self._container())

    def _container(self) -> Container:
        return pack_model(self._pipeline, self._regressor, self._meta, self._rules)

    def _with_cache(self, texts: int | None = None) -> "Model":
        """This model for a job that meets texts many times: a slow one keeps their analyses."""
        return self

    def _features(
        self, left: _core.TextBatch, right: _core.TextBatch
    ) -> tuple[list[str], NDArray[np.float32], NDArray[np.uint8]]:
        """The regressor's column names, its row for each pair, and each pair's state."""
        rows, states = self._pipeline.engine.paired(left, right, 1, False)
        return self._pipeline.columns, rows, states

    def _predict(self, rows: NDArray[np.float32]) -> NDArray[np.floating]:
        """Raw scores for rows as `_features` gives them."""
        return _core.Predictor(self._regressor, rows.shape[1]).predict(rows, 1)

    def _trace_passages(self, left: str, right: str) -> NDArray[np.void]:
        """The passages of both texts, or none unless they are compared as documents."""
        if not self._rules.documents:
            return np.empty(0, _core.TRACED_PASSAGE)
        return self._compile(self._regressor).trace_passages(left, right)

    @functools.cached_property
    def _inspector(self) -> _core.MatcherInspector:
        """Precondition: the model has the matcher."""
        return _core.MatcherInspector(self._pipeline.plan, bundled_resource("guards"))

    @functools.cached_property
    def _aligner_inspector(self) -> _core.AlignerInspector:
        """Precondition: the model has the aligner, as those that the releases saved do."""
        return _core.AlignerInspector(self._pipeline.plan)

    @functools.cached_property
    def _core_engine(self) -> Any:
        """Scores as this model does, but for a slow step outside the core."""
        return self._compile(self._regressor)

    @functools.cached_property
    def _text_engine(self) -> _core.Engine:
        """Reads texts as this model does, whatever scores them."""
        return self._compile(None)

    @functools.cached_property
    def _vector_engine(self) -> _core.Engine:
        """A model that has no word vectors of its own borrows those of `default`."""
        if self._pipeline.has_vectors:
            return self._text_engine
        return _core.Engine(Pipeline([DEFAULT_GROUP]).plan, None, None, True)

    def _text_vectors(
        self, texts: Texts, workers: int | None = None, on_error: OnError = "raise"
    ) -> tuple[NDArray[np.int8], NDArray[np.float32], NDArray[np.uint8]]:
        """Each text's int8 vector, its scale and its status; zeros for a blank or refused one.

        The cosine that the rules read is `float32(dot) * (scale_a * scale_b)`.
        """
        batch, threads = as_batch(texts), resolve_workers(workers)
        self._watch.batches(batch)
        return self._vector_engine.text_vectors(batch, threads, is_lenient(on_error))

    def _radius(self, threshold: float) -> float | None:
        """The least cosine of a pair that scores `threshold` or more; None if any pair may."""
        radius = float(self._radii([threshold])[0])
        return radius if radius > -1 else None

    def _radii(self, thresholds: ArrayLike) -> NDArray[np.float32]:
        """`_radius` for many thresholds, with -inf for None."""
        thresholds = np.ascontiguousarray(thresholds, np.float32)
        if self._rules == self._rules.without_ceiling():
            return np.full(len(thresholds), -np.inf, np.float32)
        return self._text_engine.radii(thresholds)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._reloader:
            return self._reloader
        return type(self), (self._pipeline, self._regressor, self._meta, self._rules)

    def __repr__(self) -> str:
        return f"<fastsim.Model {self.name!r}>"


def _chance_cutoff(score_cutoff: float | None) -> float:
    return _cutoff(score_cutoff, 1, "chances")


def _cutoff(score_cutoff: float | None, top: int = 5, of_what: str = "scores") -> float:
    if score_cutoff is None:
        return 0.0
    if not isinstance(score_cutoff, numbers.Real) or isinstance(score_cutoff, bool):
        raise TypeError(f"score_cutoff must be a number, got {type(score_cutoff).__name__}")
    if not 0 <= float(score_cutoff) <= top:
        raise ValueError(
            f"score_cutoff must lie in 0..{top}, as {of_what} do, got {score_cutoff!r}"
        )
    return float(score_cutoff)


def _positions(values: ArrayLike, name: str, count: int) -> NDArray[np.int64]:
    array = np.asarray(values)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise TypeError(
            f"{name} must be a sequence of integers, got {array.dtype} of shape {array.shape}"
        )
    outside = np.flatnonzero((array < 0) | (array >= count))
    if len(outside):
        raise IndexError(
            f"{name}[{outside[0]}] is {array[outside[0]]}, but there are {count} texts"
        )
    return array.astype(np.int64)
