"""A training corpus as term numbers, shared by the trainers of vectors and topic models."""

import os
import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.word_tables import lookup_form
from fastsim._storage import PathLike
from fastsim.kernels import tokenize
from fastsim.resources._lines import read_lines
from fastsim.resources._terms import stemmer

#: A UTF-8 file with one document a line, or the documents themselves.
Documents: TypeAlias = PathLike | Iterable[str]

_BATCH = 200
# Some corpora are a single line. It is cut between words where there are any.
_PASSAGE = re.compile(r".{1,100000}(?:\s|\Z)|.{100000}", re.DOTALL)


@dataclass(frozen=True)
class IndexedCorpus:
    """Terms are lower-cased words or their stems, numbered from the most frequent."""

    ids: NDArray[np.int32]  # the term of every word, document after document
    offsets: NDArray[np.int64]  # where each document starts in `ids`, and where the last ends
    counts: NDArray[np.int64]  # by term
    term_of: dict[str, int]  # by word

    def documents(self) -> Iterator[NDArray[np.int32]]:
        return (self.ids[start:end] for start, end in pairwise(self.offsets))

    def frequent_terms(self, min_count: int, limit: int) -> int:
        """How many terms, at most `limit`, were seen `min_count` times or more."""
        frequent = int(np.count_nonzero(self.counts >= min_count))
        if not frequent:
            raise ValueError(f"no word occurs {min_count} times in the corpus; lower min_count")
        return min(frequent, limit)


def split_words(documents: Documents) -> Iterator[list[str]]:
    """Each document's lower-cased tokens that hold a letter or a digit."""
    if isinstance(documents, str | os.PathLike):
        documents = (line for _, line in read_lines(documents))
    passages = _passages(documents)
    while batch := list(islice(passages, _BATCH)):
        for tokens in tokenize(batch, workers=1):
            words = (t for t in tokens["text"] if t.isalnum() or any(map(str.isalnum, t)))
            yield list(map(lookup_form, words))


def _passages(documents: Iterable[str]) -> Iterator[str]:
    for position, document in enumerate(documents):
        if not isinstance(document, str):
            raise TypeError(f"document {position} is of type {type(document).__name__}, not str")
        if not document.isascii() and re.search("[\ud800-\udfff]", document):
            raise ValueError(f"document {position} holds a lone surrogate")
        yield from _PASSAGE.findall(document)


def index_corpus(
    documents: Documents, *, stem: bool, skip: Iterable[str] = (), extra_words: Iterable[str] = ()
) -> IndexedCorpus:
    """Tokenise once. `extra_words` are unseen forms that may borrow the term of their stem."""
    term_for = stemmer() if stem else str
    skipped = frozenset(skip)
    word_ids: dict[str, int] = {}
    stream, offsets = array("i"), array("q", [0])
    for words in split_words(documents):
        stream.extend(word_ids.setdefault(w, len(word_ids)) for w in words if w not in skipped)
        offsets.append(len(stream))
    if not stream:
        raise ValueError("the corpus holds no words")

    first_seen: dict[str, int] = {}
    unranked = np.array([first_seen.setdefault(term_for(w), len(first_seen)) for w in word_ids])
    ids = unranked.astype(np.int32)[np.asarray(stream)]
    counts = np.bincount(ids)
    order = np.argsort(-counts, kind="stable")
    rank = np.argsort(order).astype(np.int32)

    term_of = dict(zip(word_ids, rank[unranked].tolist(), strict=True))
    for word in extra_words:
        if word not in skipped and (term := term_for(word)) in first_seen:
            term_of[word] = int(rank[first_seen[term]])
    return IndexedCorpus(rank[ids], np.asarray(offsets), counts[order], term_of)
