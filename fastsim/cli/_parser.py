"""argparse, with errors on one line, and no repeated flag dropped in silence."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from typing import Any, NoReturn

from fastsim.cli._messages import UsageError, say
from fastsim.cli.tables._options import Caution

Group = argparse._ArgumentGroup
_MAY_NAME_FILES = ("model", "models", "synonyms", "resources", "gold", "references")


class Options(argparse.Namespace):
    def report(self, message: str) -> None:
        """`say`; under --quiet, only for cautions."""
        if isinstance(message, Caution) or not self.quiet:
            say(message)

    def named_files(self) -> list[str]:
        """The files that flags name, which no output may replace."""
        values = filter(None, map(vars(self).get, _MAY_NAME_FILES))
        named = (name for v in values for name in ([v] if isinstance(v, str) else v))
        return list(filter(os.path.isfile, named))


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(**{"allow_abbrev": False, **options})
        self.register("action", None, _Store)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")

    def parse_anywhere(self, argv: Sequence[str]) -> Options:
        """Lets flags stand between files, which argparse can't do where there are subcommands."""
        if self._subparsers is not None or "--" in argv:
            return self.parse_args(argv, Options())
        return self.parse_intermixed_args(argv, Options())


class _Store(argparse.Action):
    def __call__(self, parser: Any, parsed: Any, value: Any, name: str | None = None) -> None:
        if name and vars(self).get("earlier", value) != value:
            self.on_repeat(name)
        self.earlier = value
        setattr(parsed, self.dest, value)

    def on_repeat(self, name: str) -> None:
        say(f"warning: {name} is given more than once, and only the last counts")


class Once(_Store):
    """For a flag that chooses data."""

    def on_repeat(self, name: str) -> None:
        raise UsageError(f"{name} is given more than once, but takes one value")
