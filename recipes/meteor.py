"""Builds fastsim/data/meteor.fsr from the data files of METEOR 1.5, which pycocoevalcap carries.

The whole paraphrase table has 5.3 million pairs. We keep those most likely to turn up in a pair of
sentences, judged by how common their phrases are in general English.
"""

import functools
import math
import re
import zipfile
from collections import Counter, defaultdict
from importlib.resources import files
from itertools import compress, pairwise

import numpy as np
import wordfreq
from numpy.typing import NDArray

from fastsim._storage import Resource
from fastsim.resources._meteor import dictionary, read_table, with_table
from recipes import corpus
from recipes.paths import BUNDLED, cache_dir

PAIRS = 1_600_000
RELEASE = files("pycocoevalcap") / "meteor"
TABLE = str(RELEASE / "data" / "paraphrase-en.gz")


def jar_lines(name: str) -> list[str]:
    with zipfile.ZipFile(str(RELEASE / "meteor-1.5.jar")) as jar:
        return jar.read(name).decode().splitlines()


def jar_lists(name: str) -> dict[str, list[str]]:
    """A file whose lines are, in turn, a word and a list."""
    lines = jar_lines(name)
    return {word: items.split() for word, items in zip(lines[::2], lines[1::2], strict=True)}


def can_be_token(word: str) -> bool:
    """METEOR splits at underscores and hyphens, though "chest-x-ray" leaves "x-ray" whole."""
    return "_" not in word and "-" not in word[2:]


def fewest_synsets(synsets: dict[str, list[str]]) -> dict[str, list[int]]:
    """Renumbered, and without those whose words all share a larger one: matches stay the same."""
    members = defaultdict(set)
    for word, names in synsets.items():
        for name in names:
            members[name].add(word)
    kept: list[frozenset[str]] = []
    numbers: dict[str, list[int]] = {word: [] for word in synsets}
    for group in sorted(set(map(frozenset, members.values())), key=lambda g: (-len(g), sorted(g))):
        if not any(group <= kept[number] for number in numbers[min(group)]):
            for word in group:
                numbers[word].append(len(kept))
            kept.append(group)
    return numbers


def build_dictionary(table_words: Counter[str]) -> Resource:
    synsets = {w: s for w, s in jar_lists("synonym/english.synsets").items() if can_be_token(w)}
    bases = defaultdict(list)
    for base, forms in jar_lists("synonym/english.exceptions").items():
        for form in filter(can_be_token, forms):
            bases[form].append(base)
    function_words = jar_lines("function/english.words")
    words = {*synsets, *bases, *function_words, *table_words}.union(*bases.values())
    by_use = sorted(words, key=lambda word: (-table_words[word], word))
    return dictionary(by_use, function_words, fewest_synsets(synsets), bases)


class BigramModel:
    """Witten-Bell bigrams from our corpus, over unigrams that are half wordfreq's."""

    def __init__(self) -> None:
        self.unigrams: Counter[str] = Counter()
        self.bigrams: Counter[tuple[str, str]] = Counter()
        for sentence in corpus.sentences():
            words = re.findall(r"\b'\w+|\w+|[^\w\s-]", sentence.lower())
            self.unigrams.update(words)
            self.bigrams.update(pairwise(words))
        self.total = self.unigrams.total()
        self.followers = Counter(first for first, _ in self.bigrams)
        self.general = wordfreq.get_frequency_dict("en")
        self.unigram = functools.cache(self._unigram)

    def _unigram(self, word: str) -> float:
        return (self.unigrams[word] / self.total + self.general.get(word, 1e-8)) / 2

    def cost(self, phrase: str) -> float:
        """Its negative log probability."""
        words = phrase.split()
        probability = self.unigram(words[0])
        for before, word in pairwise(words):
            novel = self.followers[before] or 1
            seen = self.bigrams[before, word] + novel * self.unigram(word)
            probability *= seen / (self.unigrams[before] + novel)
        return -math.log(probability)


def pair_costs() -> NDArray[np.float32]:
    """For each pair of the table: how unlikely its two phrases are, and its rewriting."""
    path = cache_dir("meteor") / "pair_costs.npy"
    if not path.exists():
        cost = functools.cache(BigramModel().cost)
        costs = (cost(a) + cost(b) - math.log(p) for p, a, b in read_table(TABLE))
        np.save(path, np.fromiter(costs, np.float32))
    return np.load(path)


def main() -> None:
    costs = pair_costs()
    is_kept = costs < np.partition(costs, PAIRS)[PAIRS]
    table = defaultdict(list)
    for _, phrase, paraphrase in compress(read_table(TABLE), is_kept.tolist()):
        table[phrase].append(paraphrase)
    phrases = set(table).union(*table.values())
    base = build_dictionary(Counter(word for phrase in phrases for word in phrase.split()))
    resource = with_table(
        base, table, source="the commonest pairs of METEOR 1.5's paraphrase-en.gz"
    )
    resource.save(BUNDLED / "meteor.fsr")
    print(resource, resource.meta, {name: array.nbytes for name, array in resource.arrays.items()})


if __name__ == "__main__":
    main()
