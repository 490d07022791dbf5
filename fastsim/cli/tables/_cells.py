"""Turns Arrow columns into the cells of text formats, without a Python object for each row."""

from __future__ import annotations

import base64
import json
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fastsim.cli.tables._arrays import (
    TEXT,
    concatenate,
    from_strings,
    joined_bytes,
    literal,
    null_unless,
)
from fastsim.cli.tables._columns import NUMBER
from fastsim.cli.tables._options import FileError

_JSON_ESCAPES = {c: json.dumps(c)[1:-1] for c in ["\\", '"', *map(chr, range(32))]}
_DECIMAL_DIGITS = 38


def _plain(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


def _dumped(column: pa.Array) -> pa.Array:
    try:
        return from_strings([_json(value) for value in column.to_pylist()])
    except UnicodeDecodeError as error:
        raise FileError(f"the nested text {error.object[:40]!r} is not valid UTF-8") from None


def _json(value: Any) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, default=_plain, allow_nan=False)
    except ValueError:  # JSON has no NaN or infinity.
        finite = json.loads(json.dumps(value, default=_plain), parse_constant=lambda name: None)
        return json.dumps(finite, ensure_ascii=False)


def as_text(column: pa.Array) -> pa.Array:
    """Nulls stay null. Lists and structs become JSON, and bytes that are not text, base64."""
    if pa.types.is_nested(column.type):
        texts = _dumped(column)
    else:
        try:
            return column.cast(TEXT)
        except pa.ArrowException:
            texts = from_strings([_plain(value) for value in column.to_pylist()])
    return null_unless(column.is_valid(), texts)


def with_decimals(column: pa.Array, decimals: int) -> pa.Array:
    """As `f"{value:.4f}"` would write each float."""
    if column.type == pa.float32() and len(column) and 0 < decimals <= 8:
        values = np.frombuffer(column.buffers()[1], np.float32, len(column), 4 * column.offset)
        if np.fmin.reduce(values) >= 0 and np.fmax.reduce(values) < 9:
            return _single_digit_decimals(values, decimals, column.is_valid())
    try:
        return column.cast(pa.float64()).cast(pa.decimal128(_DECIMAL_DIGITS, decimals)).cast(TEXT)
    except pa.ArrowInvalid:  # An infinity has no decimal form.
        return as_text(column)


def _single_digit_decimals(values: NDArray[np.float32], decimals: int, valid: pa.Array) -> pa.Array:
    """Scores all have the same width, which makes this several times quicker than a cast."""
    rest = np.rint(np.nan_to_num(values).astype(np.float64) * 10**decimals).astype(np.uint32)
    digits = np.full((len(values), decimals + 2), ord("."), np.uint8)
    for place in (*range(decimals + 1, 1, -1), 0):
        higher = rest // 10
        digits[:, place], rest = rest - 10 * higher + ord("0"), higher
    offsets = np.arange(len(values) + 1, dtype=np.int64) * (decimals + 2)
    texts = pa.Array.from_buffers(
        TEXT, len(values), [None, pa.py_buffer(offsets), pa.py_buffer(digits)]
    )
    return texts if pc.all(valid).as_py() else null_unless(valid, texts)


def present(texts: pa.Array, characters: str) -> str:
    """Those of the ASCII `characters` that occur anywhere: far quicker than asking row by row."""
    data = joined_bytes(texts).to_pybytes()
    return "".join(character for character in characters if ord(character) in data)


def containing(texts: pa.Array, characters: str) -> pa.Array:
    escaped = "".join(rf"\x{ord(character):02x}" for character in characters)
    return pc.match_substring_regex(texts, f"[{escaped}]")


def csv_quoted(texts: pa.Array, delimiter: str) -> pa.Array:
    """Quotes only the cells that need it."""
    special = present(texts, f'{delimiter}"\r\n')
    if not special:
        return texts
    doubled = pc.replace_substring(texts, '"', '""') if '"' in special else texts
    return pc.if_else(containing(texts, special), concatenate('"', doubled, '"'), texts)


def defused(texts: pa.Array) -> pa.Array:
    """Puts an apostrophe before each cell that a spreadsheet would run as a formula."""
    risky = pc.and_not(
        pc.match_substring_regex(texts, r"^(?:[\t\r]|\s*[-=+@])"),
        pc.match_substring_regex(texts, f"^{NUMBER}$"),
    )
    return pc.if_else(risky, concatenate("'", texts), texts)


def as_json(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    kind = column.type
    if pa.types.is_nested(kind):
        return _dumped(column)
    texts = as_text(column)
    if pa.types.is_floating(kind):
        texts = pc.if_else(pc.is_finite(column.cast(pa.float64())), texts, literal("null"))
    elif not (pa.types.is_integer(kind) or pa.types.is_boolean(kind) or pa.types.is_decimal(kind)):
        for character in present(texts, "".join(_JSON_ESCAPES)):
            texts = pc.replace_substring(texts, character, _JSON_ESCAPES[character])
        texts = concatenate('"', texts, '"')
    return texts.fill_null(literal("null"))
