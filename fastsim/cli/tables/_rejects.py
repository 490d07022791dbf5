"""Keeps the rows that `--on-error skip` leaves out."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._destination import is_plain_file, open_destination


class Rejects(ExitStack):
    """JSON Lines of file, line, reason and row. The file exists only if a row was rejected."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self.path = path
        self.count = 0
        self._file: IO[bytes] | None = None

    def add(self, batch: Batch) -> None:
        if self._file is None:
            self._file = self.enter_context(self._spooled())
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

    @contextmanager
    def _spooled(self) -> Iterator[IO[bytes]]:
        """The rows wait in a file with no name, so a killed run leaves nothing behind."""
        folder = os.path.dirname(os.path.abspath(self.path)) if is_plain_file(self.path) else None
        with tempfile.TemporaryFile(dir=folder) as spool:
            yield spool
            spool.seek(0)
            with open_destination(self.path) as file:
                shutil.copyfileobj(spool, file)

    def remove_stale(self) -> None:
        """After a clean run, an earlier run's rejects would be taken for this one's."""
        if not self.count and os.path.isfile(self.path):
            with open(self.path, "rb") as file:
                is_ours = file.read(9) == b'{"file": '
            if is_ours:
                os.remove(self.path)
