"""Cuts a JSON array into its items, a chunk at a time, so that they read as JSON Lines."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from fastsim.cli.tables._arrays import from_bytes
from fastsim.cli.tables._batch import Origin
from fastsim.cli.tables._options import FileError
from fastsim.cli.tables._records import MAX_RECORD_BYTES, Records, TextFile

_BEFORE_FIRST, _BEFORE_NEXT = (re.compile(rf"\s*[{mark}]\s*", re.ASCII) for mark in (r"\[", ","))


def array_items(file: TextFile, origin: Origin) -> Iterator[Records]:
    """Broken syntax always stops the run, since nothing tells where the next item starts."""
    decode, text, count = json.JSONDecoder().raw_decode, "", 0
    for chunk in chain(file.chunks, [None]):
        text += (chunk or b"").decode("latin-1")  # One character a byte: only the syntax matters.
        items, end, problem = [], 0, "expected a comma, or ] and the end of the file"
        try:
            while gap := (_BEFORE_NEXT if count else _BEFORE_FIRST).match(text, end):
                end = decode(text, gap.end())[1]
                items.append(text[gap.end() : end].encode("latin-1"))
                count += 1
                file.opening = file.opening or gap[0].lstrip()[1:]
        except (ValueError, RecursionError) as error:  # The chunk may just end inside an item.
            problem = getattr(error, "msg", "too deep, or too long a number").removesuffix(" at")
        text = text[end:]
        texts, bad = file.validated(from_bytes(items))
        yield Records(texts, np.arange(count - len(items), count) + 1, bad)
        if is_long := len(text) > MAX_RECORD_BYTES:
            problem += f" (or the item is over {MAX_RECORD_BYTES >> 20} MB)"
        if is_long or (chunk is None and "".join(text.split()) != ("]" if count else "[]")):
            raise FileError(f"{origin.place(count + 1)}: not valid JSON: {problem}")
