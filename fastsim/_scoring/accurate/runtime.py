"""ONNX Runtime and the tokenisers. Neither may start a thread, which a forked child would lack."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from fastsim._extras import require
from fastsim._scoring.accurate.fork_gate import ForkGate

Item = TypeVar("Item")
Result = TypeVar("Result")

#: As csrc/text/normalize.cpp. The tokenisers themselves see to composition.
PLAIN = str.maketrans("‘’‚‛“”„‟\u200b\ufeff", "''''\"\"\"\"  ")

_in_runtime = ForkGate()


def require_libraries() -> None:
    """Before any download starts."""
    # ONNX Runtime would otherwise report its use over the network.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    for name in ("onnxruntime", "tokenizers"):
        require(name, extra="accurate")


class Session:
    """Runs a graph, given by its path or its bytes. Precondition: `require_libraries` passed."""

    def __init__(self, graph: str | bytes) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def run(self, inputs: Mapping[str, NDArray[Any]]) -> NDArray[np.float32]:
        with _in_runtime:
            return self._session.run(None, inputs)[0]


def open_tokenizer(path: str) -> Any:
    """One that neither pads nor cuts."""
    tokenizer = require("tokenizers", extra="accurate").Tokenizer.from_file(path)
    if hasattr(tokenizer, "compile"):  # from tokenizers 1.0 on
        tokenizer.padding = tokenizer.truncation = None
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def map_on_threads(
    function: Callable[[Item], Result], items: Sequence[Item], workers: int
) -> list[Result]:
    """Ctrl-C waits only for the calls that have begun."""
    if workers == 1 or len(items) < 2:
        return list(map(function, items))
    pool = ThreadPoolExecutor(workers)
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)
