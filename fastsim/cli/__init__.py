"""The `fastsim` command.

A command is a module `_<name>.py` with `add_arguments(parser)` and `run(options)`,
and a line in `_COMMANDS`. Only the one that runs is imported.
"""

from __future__ import annotations

import importlib
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from fastsim._version import __version__
from fastsim.cli._messages import UsageError, describe_error, say
from fastsim.cli._parser import Parser

__all__ = ["main"]

_COMMANDS = {
    "score": "add a similarity score to each pair of texts in a file",
    "evaluate": "compare models' scores with gold scores",
    "compare": "compare systems' outputs with references, by several metrics",
    "search": "find the best matches in a file for each query",
    "dedupe": "drop, group or list the near-duplicates in a file",
    "link": "find the rows of two tables that stand for the same thing",
    "embed": "add a vector to each text in a file",
    "cluster": "sort the texts in a file into clusters",
    "explain": "show why two texts get their score",
    "serve": "answer over HTTP, also as OpenAI's embeddings and Cohere's rerank do",
    "resources": "list the bundled word resources, or build your own",
    "train": "train a model on labelled pairs, or on texts and their classes",
    "features": "add the papers' features to each pair of texts in a file",
    "info": "show the version, SIMD level, threads and models",
}


class _Terminated(KeyboardInterrupt):
    """SIGTERM, raised like Ctrl-C so that unfinished files are cleared away."""


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command and returns its exit status."""
    _replace_closed_streams()
    try:
        with _unwinding_on_sigterm(), warnings.catch_warnings():
            warnings.showwarning = _show_warning
            status = _run(list(sys.argv[1:] if argv is None else argv))
            sys.stdout.flush()
            return status
    except BrokenPipeError:
        _discard_stdout()
        return 0
    except KeyboardInterrupt as stop:
        say("stopped")
        return 128 + (signal.SIGTERM if isinstance(stop, _Terminated) else signal.SIGINT)
    except (ValueError, OSError, ImportError, MemoryError) as error:
        if os.environ.get("FASTSIM_TRACEBACK"):
            raise
        say(f"error: {describe_error(error)}")
        if getattr(error, "filename", None) == "stdout":
            _discard_stdout()
        return 2 if isinstance(error, UsageError) else 1


def _run(argv: list[str]) -> int:
    if argv and argv[0] in _COMMANDS:
        command = importlib.import_module(f"fastsim.cli._{argv[0]}")
        parser = Parser(prog=f"fastsim {argv[0]}", description=command.__doc__)
        command.add_arguments(parser)
        return int(command.run(parser.parse_anywhere(argv[1:])) or 0)
    parser = Parser(prog="fastsim", description="How close are two texts in meaning, from 0 to 5?")
    parser.add_argument("--version", action="version", version=f"fastsim {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(argv)
    parser.print_help(sys.stderr)
    return 2


def _show_warning(message: object, *_: object, **__: object) -> None:
    say(f"warning: {message}")


def _replace_closed_streams() -> None:
    """With stderr closed, `print` would send messages to stdout, into the data."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115


def _discard_stdout() -> None:
    """Python flushes stdout as it exits, and would complain about it a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    def terminate(number: int, frame: object) -> None:
        raise _Terminated

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGTERM, terminate)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)
