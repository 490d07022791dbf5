"""Serve scores, vectors, reranking and a store of texts over HTTP. /docs lists the routes."""

from __future__ import annotations

import argparse
import contextlib
import os
from typing import Any

import fastsim
from fastsim._extras import require
from fastsim._serving.settings import Settings
from fastsim.cli._flags import add_model_flags, at_least
from fastsim.cli._messages import UsageError, say
from fastsim.cli._parser import Once, Options
from fastsim.cli._synonyms import with_synonyms

_LIMITS = {
    "max_body": "bytes in a request",
    "max_batch": "rows in a request",
    "max_queue": "requests of one size that run or wait",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default=Settings.host, help="another than loopback needs an API key")
    add(
        "--port", type=_port, default=Settings.port, help="default: %(default)s; 0 takes a free one"
    )
    add("--index", action=Once, metavar="FILE", help="a store, made if missing; or a saved index")
    add_model_flags(parser, None)
    repeated: dict[str, Any] = {"action": "append", "default": [], "metavar": "NAME"}
    add("--alias", help="another name by which clients ask for the model", **repeated)
    add("--allow-host", help="a Host header that a proxy passes on", **repeated)
    add("--api-key", metavar="KEY", help="default: FASTSIM_API_KEY, which `ps` doesn't show")
    add("--workers", type=at_least(1), metavar="N", help="for one request (default: all cores)")
    limits = parser.add_argument_group("limits")
    for name, meaning in _LIMITS.items():
        limits.add_argument(
            f"--{name.replace('_', '-')}",
            type=at_least(1),
            default=getattr(Settings, name),
            metavar="N",
            help=f"{meaning} (default: %(default)s)",
        )


def _port(text: str) -> int:
    if (port := at_least(0)(text)) > 65535:
        raise argparse.ArgumentTypeError(f"expected a port up to 65535, got {text!r}")
    return port


def run(options: Options) -> None:
    try:
        settings = Settings(
            options.host,
            options.port,
            api_key=(options.api_key or os.environ.get("FASTSIM_API_KEY", "")).strip(),
            allowed_hosts=tuple(map(str.lower, options.allow_host)),
            aliases=tuple(options.alias),
            workers=options.workers,
            **{name: getattr(options, name) for name in _LIMITS},
        )
    except ValueError as error:
        raise UsageError(error) from None
    server = require("fastsim._serving.server", extra="serve")
    from fastsim._serving.store import SavedIndex, Store, is_saved_index

    if (path := options.index) == "":
        raise UsageError("--index needs the name of a file")
    saved = fastsim.Index.load(path) if path and is_saved_index(path) else None
    own = fastsim.load() if saved is None else saved.model
    model = with_synonyms(options, fastsim.load(options.model) if options.model else own)
    with contextlib.ExitStack() as stack:
        store: Store | SavedIndex | None = None
        if saved is not None:
            store = SavedIndex(saved, model, options.workers)
        elif path:
            store = stack.enter_context(contextlib.closing(Store(path, model, options.workers)))
        server.serve(model, settings, store, lambda url: say(f"serving {model.name} on {url}"))
