"""Builds fastsim/data/topics.fsr: 26 LDA models of WordNet's glosses.

It takes about ten minutes. Each finished model is cached, so it can be stopped and run again.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from scipy import sparse

from fastsim._storage import Resource
from fastsim.resources._corpus import IndexedCorpus, index_corpus
from fastsim.resources._lda import topics_given_terms
from fastsim.resources._stopwords import bundled_stopwords
from fastsim.resources._topics import TOPIC_COUNTS, topics_resource
from recipes import corpus
from recipes.paths import BUNDLED, cache_dir

TERMS = 22_000
ITERATIONS = 100
SEED = 0
DOCUMENT_SENTENCES = 60


def documents(sources: Iterable[str] = ("wordnet",)) -> Iterator[str]:
    for family in corpus.documents(sources):
        for start in range(0, len(family), DOCUMENT_SENTENCES):
            yield " ".join(family[start : start + DOCUMENT_SENTENCES])


@cache
def indexed_corpus() -> IndexedCorpus:
    return index_corpus(
        documents(), stem=True, skip=bundled_stopwords(), extra_words=corpus.common_words()
    )


def model(topics: int) -> Any:
    path = cache_dir("topics") / f"{topics}.npz"
    if not path.exists():
        trained = topics_given_terms(indexed_corpus(), TERMS, topics, ITERATIONS, SEED)
        draft = path.with_name("draft.npz")
        sparse.save_npz(draft, trained)
        draft.replace(path)
    return sparse.load_npz(path)


def build(terms: int = TERMS) -> Resource:
    models = {topics: model(topics)[:terms] for topics in TOPIC_COUNTS}
    return topics_resource(indexed_corpus(), models, {"iterations": ITERATIONS, "seed": SEED})


if __name__ == "__main__":
    build().save(BUNDLED / "topics.fsr")
