"""`--dropped review.html`: one page, with nothing to fetch, that shows what was dropped and why."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from string import Template
from typing import IO, Any

import pyarrow as pa

from fastsim.cli.review_page._excerpts import excerpts
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._destination import open_destination
from fastsim.cli.tables._writer import Writer


def is_page(path: str) -> bool:
    return path.lower().endswith((".html", ".htm"))


@contextmanager
def open_page(path: str, title: str, other_file: str | None) -> Iterator[Writer]:
    """`other_file` is where the kept rows are, if not in the input itself."""
    style, script, page = (
        files(__name__).joinpath(name).read_text("utf-8")
        for name in ("page.css", "page.js", "page.html")
    )
    start, end = page.split("$drops")
    parts = {"style": style, "style_hash": _hash(style), "script_hash": _hash(script)}
    with open_destination(path) as file:
        file.write(Template(start).substitute(parts).encode())
        file.write(_data_block("run", {"title": title, "file": other_file}))
        yield _PageWriter(file)
        file.write(Template(end).substitute(script=script).encode())


class _PageWriter(Writer):
    """Takes the columns of a table of drops. The page sorts them, so none is held here."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__()
        self._file = file

    def _start(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        pass

    def _write(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        cells = {name: column.to_pylist() for name, column in added.items()}
        shown = map(excerpts, _texts(cells, "text"), _texts(cells, "kept_text"))
        texts, kept_texts = zip(*shown, strict=True)
        drops = {
            name: cells[name] for name in ("row", "kept_row", "kept_file", "kind") if name in cells
        }
        scores = [None if score is None else round(score, 4) for score in cells["score"]]
        self._file.write(
            _data_block("drops", drops | {"score": scores, "text": texts, "kept_text": kept_texts})
        )


def _texts(cells: dict[str, list[Any]], start: str) -> Iterator[str]:
    columns = (column for name, column in cells.items() if name.startswith(start))
    return ("\n".join(filter(None, row)) for row in zip(*columns, strict=True))


def _data_block(kind: str, data: Any) -> bytes:
    """With no "<" in it, nothing in a user's text can end the block."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    block = f'<script type="application/json" class="{kind}">{text}</script>\n'
    return block.encode(errors="replace")


def _hash(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
