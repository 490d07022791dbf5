"""Writes csrc/text/folding_tables.inc: what tokeniser 2 puts in place of a character or entity."""

import html
import html.entities
import textwrap
import unicodedata

from recipes.paths import ROOT
from recipes.unicode_tables import UNICODE_VERSION, table

# Kind in csrc/text/folding.cpp.
PLAIN, RAISED, LOWERED, NUMERAL = range(4)


def between(first: int, last: int) -> str:
    return "".join(map(chr, range(first, last + 1)))


INVISIBLE = (
    "\u00ad\u034f\u061c\u0640\u200b\u200e\u200f\u2060\ufeff"
    + between(0x180B, 0x180F)
    + between(0x202A, 0x202E)
    + between(0x2066, 0x206F)
    + between(0xFE00, 0xFE0F)
    + between(0xE0100, 0xE01EF)
)
# Marks that Unicode keeps apart and a reader doesn't.
SPELLINGS = {
    "": INVISIBLE,
    " ": between(0x2061, 0x2064) + "\u3164",
    "-": "\u2010\u2012\u2013\u2043\u2212",
    " - ": "\u2014\u2015\u2e3a\u2e3b",
    "'": "\u00b4\u02b9\u02bc\u2032\u2035\u2039\u203a\u275b\u275c",
    '"': "\u00ab\u00bb\u02ba\u2033\u2036\u275d\u275e\u2e42\u301d\u301e\u301f"
    + between(0x300C, 0x300F),
    "/": "\u2044\u2215",
    "%": "\u066a",
    ".": "\u066b",
    ",": "\u066c",
}
MARKS = {c: spelling for spelling, characters in SPELLINGS.items() for c in characters}
# Ordinal signs, which also stand for degrees; half a fraction; a subscript's operators; and
# Hangul letters, which would join into syllables.
KEPT = {*"\u00aa\u00ba\u215f", *between(0x208A, 0x208E), *between(0x3131, 0x318E)}
LATIN_RANGES = between(0xC0, 0x24F) + between(0x1E00, 0x1EFF)
# Letters whose stroke or ligature has no decomposition.
LATIN_LETTERS = dict(
    zip("ßæœøłđðħıŧþ", ["ss", "ae", "oe", "o", "l", "d", "d", "h", "i", "t", "th"], strict=True)
)


def fold(c: str) -> tuple[int, str]:
    """The kind of a character, and what is written for it."""
    if c in MARKS:
        return PLAIN, MARKS[c]
    if c.isdecimal():
        return PLAIN, str(int(c))
    fields = unicodedata.decomposition(c).split()
    if not fields or c in KEPT:
        return PLAIN, c
    tag = fields.pop(0) if fields[0].startswith("<") else ""
    parts = [fold(chr(int(field, 16))) for field in fields]
    text = "".join("^" * (kind == RAISED) + part for kind, part in parts)
    if tag in ("<super>", "<sub>"):  # several letters are a sign, such as the trade mark
        is_simple = len(text) == 1 and text.isascii()
        return (RAISED if tag == "<super>" else LOWERED, text) if is_simple else (PLAIN, c)
    if text[0:1] == " " and unicodedata.combining(text[-1]):  # an accent on its own
        return PLAIN, c
    has_outer_digit = text[:1].isdecimal() or text[-1:].isdecimal()
    return NUMERAL if has_outer_digit else PLAIN, text


def without_accents(c: str) -> str:
    """One or two ASCII letters, or none where the character is no such letter."""
    base = unicodedata.normalize("NFD", c.lower())[0]
    return base if base.isascii() else LATIN_LETTERS.get(base, "")


def main() -> None:
    if unicodedata.unidata_version != UNICODE_VERSION:
        raise SystemExit(f"needs Unicode {UNICODE_VERSION}, which Python 3.11 has")
    foldings, codes = [], []
    for c in map(chr, range(0x80, 0x110000)):
        kind, text = fold(c)
        if unicodedata.normalize("NFD", text) != unicodedata.normalize("NFD", c):
            foldings.append((ord(c), len(codes), len(text), kind))
            codes += map(ord, text)
    named = {name[:-1]: text for name, text in html.entities.html5.items() if name[-1] == ";"}
    entities = [(f'"{name}"', *map(ord, (named[name] + "\0")[:2])) for name in sorted(named)]
    windows = [ord(html.unescape(f"&#{code};")) for code in range(0x80, 0xA0)]
    letters = [(f'"{without_accents(c)}"',) for c in LATIN_RANGES]

    def numbers(name: str, values: list[int]) -> str:
        cells = textwrap.fill(" ".join(f"{value}," for value in values), 100)
        return f"constexpr char32_t {name}[] = {{\n{cells}\n}};\n"

    (ROOT / "csrc" / "text" / "folding_tables.inc").write_text(
        f"// Unicode {UNICODE_VERSION} and HTML 5. Made by `python -m recipes.folding_tables`.\n"
        + table("kFoldings", "Folding", foldings)
        + numbers("kFoldedCodes", codes)
        + table("kEntities", "Entity", entities)
        + numbers("kWindows1252", windows)
        + table("kLatinLetters", "LatinLetter", letters)
    )


if __name__ == "__main__":
    main()
