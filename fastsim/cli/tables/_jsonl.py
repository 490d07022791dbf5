"""Reads JSON Lines and JSON arrays. The first rows give the columns and their types."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fastsim._reading.stream import Stream
from fastsim.cli.tables import _arrays
from fastsim.cli.tables._batch import BadRow, Batch, Origin
from fastsim.cli.tables._columns import Choice, Head
from fastsim.cli.tables._header import HEAD_ROWS, check_width
from fastsim.cli.tables._json_array import array_items
from fastsim.cli.tables._json_values import fits, parse_at_once, type_of
from fastsim.cli.tables._nested import json_as_text, parse_json
from fastsim.cli.tables._options import Dialect, FileError, ReadOptions
from fastsim.cli.tables._records import NO_RECORDS, Records, TextFile
from fastsim.cli.tables._source import Source

_TYPED_ROWS = 2000
_TEXT_LIST = pa.list_(_arrays.TEXT)


def parse_object(line: str) -> dict[str, Any] | str:
    """The object on a line, or what is wrong with the line."""
    try:
        value = parse_json(line)
    except ValueError as error:
        return str(error)
    return value if isinstance(value, dict) else "not a JSON object"


class JsonSource(Source):
    def __init__(self, stream: Stream, file: TextFile, options: ReadOptions) -> None:
        self.stream, self.file, self._options = stream, file, options
        if re.match(r"\s*\[\s*[]{]", file.sample):
            self.format, self.origin = "json", Origin(stream.name, "item")
            records = array_items(file, self.origin)
        else:
            self.format, self.origin = "jsonl", Origin(stream.name)
            records = map(self._without_blank_rows, file.records(Dialect(None, False)))
        runs = filter(len, records)
        first = next(runs, NO_RECORDS)
        self._runs = chain([first], runs)
        parsed = [parse_object(line) for line in first.texts[:_TYPED_ROWS].to_pylist()]
        objects = [value for value in parsed if isinstance(value, dict)]
        if parsed and (not objects or first.texts[0].as_py() in ("[", "{")):
            raise FileError(
                f"{self.origin.place(first.lines[0])}: {parsed[0]}; "
                "expected an array of objects, or one whole object on each line"
            )
        keys = list(dict.fromkeys(key for value in objects for key in value))
        check_width(stream.name, len(keys))
        self._types = {key: type_of([value.get(key) for value in objects]) for key in keys}
        self._keys_with_lists = {
            key for row in objects for key, value in row.items() if _is_text_list(value)
        }
        rows = [[json_as_text(row.get(key)) or "" for key in keys] for row in objects[:HEAD_ROWS]]
        self.head = Head(stream.name, keys, True, rows, pa.schema(self._types))

    def follow(self, earlier: Source, choice: Choice) -> None:
        """Optional keys may come and go between shards, as they may between lines."""
        names = earlier.head.names
        has_texts = all(names[column.at] in self._types for column in choice.texts)
        if has_texts and isinstance(earlier, JsonSource):
            self._types, self.head = earlier._types, replace(self.head, names=names)
            self._keys_with_lists = earlier._keys_with_lists

    def _without_blank_rows(self, records: Records) -> Records:
        texts = pc.ascii_trim_whitespace(records.texts)
        blank = _arrays.to_integers(pc.binary_length(texts)) == 0
        blank[list(records.bad)] = False
        if self._options.keep_blank_rows:
            texts = _arrays.replace_at(texts, dict.fromkeys(np.flatnonzero(blank).tolist(), "{}"))
            blank[:] = False
        self.count_blank_rows(int(blank.sum()), records.lines[-1])
        return replace(records, texts=texts).keep(~blank)

    def batches(self, choice: Choice) -> Iterator[Batch]:
        names = self.head.names
        list_keys = [
            names[at]
            for at, path in choice.last_texts(self._options.list_columns)
            if not path and names[at] in self._keys_with_lists
        ]
        keys = [names[at] for at, path in choice.texts if not path]
        nested = [key for key, kind in self._types.items() if pa.types.is_nested(kind)]
        chat_keys = nested if self._options.joins_turns else []
        text_keys = [key for key in keys if key not in list_keys + chat_keys]
        types = (
            dict.fromkeys(names, _arrays.TEXT)
            | self._types
            | dict.fromkeys(text_keys, _arrays.TEXT)
            | dict.fromkeys(list_keys, _TEXT_LIST)
        )
        if choice.gold and types[names[choice.gold.at]] == pa.int64():
            types[names[choice.gold.at]] = pa.float64()
        needed = [
            names[at] for at, path in choice.columns if not path and names[at] not in chat_keys
        ]
        schema = pa.schema(types)
        for run in self._runs:
            table = None if run.bad else parse_at_once(run.texts, schema)
            if table is None:
                yield self._parse_one_by_one(run, schema, text_keys, list_keys, needed)
            else:
                yield self.new_batch(
                    table, run.lines, form="jsonl", verbatim=run.texts, endings=run.endings
                )

    def _parse_one_by_one(
        self,
        run: Records,
        schema: pa.Schema,
        text_keys: list[str],
        list_keys: list[str],
        needed: list[str],
    ) -> Batch:
        """For runs that hold a bad line, a new key, or a value of another type."""
        types = dict(zip(schema.names, schema.types, strict=True))
        rows, bad, repairs = [], dict(run.bad), {}
        misfits: dict[str, str] = {}
        for at, line in enumerate(run.texts.to_pylist()):
            row = parse_object(line)
            if isinstance(row, str):
                bad.setdefault(at, BadRow(row, line))
                row, repairs[at] = {}, json.dumps({"unreadable": line}, ensure_ascii=False)
            row |= {key: [row[key]] for key in list_keys if isinstance(row.get(key), str)}
            for key, value in row.items():
                if key in types and fits(value, types[key]):
                    continue
                if key in types and isinstance(value, float) and json_as_text(value) is None:
                    row[key] = None
                    continue
                is_textual = types.get(key) == _arrays.TEXT
                row[key] = json_as_text(value) if is_textual else None
                if key in text_keys or (key in needed and not is_textual):
                    wanted = "text" if is_textual else "of the same type as on earlier lines"
                    reason = f"{key!r} is {json.dumps(value)[:40]}, which is not {wanted}"
                    bad.setdefault(at, BadRow(reason, line))
                else:
                    misfits.setdefault(key, self.origin.place(run.lines[at]))
            rows.append(row)
        table, lines = pa.Table.from_pylist(rows, schema), _arrays.replace_at(run.texts, repairs)
        return self.new_batch(
            table,
            run.lines,
            form="jsonl",
            verbatim=lines,
            endings=run.endings,
            bad=bad,
            misfits=misfits,
        )


def _is_text_list(value: Any) -> bool:
    return isinstance(value, list) and fits(value, _TEXT_LIST)
