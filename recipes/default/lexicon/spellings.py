"""British spellings of rare words, which no list relates to the American ones."""

import re
from collections.abc import Collection, Mapping

# An American ending, and the British one.
ENDINGS = [
    (re.compile(r"(?<=\w{3}[iy])z(?=(e|ed|es|er|ers|ing|able|ation|ations)$)"), "s"),
    (re.compile(r"(?<=\w{4})em(?=(ia|ias|ic)$)"), "aem"),
    (re.compile(r"^hem(?=(at|o)\w{4})"), "haem"),
]


def british_lemmas(lemma_of: Mapping[str, int], common: Collection[str]) -> dict[str, int]:
    """Each British spelling that has no record, with the lemma of the American one."""
    respelt = ((rule.sub(new, word), word) for word in lemma_of for rule, new in ENDINGS)
    return {new: lemma_of[word] for new, word in respelt if new != word and new not in common}
