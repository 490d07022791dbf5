"""Builds the `languages` resource: how often each language uses common words, and its letters."""

import math
from collections import Counter

import numpy as np
import wordfreq

from fastsim._storage import Resource
from recipes.multilingual.key_table import key_table
from recipes.multilingual.spelling import LANGUAGES, UNSPACED, fold, is_spaced
from recipes.multilingual.words import frequencies

MOST_LANGUAGES, LETTER_VARIANT = 32, 255
VOTING_WORDS, VOTING_ENGLISH_WORDS = 1_500, 6_000
# No other language of ours writes as these do, so their letters tell enough.
OWN_SCRIPT = {"bn", "el", "he", "hi", *UNSPACED}
DECIMAL_COMMA = set("bg cs da de el es fi fr hu id it nb nl pl pt ro ru sv tr uk vi".split())
COMPOUNDS = {"da", "de", "fi", "hu", "nb", "nl", "sv"}
LONG_ENDINGS, NEGATION_LAST = {"fi", "hu", "tr"}, {"bn", "ja", "ko"}
# In the order of Identifier::Habit.
HABITS = (DECIMAL_COMMA, {"de"}, {"ar", "he"}, COMPOUNDS, LONG_ENDINGS, {"cs"}, NEGATION_LAST)


def _votes(frequency: float, floor: float) -> int:
    return min(15, max(0, round(1.2 * math.log(max(frequency, floor) / floor))))


def _letter_frequencies(language: str) -> Counter[str]:
    letters: Counter[str] = Counter()
    for spelling, frequency in list(frequencies(language).values())[:20_000]:
        for letter in set(spelling):
            if not letter.isascii():
                letters[letter] += frequency
    if language == "de":
        letters["ß"] = letters["ö"] / 2  # wordfreq spells it "ss"
    if language == "tr":
        letters["İ"] = letters["ö"]  # the tokeniser has no lower case for it
    if language == "zh":
        for code in range(0x3400, 0xA000):
            if (simplified := fold(chr(code))) != chr(code):
                letters[chr(code)] = letters[simplified]
    return letters


def build_identifier() -> Resource:
    by_words = [language for language in LANGUAGES if language not in OWN_SCRIPT]
    listed = {language: wordfreq.get_frequency_dict(language, "small") for language in by_words}
    voters = {
        word: None
        for language in by_words
        for word in list(listed[language])[
            : VOTING_ENGLISH_WORDS if language == "en" else VOTING_WORDS
        ]
        if is_spaced(word)
    }
    # The tokeniser cuts these off, and wordfreq doesn't.
    listed["en"] = listed["en"] | dict.fromkeys(("n't", "'re", "'ve", "'ll", "'m"), 1e-3)
    words = list(voters | dict.fromkeys(("n't", "'re", "'ve", "'ll", "'m")))
    letters = {language: _letter_frequencies(language) for language in LANGUAGES[1:]}
    alphabet = sorted({c for found in letters.values() for c, f in found.items() if f > 2e-6})

    votes = np.zeros((len(words) + len(alphabet), MOST_LANGUAGES), np.uint8)
    for column, language in enumerate(LANGUAGES):
        if language in listed:
            votes[: len(words), column] = [_votes(listed[language].get(w, 0), 2e-6) for w in words]
        if language in letters:
            # A Latin accent says little, since English has it in names and loans.
            votes[len(words) :, column] = [
                _votes(
                    letters[language][c], 2e-3 if c < "\u0250" else 1e-6 if c > "\u3000" else 1e-4
                )
                for c in alphabet
            ]
    variants = [0] * len(words) + [LETTER_VARIANT] * len(alphabet)
    keys, order = key_table(words + alphabet, variants, load=4)
    habits = np.zeros(MOST_LANGUAGES, np.uint8)
    for bit, languages in enumerate(HABITS):
        habits[[LANGUAGES.index(language) for language in languages]] |= 1 << bit
    low, high = np.hsplit(votes[order], 2)
    arrays = {"keys": keys, "votes": low | high << 4, "habits": habits}
    return Resource("languages", arrays, {"languages": LANGUAGES})
