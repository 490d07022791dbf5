"""Show why two texts get their score: aligned words, conflicts, and each feature's part."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass

import fastsim
from fastsim._storage import atomic_write
from fastsim.cli._flags import MODEL_HELP, check_suffix, text_argument
from fastsim.cli._messages import UsageError
from fastsim.cli._options import flag, switch
from fastsim.cli._synonyms import SynonymFlags

_FORMAT_OF_SUFFIX = {".json": "json", ".html": "html", ".htm": "html", ".svg": "svg"}


@dataclass(frozen=True, kw_only=True)
class Options(SynonymFlags):
    left: str = flag(type=text_argument, metavar="TEXT")
    right: str = flag(type=text_argument, metavar="OTHER")
    model: str = flag("--model", default="default", names_file=True, help=MODEL_HELP)
    coverage: bool = switch("--coverage", help="show how much of TEXT is said in OTHER")
    output: str = flag(
        "-o", "--output", default="-", metavar="OUT", help="its suffix gives the format"
    )
    format: str | None = flag(
        "--format", choices=("text", "json", "html", "svg"), help="if OUT's name doesn't say"
    )
    json: bool = switch("--json", help="as --format json")
    color: str = flag(
        "--color", choices=("auto", "always", "never"), default="auto", help="for text"
    )

    def __post_init__(self) -> None:
        if self.json and self.format not in (None, "json"):
            raise UsageError(f"--json and --format {self.format} ask for two formats; drop one")
        if os.path.realpath(self.output) in map(os.path.realpath, self.named_files()):
            whose = "synonyms'" if self.output in self.synonyms else "model's"
            raise UsageError(f"{self.output} is the {whose} file; name another with -o")
        format, is_named = self.chosen_format(), self.json or self.format
        suffixes = [s for s, own in _FORMAT_OF_SUFFIX.items() if own == format or not is_named]
        check_suffix(self.output, *suffixes, ".txt")

    def chosen_format(self) -> str:
        by_name = _FORMAT_OF_SUFFIX.get(os.path.splitext(self.output)[1].lower(), "text")
        return "json" if self.json else self.format or by_name


def run(options: Options) -> None:
    from fastsim._explain.picture import svg

    model = options.with_synonyms(fastsim.load(options.model))
    explanation = fastsim.explain(
        options.left, options.right, model=model, coverage=options.coverage
    )
    on_terminal = options.output == "-" and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    color = on_terminal if options.color == "auto" else options.color == "always"
    render = {
        "text": lambda: explanation.to_text(color=color),
        "json": lambda: explanation.to_json(indent=2),
        "html": explanation.to_html,
        "svg": lambda: svg(explanation),
    }[options.chosen_format()]
    content = f"{render().rstrip()}\n".encode()
    if options.output == "-":
        sys.stdout.buffer.write(content)
    else:
        with atomic_write(options.output) as file:
            file.write(content)
