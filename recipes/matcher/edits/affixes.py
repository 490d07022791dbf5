"""Pairs of words that differ by a prefix, or of a prefix and the words that spell it out."""

import random
from collections import defaultdict
from collections.abc import Sequence

from recipes.dictionary import dictionary_words, wordnet
from recipes.matcher.edits.labels import CHANGED, HARMLESS, Label
from recipes.matcher.edits.word_sets import WORD_SETS
from recipes.matcher.relations import Relation, relations

# The tags of the place in a sentence, the two words that go there, and the label.
Swap = tuple[str, str, str, Label]

CONTENT = "NNS?|JJ|VB[DGN]?"
NEGATING, OTHER = (WORD_SETS["prefixes"][kind].split() for kind in ("negating", "other"))


class Affixes:
    """Each public method draws one `Swap`."""

    def __init__(self, common: Sequence[str], rng: random.Random) -> None:
        self._common, self._rng = common, rng
        by_stem = defaultdict(list)
        for word in sorted(dictionary_words()):
            for prefix in ("", *NEGATING, *OTHER):
                if len(prefix) != 1 and word.startswith(prefix) and len(word) - len(prefix) > 3:
                    by_stem[word.removeprefix(prefix)].append(word)
        self._families = [family for family in by_stem.values() if len(family) > 1]
        known, adjectives = set(common), set(wordnet().all_lemma_names("a"))
        self._families += 4 * [f for f in self._families if len(known.intersection(f)) > 1]
        self._negated = [
            (stem, prefix + stem)
            for stem in common
            for prefix in ("un", "in", "im", "il", "ir", "non", "dis")
            if prefix + stem in adjectives and not _are_synonyms(stem, prefix + stem)
        ]

    def real_prefixes(self) -> Swap:
        a, b = self._rng.sample(self._rng.choice(self._families), 2)
        return CONTENT, a, a if _are_synonyms(a, b) else b, CHANGED

    def new_prefix(self) -> Swap:
        rng, stem = self._rng, self._rng.choice(self._common)
        if rng.random() < 0.7:
            prefix = rng.choice(["un", "non", "non-", "de", "dis", "anti", "anti-", "mis"])
            return CONTENT, stem, prefix + stem, CHANGED
        if rng.random() < 0.2:
            return "JJ", stem + "less", stem + rng.choice(["", "ful"]), CHANGED
        first, second = rng.sample(["", "", *OTHER[:24]], 2)
        return CONTENT, first + stem, second + stem, CHANGED

    def prefix_for_not(self) -> Swap:
        rng, stem = self._rng, self._rng.choice(self._common)
        if (choice := rng.random()) < 0.6:
            stem, negated = rng.choice(self._negated)
        elif choice < 0.88:
            negated = rng.choice(["un", "non", "non-"]) + stem
        else:
            lacking = stem + rng.choice(["less", "-free"])
            return "JJ", rng.choice(["without ", "with no "]) + stem, lacking, HARMLESS
        be = rng.choice(["is", "is", "are", "was", "were"])
        denied = be + rng.choice([" not", " not", "n't"])
        if (choice := rng.random()) < 0.25:
            other = rng.choice([f"{denied} {stem}", f"{be} {negated}"])
            return "VB[DPZ]", f"{denied} {negated}", other, CHANGED
        if choice < 0.45:
            return "VB[DPZ]", f"{denied} {negated}", f"{be} {stem}", HARMLESS._replace(score=4.4)
        return "VB[DPZ]", f"{denied} {stem}", f"{be} {negated}", HARMLESS


def _are_synonyms(a: str, b: str) -> bool:
    return bool(relations().get((a, b), 0) & Relation.SYNONYM)
