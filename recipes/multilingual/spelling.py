"""The languages, and the one spelling under which each word is listed."""

import gzip
import unicodedata
from functools import cache
from importlib.resources import files

import msgpack
import numpy as np
import regex
from numpy.typing import NDArray

LANGUAGES = (
    "en ar bg bn cs da de el es fa fi fr he hi hu id it ja ko nb nl pl pt ro ru sv th tr uk vi zh"
).split()
# Their words are cut out of a run of letters. Korean has spaces, but not before its particles.
UNSPACED = {"ja", "ko", "th", "zh"}

_UNSPACED_LETTER = r"\u0E01-\u0E4E\u3005\u3041-\u30FA\u30FC-\u30FF\u3400-\u9FFF\uAC00-\uD7A3"
is_unspaced = regex.compile(f"[{_UNSPACED_LETTER}]+").fullmatch
is_spaced = regex.compile(
    rf"(?![^{_UNSPACED_LETTER}]*[{_UNSPACED_LETTER}])\p{{L}}[\p{{L}}\p{{M}}']*"
).fullmatch


@cache
def _replacements() -> dict[int, str]:
    """Letters that people write in more than one way, and marks that they often leave out."""
    simplified = files("wordfreq").joinpath("data/_chinese_mapping.msgpack.gz").read_bytes()
    table = msgpack.loads(gzip.decompress(simplified), strict_map_key=False)
    table = {code: new for code, new in table.items() if max(code, ord(new)) < 0x10000}
    table |= str.maketrans(dict(zip("İıςёşţأإآٱىیکۀँ", "iiσеșțااااييكهं", strict=True)))
    table |= {ord("ß"): "ss", ord("œ"): "oe", ord("\u0e33"): "\u0e4d\u0e32"}
    for code in range(0x3AC, 0x3CF):  # the Greek accent moves as a word is inflected
        table.setdefault(code, unicodedata.normalize("NFD", chr(code))[0])
    vowel_points = [c for c in range(0x591, 0x671) if unicodedata.category(chr(c)) == "Mn"]
    stress, dot, tatweel, nukta, joiners = 0x301, 0x307, 0x640, 0x93C, [0x200C, 0x200D]
    table |= dict.fromkeys([*vowel_points, stress, dot, tatweel, nukta, *joiners], "")
    return {code: new.translate(table) for code, new in table.items() if new != chr(code)}


def fold(word: str) -> str:
    return unicodedata.normalize("NFC", word).lower().translate(_replacements())


def folding_array() -> NDArray[np.uint16]:
    """For each character of the basic plane, the two that stand for it; 0 is none."""
    array = np.zeros((0x10000, 2), np.uint16)
    array[:, 0] = np.arange(0x10000)
    for code, new in _replacements().items():
        array[code] = [ord(letter) for letter in new.ljust(2, "\0")]
    return array
