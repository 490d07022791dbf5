"""A progress bar on stderr, when that is a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fastsim.cli._parser import Options
from fastsim.cli.tables._reader import Reader


@contextmanager
def progress(
    options: Options,
    reader: Reader | None = None,
    *,
    total: int | None = None,
    unit: str = "pairs",
) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each count of rows done.

    Without a `total`, one is estimated from how much of its input `reader` has read.
    """
    if _is_hidden(options):
        yield lambda rows: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=f" {unit}", unit_scale=True, file=sys.stderr) as bar:

        def advance(rows: int) -> None:
            if total is None and reader is not None and reader.estimated_rows:
                bar.total = max(reader.estimated_rows, bar.n + rows)
            bar.update(rows)

        yield advance


@contextmanager
def share_done(options: Options) -> Iterator[Callable[[float], None]]:
    """For work that is uneven over its rows. Gives a function to call with the share done."""
    if _is_hidden(options):
        yield lambda share: None
        return
    from tqdm import tqdm

    layout = "{percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left"
    with tqdm(total=1, bar_format=layout, smoothing=0.05, file=sys.stderr) as bar:
        yield lambda share: bar.update(max(share - bar.n, 0) * 0.999999)


def _is_hidden(options: Options) -> bool:
    rows_go_to_terminal = options.output == "-" and sys.stdout.isatty()
    return options.quiet or not sys.stderr.isatty() or rows_go_to_terminal
