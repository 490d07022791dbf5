"""How FAISS is loaded and called."""

import importlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def faiss() -> Any:
    """Loaded on first use, since only large searches and clusters need it."""
    return importlib.import_module("faiss")


def on_threads(
    function: Callable[[Task], Result], tasks: Iterable[Task], threads: int
) -> list[Result]:
    """Runs FAISS calls on threads that end with the call, each with one OpenMP thread.

    OpenMP's settings and its pool belong to the calling thread. So the user's own stay as they
    are, no pool is left behind to hang a forked child, and no result depends on the threads.
    """
    pool = ThreadPoolExecutor(threads, initializer=faiss().omp_set_num_threads, initargs=(1,))
    try:
        return list(pool.map(function, tasks))
    finally:
        pool.shutdown(cancel_futures=True)
