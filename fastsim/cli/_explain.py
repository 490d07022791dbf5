"""Show why two texts get their score: aligned words, conflicts, and each feature's part."""

from __future__ import annotations

import argparse
import os
import sys

import fastsim
from fastsim._storage import atomic_write
from fastsim.cli._flags import (
    MODEL_HELP,
    check_suffix,
    text_argument,
)
from fastsim.cli._messages import UsageError
from fastsim.cli._parser import Options
from fastsim.cli._synonyms import add_synonyms_flag, with_synonyms

_FORMAT_OF_SUFFIX = {".json": "json", ".html": "html", ".htm": "html", ".svg": "svg"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_synonyms_flag(parser)
    parser.add_argument("left", type=text_argument, metavar="TEXT")
    parser.add_argument("right", type=text_argument, metavar="OTHER")
    parser.add_argument("--model", default="default", help=MODEL_HELP)
    parser.add_argument(
        "--coverage", action="store_true", help="show how much of TEXT is said in OTHER"
    )
    parser.add_argument(
        "-o", "--output", default="-", metavar="OUT", help="its suffix gives the format"
    )
    parser.add_argument(
        "--format", choices=("text", "json", "html", "svg"), help="if OUT's name doesn't say"
    )
    parser.add_argument("--json", action="store_true", help="as --format json")


def _check(options: Options) -> None:
    if options.json and options.format not in (None, "json"):
        raise UsageError(f"--json and --format {options.format} ask for two formats; drop one")
    if os.path.realpath(options.output) in map(os.path.realpath, options.named_files()):
        whose = "synonyms'" if options.output in options.synonyms else "model's"
        raise UsageError(f"{options.output} is the {whose} file; name another with -o")
    format, is_named = _format(options), options.json or options.format
    suffixes = [s for s, own in _FORMAT_OF_SUFFIX.items() if own == format or not is_named]
    check_suffix(options.output, *suffixes, ".txt")


def _format(options: Options) -> str:
    by_name = _FORMAT_OF_SUFFIX.get(os.path.splitext(options.output)[1].lower(), "text")
    return "json" if options.json else options.format or by_name


def run(options: Options) -> None:
    _check(options)
    from fastsim._explain.picture import svg

    model = with_synonyms(options, fastsim.load(options.model))
    explanation = fastsim.explain(
        options.left, options.right, model=model, coverage=options.coverage
    )
    on_terminal = options.output == "-" and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    render = {
        "text": lambda: explanation.to_text(color=on_terminal),
        "json": lambda: explanation.to_json(indent=2),
        "html": explanation.to_html,
        "svg": lambda: svg(explanation),
    }[_format(options)]
    content = f"{render().rstrip()}\n".encode()
    if options.output == "-":
        sys.stdout.buffer.write(content)
    else:
        with atomic_write(options.output) as file:
            file.write(content)
