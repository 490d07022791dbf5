"""Follows a path such as `messages.0.content` into nested values."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fastsim.cli.tables import _arrays

_INDEX = re.compile(r"-?[0-9]{1,9}")


def parse_json(text: str) -> Any:
    """Raises a ValueError that says what is wrong, in words for the user."""
    try:
        value = json.loads(text)
        if "\\ud" in text.lower():
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON: {error.msg} at character {error.pos + 1}") from None
    except UnicodeEncodeError:
        raise ValueError("a lone surrogate, which is not a character") from None
    except (ValueError, RecursionError):
        raise ValueError("JSON that is too deep, or has too long a number") from None
    return value


def json_as_text(value: Any) -> str | None:
    """Python writes NaN for a missing text."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def text_paths(name: str, kind: pa.DataType) -> Iterator[str]:
    """The paths to text inside a column, for messages."""
    if pa.types.is_struct(kind):
        for field in kind:
            yield from text_paths(f"{name}.{field.name}", field.type)
    elif isinstance(kind, _arrays.LISTS) and not pa.types.is_map(kind):
        yield from text_paths(f"{name}.0", kind.value_type)
    elif _arrays.is_text(kind):
        yield name


def values_at(column: pa.Array, path: Sequence[str]) -> pa.Array | None:
    """Null where a row lacks the value; None if the column's type has no such path."""
    for step in path:
        kind = column.type
        if pa.types.is_struct(kind) and kind.get_field_index(step) >= 0:
            column = column.flatten()[kind.get_field_index(step)]
        elif pa.types.is_map(kind) and _arrays.is_text(kind.key_type):
            column = pc.map_lookup(column, _arrays.literal(step).cast(kind.key_type), "first")
        elif isinstance(kind, _arrays.LISTS) and _INDEX.fullmatch(step):
            column = _items_at(column, int(step))
        else:
            return None
    return column


def _items_at(lists: pa.Array, index: int) -> pa.Array:
    """PyArrow's `list_element` fails if any list is too short."""
    zero = _arrays.from_numpy(np.zeros(1, np.int64))[0]
    lengths = _arrays.to_integers(pc.coalesce(pc.list_value_length(lists), zero))
    within = index + lengths * (index < 0)
    picks = np.where(
        (within >= 0) & (within < lengths), lengths.cumsum() - lengths + within, np.nan
    )
    return lists.flatten().take(_arrays.from_numpy(picks).cast(pa.int64()))


def values_in_json(
    texts: pa.Array, path: Sequence[str], *, need_text: bool
) -> tuple[pa.Array, dict[int, str]]:
    """The same for a column of JSON text, and why some rows are bad."""
    values, faults = [], {}
    for at, text in enumerate(texts.cast(_arrays.TEXT).view(pa.large_binary()).to_pylist()):
        try:
            value = parse_json((text or b"null").decode())
        except ValueError as error:
            value, faults[at] = None, str(error)
        for step in path:
            if isinstance(value, list) and _INDEX.fullmatch(step):
                value = next(iter(value[int(step) :]), None) if -int(step) <= len(value) else None
            else:
                value = value.get(step) if isinstance(value, dict) else None
        values.append(found := json_as_text(value))
        if need_text and found and not isinstance(value, str):
            faults[at] = f"{found[:40]} is not text"
    return _arrays.from_optional(values), faults
