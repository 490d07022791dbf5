"""Twins of the feature groups dense, count, paraphrase and topics, on the same arrays."""

import math
from collections import Counter

import numpy as np

from fastsim._storage import array_words
from tests.reference.tokenizer import character_class, lower, tokenize

PUNCTUATION_BLOCKS = [range(0x370, 0x2040), range(0x3000, 0x3040), range(0xFF00, 0xFF66)]


def is_punctuation(token):
    if character_class(token[0]) in "LDH":
        return False
    in_blocks = any(ord(token[0]) in block for block in PUNCTUATION_BLOCKS)
    return len(token.encode()) == 1 or in_blocks or token[0] in "¡«»¿"


def compared_words(text, stop_words=()):
    tokens = [lower(token) for token in tokenize(text)]
    words = [token for token in tokens if not is_punctuation(token)]
    return [word for word in words if word not in stop_words] or words or tokens


def cosine(a, b):
    """Of two sparse vectors, as dicts."""
    squares = sum(x * x for x in a.values()) * sum(x * x for x in b.values())
    return sum(x * b.get(key, 0) for key, x in a.items()) / math.sqrt(squares) if squares else 0


def total(vectors):
    summed = Counter()
    for vector in vectors:
        summed.update(vector)
    return summed


def terms_of(resource):
    words = array_words(resource.arrays["words"])
    return dict(zip(words, resource.arrays["terms"].tolist(), strict=True))


def sparse_row(resource, term):
    start, end = resource.arrays["offsets"][term : term + 2]
    return {entry >> 8: entry & 255 for entry in resource.arrays["entries"][start:end].tolist()}


def hash_mix(a, b):
    product = (a ^ 0xA0761D6478BD642F) * (b ^ 0xE7037ED1A0B428DB)
    return (product ^ product >> 64) % 2**64


def hash_word(word):
    data, state = word.encode(), 0
    for start in range(0, len(data), 16):
        block = data[start : start + 16]
        low, high = int.from_bytes(block[:8], "little"), int.from_bytes(block[8:], "little")
        state = hash_mix(hash_mix(low ^ state, high), len(block))
    return state


class Dense:
    def __init__(self, resource):
        arrays = resource.arrays
        self.table, self.scales = arrays["vectors"], arrays["scales"].astype(float)
        self.words = {word: i for i, word in enumerate(array_words(arrays["words"]))}
        endings = array_words(arrays["endings"])
        self.endings = {piece: i for i, piece in enumerate(endings, len(self.words))}

    def vector(self, word):
        if word in self.words:
            return self.table[self.words[word]] * self.scales[self.words[word]]
        if pieces := self.split(word):
            return self.scales[pieces] @ self.table[pieces]
        seed = hash_word(word)
        mixed = [hash_mix(hash_mix(seed, k), seed) for k in range(0, self.table.shape[1], 8)]
        values = (np.array(mixed, np.uint64).view(np.int8) | 1).astype(float)
        return values / np.linalg.norm(values)

    def split(self, word):
        if not self.endings or character_class(word[0]) == "D" or len(word.encode()) > 48:
            return None
        rows, pieces = [], self.words
        while word:
            starts = [word[:size] for size in range(len(word), 0, -1)]
            found = [start for start in starts if start in pieces and len(start.encode()) <= 16]
            if found:
                rows.append(pieces[found[0]])
                word = word[len(found[0]) :]
            elif pieces is self.endings:
                return None
            pieces = self.endings
        return rows

    def features(self, a, b):
        left, right = (np.array([self.vector(word) for word in text]) for text in (a, b))
        cosines = self.unit(left) @ self.unit(right).T
        whole = self.unit(left.sum(axis=0)) @ self.unit(right.sum(axis=0))
        return [whole, *(cosines.max(axis).sum() / max(cosines.shape) for axis in (1, 0))]

    @staticmethod
    def unit(vectors):
        return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)


class Count:
    def __init__(self, resource):
        self.resource, self.terms = resource, terms_of(resource)
        squares = (resource.arrays["entries"].astype(int) & 255) ** 2
        self.typical_norm = math.sqrt(squares.sum() // (len(resource.arrays["offsets"]) - 1))

    def vector(self, word):
        if word in self.terms:
            return sparse_row(self.resource, self.terms[word])
        return {word: self.typical_norm}

    def features(self, a, b):
        left, right = [self.vector(word) for word in a], [self.vector(word) for word in b]
        maxima = [max(cosine(x, y) for y in right) for x in left]
        return [cosine(total(left), total(right)), sum(maxima) / max(len(a), len(b))]


class Paraphrase:
    def __init__(self, resource):
        self.resource, self.terms = resource, terms_of(resource)

    def score(self, x, y):
        if x == y or x not in self.terms or y not in self.terms:
            return float(x == y)
        lower_term, higher_term = sorted([self.terms[x], self.terms[y]])
        return sparse_row(self.resource, higher_term).get(lower_term, 0) / 255

    def features(self, a, b):
        return [
            sum(len(x) * max(self.score(x, y) for y in others) for x in words)
            / sum(map(len, words))
            for words, others in ((a, b), (b, a))
        ]


class Topics:
    def __init__(self, resource, stop_words):
        self.terms, self.stop_words = terms_of(resource), stop_words
        self.slots = resource.arrays["slots"].reshape(-1, len(resource.arrays["topic_counts"]), 3)

    def vector(self, words, model):
        rows = [self.slots[self.terms[word], model] for word in words if word in self.terms]
        known = [{slot >> 6: slot & 63} for row in rows for slot in row.tolist()]
        unknown = [word for word in words if word not in self.terms]
        content = [word for word in unknown if word not in self.stop_words]
        return total(known + [{word: 63} for word in (content if known or content else unknown)])

    def features(self, a, b):
        models = range(self.slots.shape[1])
        return [cosine(self.vector(a, model), self.vector(b, model)) for model in models]
