"""The word knowledge behind the papers' models, and ways to build your own.

Each builder returns a `Resource`. Pass it, or the path it was saved to, as
`resources={resource.kind: resource}` to a feature class or a regressor.
"""

import os
from collections.abc import Callable

from fastsim import _storage
from fastsim._storage import Resource
from fastsim.resources._count import train_count_vectors
from fastsim.resources._dense import train_cbow
from fastsim.resources._lemmas import import_lemmas
from fastsim.resources._meteor import import_meteor_table
from fastsim.resources._norms import import_mrc
from fastsim.resources._paraphrase import import_ppdb
from fastsim.resources._probabilities import import_web1t
from fastsim.resources._stopwords import import_stopwords
from fastsim.resources._topics import train_topics
from fastsim.resources._vector_files import import_vectors
from fastsim.resources._word_regression import fit_word_regression, paper_word_regression
from fastsim.resources._wordnet import import_wordnet

__all__ = [
    "Resource",
    "bundled",
    "bundled_kinds",
    "fit_word_regression",
    "import_lemmas",
    "import_meteor_table",
    "import_mrc",
    "import_ppdb",
    "import_stopwords",
    "import_vectors",
    "import_web1t",
    "import_wordnet",
    "paper_word_regression",
    "train_cbow",
    "train_count_vectors",
    "train_topics",
]

# The subcommands of `fastsim resources`. Their arguments come from each function's signature.
BUILDERS: dict[str, Callable[..., Resource]] = {
    "vectors": import_vectors,
    "cbow": train_cbow,
    "count": train_count_vectors,
    "topics": train_topics,
    "ppdb": import_ppdb,
    "meteor": import_meteor_table,
    "stopwords": import_stopwords,
    "wordnet": import_wordnet,
    "lemmas": import_lemmas,
    "web1t": import_web1t,
    "mrc": import_mrc,
    "word-regression": fit_word_regression,
    "paper-word-regression": paper_word_regression,
}


def bundled_kinds() -> list[str]:
    """The kinds of resource that come with fastsim."""
    names = os.listdir(_storage.BUNDLED)
    return sorted(name.removesuffix(".fsr") for name in names if name.endswith(".fsr"))


def bundled(kind: str) -> Resource:
    """The resource of this kind that comes with fastsim."""
    if kind not in bundled_kinds():
        raise ValueError(f"unknown resource {kind!r}; choose from {', '.join(bundled_kinds())}")
    return _storage.bundled_resource(kind)
