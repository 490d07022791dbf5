"""Keeps two commands from changing one saved index at once, which would lose a change."""

from __future__ import annotations

import errno
import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager

from fastsim.cli.tables._options import FileError


@contextmanager
def index_lock(path: str) -> Iterator[None]:
    with open(path, "rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # A save replaces the file, so the lock may be on one that is gone.
            is_busy = not os.path.samestat(os.fstat(file.fileno()), os.stat(path))
        except OSError as error:
            # Some network file systems have no locks, and that is no reason to stop.
            is_busy = error.errno in (errno.EAGAIN, errno.EACCES)
        if is_busy:
            raise FileError(f"{path}: another run is changing it; try again when that is done")
        yield
