"""What a column holds, and the one spelling that its cells are compared in."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fastsim._engine.texts import as_batch
from fastsim._linking.arrays import Floats
from fastsim._linking.tables import TEXT
from fastsim._native import _core

#: Where two columns disagree on their kind, the earlier one holds.
KINDS = ("date", "phone", "address", "code", "text", "name", "number")
#: What an initial or an abbreviation is worth: "J." for John, "Rd" for Road.
SHORT_CREDITS = {"name": 0.7, "address": 0.9, "text": 0.5}

_SAMPLE = 2000
_PHONE = r"^\+?[\s(]*(\d[\s()./-]*){7,15}((x|ext)\.? ?\d+)?$"
_COMPACT_DATE = r"^((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)$"
_PHONE_NAMES = {"phone", "telephone", "tel", "mobile", "cell", "fax"}
_ADDRESS_NAMES = {"address", "addr", "street"}
ID_NAMES = {"id", "idx", "index", "key", "row", "uid", "uuid", "guid", "unnamed"}
_CODE_NAMES = ID_NAMES | {"code", "zip", "postcode", "zipcode", "sku", "isbn", "ean", "upc", "ssn"}


class Cells(NamedTuple):
    """`words` are parted by spaces, and the parts of one such as kx-100 by a hyphen.

    `values` are a number's amount, or a date as yyyymmdd; otherwise NaN.
    """

    words: pa.Array
    values: Floats


def name_words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def sample_of(cells: pa.Array, size: int = _SAMPLE) -> pa.Array:
    """Some cells that are not blank, from all over the column."""
    filled = cells.filter(pc.not_equal(cells, ""))
    return filled.take(np.arange(0, len(filled), 1 + len(filled) // size))


def kind_of(name: str, cells: pa.Array) -> str:
    cells, hints = sample_of(cells), set(name_words(name))
    if not len(cells):
        return "number"  # which gives way to any other kind

    def share(pattern: str) -> float:
        return float(pc.mean(pc.match_substring_regex(cells, pattern)).as_py())

    amounts, _, months, _, _ = _read_values(cells).T
    numbers = np.isfinite(amounts).mean()
    if np.isfinite(months).mean() > 0.6 and not hints & _CODE_NAMES:
        return "date"
    is_grouped = numbers < 0.5 and share(r"\d[\s()./-]+\d") > 0.5 and not hints & _CODE_NAMES
    if share(_PHONE) > 0.7 and (hints & _PHONE_NAMES or is_grouped):
        return "phone"
    has_one_width = share(r"^\d{5,}$") > 0.9 and pc.stddev(pc.utf8_length(cells)).as_py() < 0.25
    if numbers > 0.7 and not (has_one_width or hints & _CODE_NAMES or share(r"^0\d") > 0.05):
        return "number"
    if share(r"^[^\s@]+( [^\s@]{1,4})?$") > 0.8 and share(r"\d") > 0.7 and share(r"\pL{7}") < 0.3:
        return "code"
    is_short = share(r"^(\S+\s+){9}") < 0.2
    if is_short and share("@") < 0.5 and (hints & _ADDRESS_NAMES or share(r"^\d+\w? \pL") > 0.6):
        return "address"
    is_names = share(r"^(\S+\s+){4}") < 0.2 or share(r"^([^,;\d]{3,30}[,;] ?)+[^,;\d]+$") > 0.5
    return "name" if is_names and share(r"\d") < 0.2 else "text"


def read_cells(cells: pa.Array, kind: str) -> Cells:
    """A cell that is not of its column's kind is read as text."""
    words, values = _plain_words(cells), np.full(len(cells), np.nan)
    if kind == "code":
        words = _replace(_replace(words, r"^(\d+)\.0$", r"\1"), r"[ .-]", "")
        words = _replace(words, r"^0+(\d)", r"\1")  # a spreadsheet drops them
    elif kind == "phone":
        # The last nine digits leave out country and trunk codes; seven are the local number.
        digits = _replace(_replace(cells, r"(?i)(x|ext)\.? ?\d+$|^(\d+)\.0$", r"\2"), r"\D", "")
        spelt = _replace(digits, r"^(?:\d*(\d\d)|\d?)(\d{7})$", r"\1 \2")
        words = pc.if_else(pc.greater_equal(pc.utf8_length(digits), 7), spelt, words)
    elif kind in ("number", "date"):
        values = _read_values(cells)[:, 0] if kind == "number" else _dates(cells)
        spelt = [f"{v:.12g}" for v in (abs(values) if kind == "number" else _either_way(values))]
        words = pc.if_else(np.isfinite(values), pa.array(spelt, TEXT), words)
    return Cells(pc.utf8_trim_whitespace(words), values)


def _replace(cells: pa.Array, pattern: str, replacement: str) -> pa.Array:
    return pc.replace_substring_regex(cells, pattern, replacement)


def _plain_words(cells: pa.Array) -> pa.Array:
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        cells = pc.utf8_lower(pc.utf8_normalize(cells, "NFKD"))
        cells = pc.utf8_normalize(_replace(cells, r"[\x{300}-\x{36f}]", ""), "NFC")
        for letter, plain in zip("ßæœøłđı’", "ss ae oe o l d i '".split(), strict=True):
            cells = pc.replace_substring(cells, letter, plain)
        cells = _replace(cells, r"(\p{Han})", r" \1 ")
    cells = _replace(pc.ascii_lower(cells), r"&#?\w+;|'", "")
    cells = _replace(cells, r"(\d),(\d{3})\b", r"\1\2")
    # A decimal point is kept, as \x01, through the steps that drop other marks. 7.0 is 7.
    cells = _replace(
        _replace(cells, r"(\d)\.0+\b|\x01", r"\1"), r"(\d)\.(\d*[1-9])0*", "\\1\x01\\2"
    )
    cells = _replace(_replace(cells, r"[^\pL\pN\pM\s\x01]+", "-"), r"-*(\s[\s-]*|^|$)", " ")
    return pc.replace_substring(_replace(cells, " -", " "), "\x01", ".")


def _read_values(cells: pa.Array) -> Floats:
    """With a decimal comma, if more of the column can be read that way."""
    batch = as_batch(_replace(cells, _COMPACT_DATE, r"\1-\2-\3") if _is_compact(cells) else cells)
    readings = [_core.read_cells(batch, comma, 1) for comma in (False, True)]
    return max(readings, key=lambda values: np.isfinite(values[:, 0]).sum())


def _is_compact(cells: pa.Array) -> bool:
    return (pc.mean(pc.match_substring_regex(sample_of(cells), _COMPACT_DATE)).as_py() or 0) > 0.8


def _dates(cells: pa.Array) -> Floats:
    amounts, year, month, day, is_ambiguous = _read_values(cells).T
    # A spreadsheet's count of days. Smaller numbers are more likely to be years.
    is_serial = (amounts > 3000) & (amounts < 100_000)
    dates = np.datetime64("1899-12-30") + amounts[is_serial].astype("timedelta64[D]")
    for part, take in ((year, pc.year), (month, pc.month), (day, pc.day)):
        part[is_serial] = take(pa.array(dates))
    # Other cells of the column, such as 25/12/1980, tell which comes first.
    day_first, month_first = (
        pc.sum(pc.match_substring_regex(cells, pattern), min_count=0).as_py()
        for pattern in (r"^(1[3-9]|[23]\d)[./-]\d\d?[./-]", r"^\d\d?[./-](1[3-9]|[23]\d)[./-]")
    )
    if day_first > month_first:
        month, day = np.where(is_ambiguous > 0, [day, month], [month, day])
    return np.asarray(np.nan_to_num(year) * 10000 + month * 100 + np.nan_to_num(day))


def _either_way(dates: Floats) -> Floats:
    """One word for a date, whatever its century, and whichever of day and month came first."""
    year, month, day = dates // 10000 % 100, dates // 100 % 100, dates % 100
    return np.asarray(1e6 + year * 10000 + np.minimum(month, day) * 100 + np.maximum(month, day))
