"""A fresh process that holds one model, under a cap on memory and on CPU time."""

import multiprocessing
import os
import resource
import signal
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

# For each call: a gigabyte of text fits, and a copy of it doesn't.
MOST_BYTES = 3 << 29
# Far above what any call needs: this catches a search without bounds, and measures nothing.
MOST_SECONDS = 60

_model = None


class Child(ProcessPoolExecutor):
    def __init__(self, model):
        super().__init__(1, multiprocessing.get_context("spawn"), _start, (model,))

    def call(self, function, *arguments):
        """`function(model, *arguments)`, in the child. Passing a cap is an error."""
        return self.submit(_capped, function, *arguments).result()


def _start(model):
    global _model
    _model = model
    model.score(["a dog"] * 200, "a cat", workers=2)
    signal.signal(signal.SIGINT, signal.default_int_handler)


def _capped(function, *arguments):
    if (sizes := Path("/proc/self/statm")).exists():
        mapped = int(sizes.read_text().split()[0]) * os.sysconf("SC_PAGE_SIZE")
        hard = resource.getrlimit(resource.RLIMIT_AS)[1]
        resource.setrlimit(resource.RLIMIT_AS, (mapped + MOST_BYTES, hard))
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    return function(_model, *arguments)
