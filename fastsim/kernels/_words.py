"""The lemmatiser, and WordNet similarity."""

import functools
from typing import Any

from fastsim._engine.pipeline import as_resource
from fastsim._engine.runtime import resolve_workers
from fastsim._engine.texts import Texts, as_aligned_batches, is_single
from fastsim._native import _core
from fastsim._storage import PathLike, Resource, bundled_resource

# Loading expands the tables, so the last two are kept.
_lemmatizer = functools.lru_cache(maxsize=2)(_core.Lemmatizer)
_wordnet = functools.lru_cache(maxsize=2)(_core.WordNet)


def lemmatize(words: Texts, tags: Texts, *, lemmas: Resource | PathLike | None = None) -> Any:
    """The lower-cased base form of each word, given its Penn Treebank tag, such as `NNS`.

    One word and one tag give a str, and collections a list. A word whose tag marks no inflection
    is only lower-cased. A missing word gives "". `lemmas` is a resource to use instead of the
    bundled one.
    """
    batches = as_aligned_batches(words, tags, ("words", "tags"))
    found = _lemmatizer(_resource("lemmas", lemmas)).lemmas(*batches)
    return found[0] if is_single(words) and is_single(tags) else found


def jiang_conrath(
    left: Texts,
    right: Texts,
    *,
    wordnet: Resource | PathLike | None = None,
    workers: int | None = None,
) -> Any:
    """The Jiang-Conrath similarity of each pair of single words, from 0 to 1.

    It is the best of NLTK's `jcn_similarity` over the words' noun and verb `synsets`, capped at 1:
    0 for a word that has none, and NaN for a missing one. Two words give a float, and collections
    a float32 array. `wordnet` is a resource to use instead of the bundled one.
    """
    batches = as_aligned_batches(left, right)
    kernel = _wordnet(_resource("wordnet", wordnet))
    values = kernel.similarities(*batches, resolve_workers(workers))
    return values.item() if is_single(left) and is_single(right) else values


def _resource(kind: str, given: Resource | PathLike | None) -> Resource:
    return bundled_resource(kind) if given is None else as_resource(kind, given)
