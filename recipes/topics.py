"""Builds fastsim/data/topics.fsr: 26 LDA models of WordNet's glosses. About 20 minutes of one core.

Each finished model is cached, so the command can be stopped and run again.
"""

from collections.abc import Iterator

from scipy import sparse

from fastsim._storage import Resource
from fastsim.resources._corpus import index_corpus
from fastsim.resources._lda import topics_given_terms
from fastsim.resources._stopwords import bundled_stopwords
from fastsim.resources._topics import TOPIC_COUNTS, topics_resource
from recipes import corpus
from recipes.paths import BUNDLED, cache_dir

TERMS = 22_000
ITERATIONS = 120
SEED = 0
DOCUMENT_SENTENCES = 60


def documents() -> Iterator[str]:
    for family in corpus.documents(["wordnet"]):
        for start in range(0, len(family), DOCUMENT_SENTENCES):
            yield " ".join(family[start : start + DOCUMENT_SENTENCES])


def build(terms: int = TERMS) -> Resource:
    indexed = index_corpus(
        documents(), stem=True, skip=bundled_stopwords(), extra_words=corpus.common_words()
    )
    models = {}
    for count in TOPIC_COUNTS:
        path = cache_dir("topics") / f"{count}.npz"
        if not path.exists():
            draft = path.with_name("draft.npz")
            sparse.save_npz(draft, topics_given_terms(indexed, TERMS, count, ITERATIONS, SEED))
            draft.replace(path)
        models[count] = sparse.load_npz(path)[:terms]
    return topics_resource(indexed, models, {"iterations": ITERATIONS, "seed": SEED})


if __name__ == "__main__":
    build().save(BUNDLED / "topics.fsr")
