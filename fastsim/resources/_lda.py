"""One LDA model, by Gibbs sampling with a tuned document prior."""

from typing import Any

import numpy as np
from scipy import sparse

from fastsim._extras import require
from fastsim.resources._corpus import Corpus

_TUNE_EVERY = 10  # sweeps, as in the paper
_SAMPLES = 3  # the last states, `_TUNE_EVERY` sweeps apart, that are averaged
_ALPHA_SUM = 5.0  # MALLET's starting priors
_ETA = 0.01


def topics_given_terms(corpus: Corpus, terms: int, topics: int, iterations: int, seed: int) -> Any:
    """A sparse `terms` x `topics` matrix of p(topic | term), for the most frequent terms."""
    tomotopy = require("tomotopy", extra="resources")
    model = tomotopy.LDAModel(k=topics, alpha=_ALPHA_SUM / topics, eta=_ETA, seed=seed)
    model.optim_interval = _TUNE_EVERY
    model.burn_in = min(2 * _TUNE_EVERY, iterations // 2)
    for document in corpus.documents():
        if kept := [str(term) for term in document[document < terms].tolist()]:
            model.add_doc(kept)

    stops = [stop for i in range(_SAMPLES) if (stop := iterations - i * _TUNE_EVERY) > 0]
    counts = sparse.csr_matrix((terms, topics))
    for stop in reversed(stops):
        model.train(stop - model.global_step, workers=1)  # more workers would ignore the seed
        counts += _assignments(model)

    # The one-step posterior: the prior of a topic times the term's share of that topic.
    topic_sizes = np.maximum(counts.sum(axis=0).A1, 1)
    joint = counts @ sparse.diags(model.alpha / topic_sizes)
    return (sparse.diags(1 / joint.sum(axis=1).A1) @ joint).astype(np.float32).tocsr()


def _assignments(model: Any) -> Any:
    """How often each term is now assigned to each topic."""
    smoothed = [model.get_topic_word_dist(k, normalize=False) for k in range(model.k)]
    counts = sparse.csr_matrix(np.rint(np.array(smoothed).T - _ETA))
    return counts[np.argsort([int(term) for term in model.used_vocabs])]
