"""The reader of stems and numbers that finding leaks and ranking by relevance share."""

import functools

from fastsim._native._core import TermReader
from fastsim._storage import bundled_resource


@functools.cache
def term_reader() -> TermReader:
    return TermReader(bundled_resource("matcher"))
