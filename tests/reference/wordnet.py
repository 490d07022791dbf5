"""Twin of csrc/lexical/wordnet.cpp: NLTK itself."""

import functools

import pytest


@functools.cache
def nltk_corpora(counts="ic-brown.dat"):
    corpus = pytest.importorskip("nltk.corpus")
    try:
        corpus.wordnet.ensure_loaded()
        return corpus.wordnet, corpus.wordnet_ic.ic(counts)
    except LookupError:
        pytest.skip("needs NLTK's wordnet and wordnet_ic data")


def jiang_conrath(a, b, counts="ic-brown.dat"):
    wordnet, content = nltk_corpora(counts)
    values = [
        x.jcn_similarity(y, content)
        for part in "nv"
        for x in wordnet.synsets(a, part)
        for y in wordnet.synsets(b, part)
    ]
    return min(1.0, max([0.0, *values]))
