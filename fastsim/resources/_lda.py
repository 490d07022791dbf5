"""One LDA model, by collapsed Gibbs sampling with tuned priors.

The sampler is sparse, as MALLET's is (Yao, Mimno and McCallum 2009): a draw costs about as many
steps as the word has topics. Dense samplers pay for every topic, which rules out 800 of them.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import digamma

from fastsim._extras import require
from fastsim.resources._corpus import IndexedCorpus

_TUNE_EVERY = 10  # sweeps, as in the paper
_BURN_IN = 20  # sweeps before the priors are first tuned
_SAMPLES = 5  # the last states, `_TUNE_EVERY` sweeps apart, that are averaged
_FIXED_POINT_STEPS = 10
_LEAST_PRIOR = 1e-6


class _State(NamedTuple):
    terms: NDArray[np.int32]  # of each word of the corpus
    offsets: NDArray[np.int64]  # of each document
    topics: NDArray[np.int32]  # the one that each word is now assigned
    topic_sizes: NDArray[np.int64]
    # Term t has the topics listed[starts[t]:ends[t]], with room up to starts[t + 1].
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    listed: NDArray[np.int32]
    counts: NDArray[np.int32]  # how many of the term's words have the listed topic


class GibbsSampler:
    """LDA on the most frequent `terms` terms of a corpus."""

    def __init__(self, corpus: IndexedCorpus, terms: int, topics: int, seed: int) -> None:
        self.alpha = np.full(topics, 5 / topics)  # MALLET's starting priors
        self.beta = 0.01
        self._random = np.random.default_rng(seed)
        kept = np.flatnonzero(corpus.ids < terms)
        ids, assigned = corpus.ids[kept], self._random.integers(topics, size=len(kept), dtype="i4")
        table = sparse.csr_matrix((np.ones(len(ids), np.int32), (ids, assigned)), (terms, topics))
        starts = np.r_[0, np.cumsum(np.minimum(corpus.counts[:terms], topics))]
        sizes = np.diff(table.indptr)
        places = np.arange(table.nnz) + np.repeat(starts[:-1] - table.indptr[:-1], sizes)
        listed, counts = np.zeros((2, starts[-1]), np.int32)
        listed[places], counts[places] = table.indices, table.data
        offsets = np.searchsorted(kept, corpus.offsets)
        topic_sizes = np.bincount(assigned, minlength=topics)
        self._state = _State(
            ids, offsets, assigned, topic_sizes, starts, starts[:-1] + sizes, listed, counts
        )

    def sweep(self) -> None:
        draws = self._random.random(len(self._state.terms))
        _compiled_sweep()(*self._state, self.alpha, self.beta, draws)

    def term_topics(self) -> Any:
        """How often each term is now assigned to each topic."""
        state, shape = self._state, (len(self._state.ends), len(self.alpha))
        table = sparse.csr_matrix((state.counts, state.listed, state.starts), shape, copy=True)
        table.eliminate_zeros()
        return table

    def tune_priors(self) -> None:
        """Minka's fixed-point steps towards the likeliest alpha for each topic, and beta."""
        state, terms = self._state, len(self._state.ends)
        by_document = sparse.csr_matrix(
            (np.ones(len(state.topics)), state.topics, state.offsets), copy=True
        )
        by_document.sum_duplicates()
        lengths, by_term = np.diff(state.offsets), state.counts[state.counts > 0]
        for _ in range(_FIXED_POINT_STEPS):
            gains = _gain(by_document.data, self.alpha[by_document.indices])
            gains = np.bincount(by_document.indices, gains, len(self.alpha))
            self.alpha *= gains / _gain(lengths, self.alpha.sum()).sum()
            self.alpha = np.maximum(self.alpha, _LEAST_PRIOR)
            overall = terms * _gain(state.topic_sizes, terms * self.beta).sum()
            self.beta = max(self.beta * _gain(by_term, self.beta).sum() / overall, _LEAST_PRIOR)


def topics_given_terms(
    corpus: IndexedCorpus, terms: int, topics: int, iterations: int, seed: int
) -> Any:
    """A sparse `terms` x `topics` matrix of p(topic | term), for the most frequent terms."""
    sampler = GibbsSampler(corpus, terms, topics, seed)
    counts = sparse.csr_matrix((terms, topics))
    for done in range(1, iterations + 1):
        sampler.sweep()
        if done >= _BURN_IN and done % _TUNE_EVERY == 0:
            sampler.tune_priors()
        left = iterations - done
        if left % _TUNE_EVERY == 0 and left < min(_SAMPLES * _TUNE_EVERY, iterations / 2):
            counts += sampler.term_topics()

    # The one-step posterior: the prior of a topic times the term's share of that topic.
    joint = counts @ sparse.diags(sampler.alpha / np.maximum(counts.sum(axis=0).A1, 1))
    return (sparse.diags(1 / joint.sum(axis=1).A1) @ joint).astype(np.float32).tocsr()


def _gain(counts: NDArray[Any], prior: Any) -> Any:
    return digamma(counts + prior) - digamma(prior)


@cache
def _compiled_sweep() -> Any:
    return require("numba", extra="resources").njit(_sweep, nogil=True, error_model="numpy")


def _sweep(  # the fields of _State, the priors, and a uniform draw for each word
    terms: Any,
    offsets: Any,
    topics: Any,
    topic_sizes: Any,
    starts: Any,
    ends: Any,
    listed: Any,
    counts: Any,
    alpha: Any,
    beta: float,
    draws: Any,
) -> None:
    """Redraws each word's topic k with odds factors[k] * (the term's count in k + beta)."""
    in_document = np.zeros(len(alpha), np.int64)
    smoothing = beta * len(ends)
    factors = alpha / (topic_sizes + smoothing)
    running = np.empty(len(alpha))

    def change(topic: int, document_step: int, corpus_step: int) -> float:
        """Returns the change in the sum of `factors`."""
        in_document[topic] += document_step
        topic_sizes[topic] += corpus_step
        before = factors[topic]
        factors[topic] = (alpha[topic] + in_document[topic]) / (topic_sizes[topic] + smoothing)
        return factors[topic] - before

    def place_of(term: int, topic: int) -> int:
        place = starts[term]
        while place < ends[term] and listed[place] != topic:
            place += 1
        return place

    total = factors.sum()
    for document in range(len(offsets) - 1):
        for word in range(offsets[document], offsets[document + 1]):
            total += change(topics[word], 1, 0)
        for word in range(offsets[document], offsets[document + 1]):
            term, first = terms[word], starts[terms[word]]
            total += change(topics[word], -1, -1)
            place = place_of(term, topics[word])
            counts[place] -= 1
            if counts[place] == 0:
                ends[term] -= 1
                listed[place], counts[place] = listed[ends[term]], counts[ends[term]]
                counts[ends[term]] = 0

            mass = 0.0
            for place in range(first, ends[term]):
                mass += factors[listed[place]] * counts[place]
                running[place - first] = mass
            draw = draws[word] * (mass + beta * total)
            if draw < mass:
                place = first
                while running[place - first] <= draw:
                    place += 1
                topic = listed[place]
            else:
                topic, draw = 0, (draw - mass) / beta
                while topic < len(alpha) - 1 and draw >= factors[topic]:
                    draw -= factors[topic]
                    topic += 1
                place = place_of(term, topic)
                if place == ends[term]:
                    listed[place] = topic
                    ends[term] += 1

            counts[place] += 1
            topics[word] = topic
            total += change(topic, 1, 1)
        for word in range(offsets[document], offsets[document + 1]):
            total += change(topics[word], -1, 0)
