"""Show why two texts get their score: aligned words, conflicts, and each feature's part."""

from __future__ import annotations

import argparse
import os
import sys

import fastsim
from fastsim._storage import atomic_write
from fastsim.cli._flags import text_argument
from fastsim.cli._messages import UsageError

_FORMAT_OF_SUFFIX = {".json": "json", ".html": "html", ".htm": "html", ".svg": "svg"}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("left", type=text_argument, metavar="TEXT")
    add("right", type=text_argument, metavar="OTHER")
    add("--model", default="default", help="a model's name or file (default: default)")
    add("-o", "--output", default="-", metavar="OUT", help="its suffix gives the format")
    add("--format", choices=("text", "json", "html", "svg"), help="if OUT's name doesn't say")
    add("--json", dest="format", action="store_const", const="json", help="as --format json")
    add("--color", choices=("auto", "always", "never"), default="auto", help="for text")


def run(args: argparse.Namespace) -> None:
    from fastsim._explain.picture import svg

    if os.path.isfile(args.model) and os.path.realpath(args.output) == os.path.realpath(args.model):
        raise UsageError(f"{args.output} is the model's file; name another with -o")
    explanation = fastsim.explain(args.left, args.right, model=args.model)
    on_terminal = args.output == "-" and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    color = on_terminal if args.color == "auto" else args.color == "always"
    render = {
        "text": lambda: explanation.to_text(color=color),
        "json": lambda: explanation.to_json(indent=2),
        "html": explanation.to_html,
        "svg": lambda: svg(explanation),
    }[args.format or _FORMAT_OF_SUFFIX.get(os.path.splitext(args.output)[1].lower(), "text")]
    content = f"{render().rstrip()}\n".encode()
    if args.output == "-":
        sys.stdout.buffer.write(content)
    else:
        with atomic_write(args.output) as file:
            file.write(content)
