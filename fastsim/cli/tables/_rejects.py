"""Keeps the rows that `--on-error skip` leaves out."""

from __future__ import annotations

import json
import os
from contextlib import ExitStack
from typing import IO

from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._destination import open_destination


class Rejects(ExitStack):
    """JSON Lines of file, line, reason and row. The file exists only if a row was rejected."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self.path = path
        self.count = 0
        self._file: IO[bytes] | None = None

    def add(self, batch: Batch) -> None:
        if self._file is None:
            self._file = self.enter_context(open_destination(self.path))
        for at, row in sorted(batch.bad.items()):
            content = row.content
            if batch.spelling.guessed:
                own = content.encode(batch.spelling.encoding, "replace")
                content = own.decode("ascii", "backslashreplace")
            entry = {
                "file": batch.origins[at].name,
                "line": int(batch.lines[at]),
                "reason": row.reason,
                "row": content,
            }
            text = json.dumps(entry, ensure_ascii=False) + "\n"
            self._file.write(text.encode(errors="backslashreplace"))
        self.count += len(batch.bad)

    def remove_stale(self) -> None:
        """After a clean run, an earlier run's rejects would be taken for this one's."""
        if not self.count and os.path.isfile(self.path):
            with open(self.path, "rb") as file:
                is_ours = file.read(9) == b'{"file": '
            if is_ours:
                os.remove(self.path)
