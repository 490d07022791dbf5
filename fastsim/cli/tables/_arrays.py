"""Small conversions to and from Arrow.

`pa.array`, `pa.scalar` and `Array.to_numpy` import pandas wherever it is installed, which takes
longer than scoring a small file. These go through buffers instead.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

TEXT = pa.large_string()
NO_TEXT = pa.nulls(1, TEXT)[0]
LISTS = (pa.ListType, pa.LargeListType, pa.FixedSizeListType)


def from_numpy(values: NDArray[Any]) -> pa.Array:
    """Numbers or booleans; NaN becomes null."""
    if values.dtype == np.bool_:
        return pa.Array.from_buffers(pa.bool_(), len(values), [None, _bits(values)])
    valid = _bits(~np.isnan(values)) if values.dtype.kind == "f" else None
    buffers = [valid, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def _bits(flags: NDArray[np.bool_]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def to_integers(array: pa.Array) -> NDArray[np.int64]:
    """For integers or booleans without nulls."""
    array = array.cast(pa.int64())
    if not len(array):
        return np.empty(0, np.int64)
    return np.frombuffer(array.buffers()[1], np.int64, len(array), 8 * array.offset)


def true_positions(flags: pa.Array) -> NDArray[np.int64]:
    return to_integers(pc.indices_nonzero(flags))


def unchunked(column: pa.ChunkedArray) -> pa.Array:
    """Without a copy, where there is only one chunk."""
    if column.num_chunks > 1:
        return pa.concat_arrays(column.chunks)
    return column.chunk(0) if column.num_chunks else pa.nulls(0, column.type)


def from_offsets(data: bytes, offsets: NDArray[np.int64]) -> pa.Array:
    """The pieces between the offsets, as text that is not checked."""
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(TEXT, len(offsets) - 1, buffers)


def from_bytes(values: Sequence[bytes]) -> pa.Array:
    return from_offsets(b"".join(values), np.cumsum([0, *map(len, values)], dtype=np.int64))


def from_strings(values: Sequence[str]) -> pa.Array:
    return from_bytes([value.encode() for value in values])


def invalid_texts(texts: pa.Array) -> dict[int, bytes]:
    """The values that are not UTF-8, by position."""
    raw = texts.cast(pa.large_binary())
    try:
        raw.cast(TEXT)
    except pa.ArrowInvalid:
        values = enumerate(raw.to_pylist())
        return {at: v for at, v in values if v and v.decode(errors="replace").encode() != v}
    return {}


def from_optional(values: Sequence[str | None]) -> pa.Array:
    is_present = from_numpy(np.array([value is not None for value in values], bool))
    return null_unless(is_present, from_strings([value or "" for value in values]))


def literal(value: str) -> pa.Scalar:
    return from_strings([value])[0]


def null_unless(flags: pa.Array, values: pa.Array) -> pa.Array:
    return pc.if_else(flags, values, pa.nulls(1, values.type)[0])


def concatenate(*parts: pa.Array | str, between: str = "") -> pa.Array:
    """Join the parts of each row. A `str` is the same for every row."""
    values = (literal(part) if isinstance(part, str) else part for part in parts)
    return pc.binary_join_element_wise(*values, literal(between))


def joined_bytes(texts: pa.Array) -> pa.Buffer:
    """The bytes of all values of a large-string array, end to end, without a copy."""
    if not len(texts):
        return pa.py_buffer(b"")
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * texts.offset)
    return data[int(bounds[0]) : int(bounds[-1])]


def replace_at(texts: pa.Array, replacements: Mapping[int, str | bytes]) -> pa.Array:
    if not replacements:
        return texts
    picks = np.arange(len(texts))
    picks[list(replacements)] = len(texts) + np.arange(len(replacements))
    values = [
        value.encode() if isinstance(value, str) else value for value in replacements.values()
    ]
    extended = pa.concat_arrays([texts, from_bytes(values)])
    return extended.take(from_numpy(picks))


def with_leaves(kind: pa.DataType, change: Callable[[pa.DataType], pa.DataType]) -> pa.DataType:
    """The type, with `change` applied to each of the plain types in it."""

    def changed(field: pa.Field) -> pa.Field:
        return field.with_type(with_leaves(field.type, change))

    if pa.types.is_struct(kind):
        return pa.struct(map(changed, kind))
    if pa.types.is_map(kind):
        return pa.map_(changed(kind.key_field), changed(kind.item_field), kind.keys_sorted)
    if pa.types.is_large_list(kind):
        return pa.large_list(changed(kind.value_field))
    if isinstance(kind, LISTS):
        return pa.list_(changed(kind.value_field), getattr(kind, "list_size", -1))
    if pa.types.is_dictionary(kind):
        return pa.dictionary(kind.index_type, with_leaves(kind.value_type, change), kind.ordered)
    return change(kind)


def leaves(column: pa.Array) -> list[pa.Array]:
    """The plain values in a column, however deep they lie."""
    if pa.types.is_struct(column.type):
        return [leaf for child in column.flatten() for leaf in leaves(child)]
    if pa.types.is_map(column.type):
        column = column.view(pa.list_(column.type.field(0)))
    return leaves(column.flatten()) if isinstance(column.type, LISTS) else [column]


def is_text_list(kind: pa.DataType) -> bool:
    return isinstance(kind, LISTS) and is_text(kind.value_type)


def is_text(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return is_text(kind.value_type)
    return kind in (pa.string(), TEXT, pa.string_view(), pa.null())
