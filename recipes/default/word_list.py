"""The words that get a record of their own."""

import re

import wordfreq

WORDS = 46_000


def common_words() -> list[str]:
    """The commonest English words, most frequent first."""
    spelt_in_letters = re.compile(r"[a-zà-öø-ÿ]+")
    ranked = wordfreq.top_n_list("en", 2 * WORDS, wordlist="large")
    return [word for word in ranked if spelt_in_letters.fullmatch(word)][:WORDS]
