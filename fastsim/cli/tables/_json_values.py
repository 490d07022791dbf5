"""JSON values as Arrow columns: typed, or as the text that their file has."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Container, Iterator, Sequence
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from fastsim.cli.tables import _arrays
from fastsim.cli.tables._arrays import TEXT

#: Values as they were written. A type would round 1.10, and give each object the others' keys.
AS_WRITTEN = pa.struct([("$json", TEXT)])
# Matches wherever a number may have more digits, or a greater exponent, than a float holds.
_LONG_NUMBER = r"[1-9](?:\.?\d){17}|[:,\[]\s*-?\d{16}|\d[eE][-+]?\d{3}"
_EXACT_TYPES = (TEXT, pa.int64(), pa.bool_())
_FLOAT_DIGITS = 17
_MAX_DEPTH = 20
_MAX_FIELDS = 100
_TOKEN = re.compile(r"[^\s:,]")
_decode = json.JSONDecoder().raw_decode


def exact_columns(
    columns: dict[str, pa.Array], lines: pa.Array, misfits: Container[str], *, typed: bool
) -> list[pa.Array]:
    """`columns` were parsed from `lines`. Those that changed on the way are read again."""
    inexact = [name for name, column in columns.items() if column.type not in _EXACT_TYPES]
    if typed and inexact and not pc.any(pc.match_substring_regex(lines, _LONG_NUMBER)).as_py():
        inexact = []
    rows: list[dict[str, str | None]] = []
    for name, column in columns.items():
        if name in inexact or name in misfits:
            texts = None if name in misfits else _written_numbers(name, column, lines)
            if texts is None:
                rows = rows or [dict(_written_members(line or "{}")) for line in lines.to_pylist()]
                texts = _arrays.from_optional([row.get(name) for row in rows])
            columns[name] = (
                unquoted(as_written(texts)) if column.type == TEXT else as_written(texts)
            )
    return list(columns.values())


def _written_numbers(key: str, parsed: pa.Array, lines: pa.Array) -> pa.Array | None:
    """The quick way, for floats: what follows the key, if that is the value that was parsed."""
    if parsed.type != pa.float64() or not re.fullmatch(r"[\w -]+", key):
        return None
    (texts,) = pc.extract_regex(lines, rf'"{key}": ?(?P<number>-?\d[-+.\deE]*)').flatten()
    try:
        return texts if texts.cast(pa.float64()).equals(parsed) else None
    except pa.ArrowInvalid:
        return None


def _written_members(line: str) -> Iterator[tuple[str, str | None]]:
    """The keys of a valid object, each with the text of its value."""
    end = 1
    while (start := _TOKEN.search(line, end)) and start[0] != "}":
        key, end = _decode(line, start.start())
        start = _TOKEN.search(line, end) or start
        value, end = _decode(line, start.start())
        yield key, None if value is None else line[start.start() : end]


def as_written(texts: pa.Array) -> pa.Array:
    return pa.StructArray.from_arrays([texts], fields=list(AS_WRITTEN), mask=texts.is_null())


def unquoted(column: pa.Array) -> pa.Array:
    """The text of each value of an `AS_WRITTEN` column; a string loses its quotes."""
    (texts,) = column.flatten()
    strings = _arrays.true_positions(pc.starts_with(texts, '"')).tolist()
    return _arrays.replace_at(texts, {at: json.loads(texts[at].as_py()) for at in strings})


def with_type(column: pa.Array, earlier: pa.DataType | None = None) -> pa.Array:
    """An `AS_WRITTEN` column in the `earlier` type, else another that holds it, else as text."""
    texts = column.flatten()[0].fill_null(_arrays.literal("null"))
    values = json.loads(f"[{','.join(texts.to_pylist())}]", parse_float=_float_if_exact)
    fits_earlier = earlier and (
        _arrays.is_text(earlier) or all(fits(value, earlier) for value in values)
    )
    if not _arrays.is_text(kind := earlier if fits_earlier else type_of(values)):
        lines = _arrays.concatenate('{"value": ', texts, "}")
        if (table := parse_at_once(lines, pa.schema({"value": kind}))) is not None:
            return _arrays.unchunked(table.column(0))
    return unquoted(column)


def _float_if_exact(text: str) -> float | Decimal:
    """A `Decimal` fits no type, so its column stays text."""
    value, mantissa = float(text), text.lower().partition("e")[0]
    digits = mantissa.replace(".", "").strip("-0")
    is_in_range = 0 < abs(value) < math.inf or not digits
    return value if is_in_range and len(digits) <= _FLOAT_DIGITS else Decimal(mantissa)


def parse_at_once(lines: pa.Array, schema: pa.Schema) -> pa.Table | None:
    """None unless each line is exactly one object that fits the schema."""
    enclosed = pc.and_(pc.starts_with(lines, "{"), pc.ends_with(lines, "}"))
    if not pc.all(enclosed).as_py():
        return None
    data = _arrays.joined_bytes(_arrays.concatenate(lines, "\n"))
    try:
        table = pyarrow.json.read_json(
            pa.BufferReader(data),
            pyarrow.json.ReadOptions(use_threads=False, block_size=data.size + 1),
            pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error"),
        )
        table.validate(full=True)
    except pa.ArrowException:
        return None
    return table if len(table) == len(lines) else None


def type_of(values: Sequence[Any], depth: int = 0) -> pa.DataType:
    """Unlike PyArrow's own guess, this leaves dates as text. Mixed values are kept as JSON text."""
    present = [value for value in values if value is not None]
    kinds = set(map(type, present))
    kind = TEXT
    if kinds == {bool}:
        kind = pa.bool_()
    elif kinds and kinds <= {int, float}:
        kind = pa.float64() if float in kinds else pa.int64()
    elif kinds == {list} and depth < _MAX_DEPTH:
        kind = pa.list_(type_of([item for value in present for item in value], depth + 1))
    elif kinds == {dict} and depth < _MAX_DEPTH and any(present):
        keys = dict.fromkeys(key for value in present for key in value)
        if len(keys) <= _MAX_FIELDS:
            kind = pa.struct({k: type_of([v.get(k) for v in present], depth + 1) for k in keys})
    return kind if all(fits(value, kind) for value in present) else TEXT


def fits(value: Any, kind: pa.DataType) -> bool:
    if value is None:
        return True
    if isinstance(value, str):
        return bool(kind == TEXT)
    if isinstance(value, bool):
        return bool(kind == pa.bool_())
    if isinstance(value, int):
        return bool(abs(value) < {pa.int64(): 1 << 63, pa.float64(): 1 << 53}.get(kind, 0))
    if isinstance(value, float):
        return bool(kind == pa.float64())
    if isinstance(value, list):
        return pa.types.is_list(kind) and all(fits(item, kind.value_type) for item in value)
    return pa.types.is_struct(kind) and all(
        kind.get_field_index(key) >= 0 and fits(item, kind.field(key).type)
        for key, item in value.items()
    )
