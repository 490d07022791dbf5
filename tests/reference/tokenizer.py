"""Twin of csrc/text: the normaliser and the tokeniser."""

import re
import unicodedata

QUOTES = str.maketrans("‘’‚‛“”„‟\u200b\ufeff", "''''\"\"\"\"  ")
HAN = [(0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323AF)]
# Matched against a string of character classes, one for each character of the text.
TOKEN = re.compile(r"[LD](?:[LDE]|(?<=D)\.(?=D)|(?<=L)'(?=L))*|[^ ]E*")
CLITIC = re.compile(r"(?<=.)(?:n't|'s|'re|'ve|'ll|'d|'m)$", re.IGNORECASE | re.ASCII)


def normalize(text):
    return " ".join(unicodedata.normalize("NFC", text).translate(QUOTES).split())


def lower(text):
    """Lower-case each character whose UTF-8 length stays the same."""
    return "".join(
        c.lower() if len(c.lower()) == 1 and len(c.lower().encode()) == len(c.encode()) else c
        for c in text
    )


def character_class(c):
    if c in " '":
        return c
    if c in ".,":
        return "."
    category = unicodedata.category(c)
    if category[0] == "M" or category == "Cf" or 0x1F3FB <= ord(c) <= 0x1F3FF:
        return "E"
    if any(first <= ord(c) <= last for first, last in HAN):
        return "H"
    return {"L": "L", "N": "D"}.get(category[0], "S")


def spans(normal):
    """The (start, end) of each token of an already normalised text."""
    found = []
    for match in TOKEN.finditer("".join(map(character_class, normal))):
        start, end = match.span()
        clitic = CLITIC.search(normal[start:end])
        if clitic:
            found.append((start, start + clitic.start()))
            start += clitic.start()
        found.append((start, end))
    return found


def tokenize(text):
    normal = normalize(text)
    return [normal[start:end] for start, end in spans(normal)]
