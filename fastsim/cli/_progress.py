"""A progress bar on stderr, when that is a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fastsim.cli._flags import RunFlags
from fastsim.cli.tables._reader import Reader


@contextmanager
def progress(
    options: RunFlags,
    reader: Reader | None = None,
    *,
    total: int | None = None,
    unit: str = "pairs",
) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each count of rows done.

    Without a `total`, one is estimated from how much of its input `reader` has read.
    """
    rows_go_to_terminal = options.output == "-" and sys.stdout.isatty()
    if options.quiet or not sys.stderr.isatty() or rows_go_to_terminal:
        yield lambda rows: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=f" {unit}", unit_scale=True, file=sys.stderr) as bar:

        def advance(rows: int) -> None:
            if total is None and reader is not None and reader.estimated_rows:
                bar.total = max(reader.estimated_rows, bar.n + rows)
            bar.update(rows)

        yield advance
