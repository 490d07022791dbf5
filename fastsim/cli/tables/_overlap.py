"""Reading and writing on threads of their own, so that the scoring threads don't wait for them.

Only for regular files: a thread that is blocked on a pipe could not be stopped by Ctrl-C.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from fastsim.cli.tables._batch import Batch


@contextmanager
def reading_ahead(batches: Iterator[Batch]) -> Iterator[Iterator[Batch]]:
    """The same batches, each read while the one before is in use."""
    with ThreadPoolExecutor(1) as thread:

        def ahead() -> Iterator[Batch]:
            coming = thread.submit(next, batches, None)
            while (batch := coming.result()) is not None:
                coming = thread.submit(next, batches, None)
                yield batch

        yield ahead()


@contextmanager
def writing_behind(write: Callable[..., None]) -> Iterator[Callable[..., None]]:
    """A `write` that returns at once. Its error is raised by the next call, or at the end."""
    running: list[Future[None]] = []
    with ThreadPoolExecutor(1) as thread:

        def behind(*arguments: Any) -> None:
            while running:
                running.pop().result()
            running.append(thread.submit(write, *arguments))

        yield behind
        while running:
            running.pop().result()
