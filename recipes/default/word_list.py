"""The words that get a record of their own."""

import re
import string
from functools import cache

import wordfreq

WORDS = 46_000
# In the order of Generic in csrc/aligner/units.hpp. No token can be spelt like these.
GENERIC = ["<word>", "<code>", "<foreign>", "<symbol>", "<number>"]
CLITICS = ["n't", "'s", "'re", "'ve", "'ll", "'d", "'m", "o'clock"]
MARKS = [*string.punctuation, *"£€¥°–—…"]


@cache
def common_words() -> list[str]:
    """The commonest English words, most frequent first."""
    spelt_in_letters = re.compile(r"[a-zà-öø-ÿ]+")
    ranked = wordfreq.top_n_list("en", 2 * WORDS, wordlist="large")
    return [word for word in ranked if spelt_in_letters.fullmatch(word)][:WORDS]


def numerals() -> list[str]:
    round_numbers = [digit * 10**power for power in range(2, 10) for digit in range(1, 10)]
    whole = sorted({*range(101), *round_numbers, *range(1900, 2031)})
    endings = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
    ordinals = [f"{n}{endings.get(n, 'th')}" for n in range(1, 32)]
    decades = [f"{year}s" for year in range(1900, 2030, 10)]
    return [*map(str, whole), *ordinals, *decades, "2d", "3d", "mp3", "co2"]


def vocabulary() -> list[str]:
    return [*GENERIC, *MARKS, *CLITICS, *numerals(), *common_words()]
