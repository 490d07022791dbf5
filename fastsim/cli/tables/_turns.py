"""All the text in a nested value, such as every turn of a chat, as one text."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from fastsim.cli.tables import _arrays
from fastsim.cli.tables._nested import parse_json

# In the usual chat formats these say who speaks, or what kind of part follows.
_LABELS = frozenset({"role", "from", "type", "id", "tool_call_id", "image_url"})
_JSON_START = r'^\s*\[\s*\{\s*"(role|content|from|value)"'


def joined_turns(values: pa.Array) -> pa.Array:
    """Text stays as it is, unless it is a chat in JSON, as in a CSV export."""
    if pa.types.is_nested(values.type):
        return _arrays.from_strings([_joined(value) for value in values.to_pylist()])
    if not _arrays.is_text(values.type):
        return values
    texts, joined = values.cast(_arrays.TEXT), {}
    for at in _arrays.true_positions(pc.match_substring_regex(texts, _JSON_START)).tolist():
        with suppress(ValueError):
            joined[at] = _joined(parse_json(texts[at].as_py()))
    return _arrays.replace_at(texts, joined)


def joined_turns_in_lines(lines: pa.Array, key: str) -> pa.Array:
    """For JSON objects whose values under `key` fit no one type."""
    rows = (parse_json(line) for line in lines.to_pylist())
    return _arrays.from_strings([_joined(row.get(key)) for row in rows])


def _joined(value: Any) -> str:
    return "\n\n".join(_texts_in(value))


def _texts_in(value: Any) -> Iterator[str]:
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict):
            waiting += (value[key] for key in reversed(value) if key not in _LABELS)
        elif isinstance(value, list | tuple):
            waiting += reversed(value)
