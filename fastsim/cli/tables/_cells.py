"""Turns Arrow columns into the cells of text formats, without a Python object for each row."""

from __future__ import annotations

import base64
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from fastsim.cli.tables._arrays import (
    TEXT,
    concatenate,
    from_optional,
    from_strings,
    joined_bytes,
    literal,
    null_unless,
    with_leaves,
)
from fastsim.cli.tables._columns import NUMBER
from fastsim.cli.tables._json_values import AS_WRITTEN, unquoted
from fastsim.cli.tables._options import FileError

_JSON_ESCAPES = {c: json.dumps(c)[1:-1] for c in ["\\", '"', *map(chr, range(32))]}
_DECIMAL_DIGITS = 38
_AMOUNT = r"[-+][$€£]?\d[\d.,]*(?: ?[%€])?"
_NO_TIME = "<value out of range: "
_INFINITE_TIME = _NO_TIME + "(-?)(?:2147483647|9223372036854775807)>"


@contextmanager
def carrying(name: str, problem: str = "can't be written in this format") -> Iterator[None]:
    """Names the column in the error of a conversion."""
    try:
        yield
    except (pa.ArrowException, ValueError, OverflowError) as error:
        if isinstance(error, FileError):
            raise
        raise FileError(f"the column {name!r} {problem} ({error})") from None


def _plain(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)


def _dumped(column: pa.Array) -> pa.Array:
    """Arrow writes the times, since Python's have neither their range nor their nanoseconds."""
    kind = with_leaves(column.type, lambda leaf: TEXT if pa.types.is_temporal(leaf) else leaf)
    if kind == column.type:
        return from_strings(list(map(_json, column.to_pylist())))
    return _with_times(column, lambda times: _dumped(times.cast(kind)))


def _with_times(column: pa.Array, convert: Callable[[pa.Array], pa.Array]) -> pa.Array:
    """DuckDB stores an infinite time as the greatest integer. With a zone, Arrow wraps it round."""
    in_utc = with_leaves(
        column.type, lambda leaf: pa.timestamp(leaf.unit) if pa.types.is_timestamp(leaf) else leaf
    )
    texts = convert(column)
    plain = texts if in_utc == column.type else convert(column.cast(in_utc))
    if not present(plain, "<"):
        return texts
    spelt = pc.replace_substring_regex(plain, _INFINITE_TIME, r"\1infinity")
    if pc.any(pc.match_substring(spelt, _NO_TIME)).as_py():
        raise ValueError("a date is out of range")
    return pc.if_else(pc.match_substring(plain, _NO_TIME), spelt, texts)


def _json(value: Any) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, default=_plain, allow_nan=False)
    except ValueError:
        finite = json.loads(json.dumps(value, default=_plain), parse_constant=_null_for_nan)
        return json.dumps(finite, ensure_ascii=False)


def _null_for_nan(constant: str) -> None:
    if constant != "NaN":
        raise ValueError("JSON has no infinity")


def as_text(column: pa.Array) -> pa.Array:
    """Nulls stay null. Lists and structs become JSON, and bytes that are not text, base64."""
    if column.type == AS_WRITTEN:
        return unquoted(column)
    if pa.types.is_nested(column.type):
        return null_unless(column.is_valid(), _dumped(column))
    if pa.types.is_temporal(column.type):
        return _with_times(column, lambda times: times.cast(TEXT))
    if not isinstance(column.type, (pa.BaseExtensionType, pa.FixedSizeBinaryType)):
        with suppress(pa.ArrowException):
            return column.cast(TEXT)
    return from_optional([None if value is None else _plain(value) for value in column.to_pylist()])


def with_decimals(column: pa.Array, decimals: int) -> pa.Array:
    """As `f"{value:.4f}"` would write each float."""
    try:
        return column.cast(pa.float64()).cast(pa.decimal128(_DECIMAL_DIGITS, decimals)).cast(TEXT)
    except pa.ArrowInvalid:  # An infinity has no decimal form.
        return as_text(column)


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


def formulas(texts: pa.Array) -> pa.Array:
    """Which cells a spreadsheet would run. It takes the quotes off a cell of TSV too."""
    risky = pc.match_substring_regex(texts, r'^(?:[\t\r]|[\s"]*[-=+@＝＋－＠](?s:.))')
    if not pc.any(risky).as_py():
        return risky
    return pc.and_not(risky, pc.match_substring_regex(texts, rf"^\s*(?:{NUMBER}|{_AMOUNT})\s*$"))


def on_one_line(values: pa.Array) -> pa.Array:
    """For JSON, where a line break is only ever space."""
    is_broken = present(values, "\r\n")
    return pc.replace_substring_regex(values, r"[\r\n]\s*", " ") if is_broken else values


def as_json(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    kind = column.type
    if kind == AS_WRITTEN:
        return on_one_line(column.flatten()[0]).fill_null(literal("null"))
    if pa.types.is_nested(kind):
        return _dumped(column)
    texts = as_text(column)
    if pa.types.is_floating(kind):
        if pc.any(pc.is_inf(column.cast(pa.float64()))).as_py():
            raise ValueError("JSON has no infinity")
        texts = pc.if_else(pc.is_finite(column.cast(pa.float64())), texts, literal("null"))
    elif not (pa.types.is_integer(kind) or pa.types.is_boolean(kind) or pa.types.is_decimal(kind)):
        for character in present(texts, "".join(_JSON_ESCAPES)):
            texts = pc.replace_substring(texts, character, _JSON_ESCAPES[character])
        texts = concatenate('"', texts, '"')
    return texts.fill_null(literal("null"))
