"""Finds the words that hold their own "not", as Turkish "gelmedi" ("did not come") does."""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recipes.multilingual import english
from recipes.multilingual.alignment import Sentences
from recipes.multilingual.words import Word

NEGATIONS = ("not", "n't", "no", "never", "cannot", "nothing", "nobody", "none", "neither", "nor")
# From the languages' grammars, in folded spelling. A headword of a dictionary is exempt.
NEGATIVE_FORMS = {
    "bn": r".+[িেইয]নি",
    "cs": r"ne.{2,}",
    "fa": r"نمي.{2,}",
    "ja": r".*(ない|なかっ|ません).*",
    "ko": r".*(않|없|못하|못했|아니).*",
    "tr": r".{2,}(m[iuü]yor|m[ae](di|z|y[ae]c[ae]|miș|m[ae]li|y[ae]n|yin)).*",
}
PRIOR_SENTENCES = 1.5  # what a dictionary's word is worth


@cache
def of_records() -> NDArray[np.bool_]:
    return np.isin(english.words(), NEGATIONS)


def _has_negative_form(words: list[Word]) -> NDArray[np.bool_]:
    pattern = re.compile(NEGATIVE_FORMS.get(words[0].language, "(?!)"))
    frequency = {word.key: word.frequency for word in words}
    return np.array(
        [
            word.lemma != word.key
            and pattern.fullmatch(word.key) is not None
            and (word.language != "cs" or 3 * frequency.get(word.key[2:], 0) > word.frequency)
            for word in words
        ]
    )


def judge(
    words: list[Word],
    priors: sparse.csr_array,
    evidence: sparse.csr_array,
    own: Sentences,
    translated: Sentences,
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which words mean "not" and something else, and which never mean "not".

    The aligner gives "not" to many words that only stand near it, so each is checked against the
    share of its sentences whose English has a negation.
    """
    is_negation = of_records().astype(np.float32)
    is_negative = (
        np.bincount(translated.owners(), is_negation[translated.items], len(own.sizes)) > 0
    )
    negative = np.bincount(own.items, is_negative[own.owners()], len(words))
    seen = np.bincount(own.items, minlength=len(words))
    listed = np.minimum(3 * (priors @ is_negation), 1)
    share = (negative + PRIOR_SENTENCES * listed) / (seen + PRIOR_SENTENCES)

    as_not = evidence[:, [english.records()["not"]]].toarray()[:, 0]
    as_negation = evidence @ is_negation
    importance = 1e-3 / (1e-3 + english.frequencies())
    others = sparse.csr_array(evidence @ sparse.diags_array((1 - is_negation) * importance**0.25))
    other = others.max(1).toarray().ravel()
    is_learned = (share > 0.7) & (as_not > 0.15 * evidence.sum(1)) & (as_not > 0.7 * as_negation)
    is_regular = _has_negative_form(words) & (negative + 2 > 0.5 * seen)
    is_negated = is_learned & (other > 0.3 * as_not) | is_regular & (as_negation < 4 * other + 2)
    return is_negated & (other > 0), (share < 0.3) & ~is_regular & (other > 0)
