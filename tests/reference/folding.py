"""Twin of csrc/text/folding.cpp. Single characters are folded by the recipe of its tables."""

import html
import html.entities
import itertools
import re

from recipes.folding_tables import LOWERED, NUMERAL, PLAIN, RAISED, fold
from tests.reference import tokenizer

NAME = re.compile(r"(#[0-9]+|#[xX][0-9a-fA-F]+|[a-zA-Z0-9]+);")


def entity(name):
    """What `&name;` stands for, or None."""
    if name[0] != "#":
        return html.entities.html5.get(name + ";")
    code = int(name[2:], 16) if name[1] in "xX" else int(name[1:])
    if not 0 < code <= 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        return None
    return html.unescape(f"&#{code};") if 0x80 <= code < 0xA0 else chr(code)


def decode_entities(text):
    out, at = "", 0
    while at < len(text):
        piece, at = text[at], at + 1
        while piece == "&" and (match := NAME.match(text, at)) and entity(match[1]):
            piece, at = entity(match[1]), match.end()
        out += piece
    return out


def joiner_matters(joiner, previous):
    kind = tokenizer.character_class(previous)
    if "\u0600" <= previous < "\u18b0":
        return kind in "LE"
    return joiner == "\u200d" and previous >= "\u2190" and kind in "SE" and not previous.isspace()


def pieces(text):
    """The kind and the written form of each run of superscripts, and of each other character."""
    at = 0
    for is_raised, group in itertools.groupby(text, lambda c: fold(c)[0] == RAISED):
        folded = [fold(c) for c in group]
        at += len(folded)
        if not is_raised:
            yield from folded
            continue
        run, rest = "".join(written for _, written in folded), text[at : at + 2].ljust(2)
        if len(run) > 1 and run.isalpha():
            yield PLAIN, run
        elif rest[0] == "\u2044" or (rest[0] == "/" and fold(rest[1])[0] == LOWERED):
            yield RAISED, run
        else:
            yield RAISED, f"^({run})" if re.search(r".[-+].", run) else f"^{run}"


def normalize(text):
    out, last_kind = " ", PLAIN
    for kind, written in pieces(decode_entities(re.sub(r"\x1b\[[0-9;]*m", "", text))):
        if not written or (
            written in ("\u200c", "\u200d") and not joiner_matters(written, out[-1])
        ):
            continue
        if kind != last_kind or kind == NUMERAL:
            ends_exponent = last_kind == RAISED and tokenizer.character_class(written[0]) == "L"
            out += " " * bool(ends_exponent or re.fullmatch("[0-9]{2}", out[-1] + written[0]))
        out, last_kind = out + written, kind
    return tokenizer.normalize(out)
