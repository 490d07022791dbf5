"""Flags are declared as the fields of a frozen dataclass, and parsed into it once."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NoReturn, TypeVar

from fastsim.cli._messages import UsageError, say

_Options = TypeVar("_Options", bound="Flags")
_LAST_SECTIONS = ("input", "output")
# The attribute of argparse's namespace that maps each option to the value that a flag last gave it.
_GIVEN = "_given"


@dataclass(frozen=True)
class _Flag:
    names: tuple[str, ...]
    section: str | None
    excludes: str | None
    names_file: bool
    settings: dict[str, Any]


def flag(
    *names: str,
    default: Any = None,
    repeatable: bool = False,
    once: bool = False,
    section: str | None = None,
    excludes: str | None = None,
    names_file: bool = False,
    **settings: Any,
) -> Any:
    """A field of `Flags`. With no `names` it is positional. `settings` go to `add_argument`.

    Given twice, a flag keeps its last value, with a warning. A `repeatable` one keeps all, in a
    tuple. One that chooses data should say `once`, which makes a second value an error.

    `section` is a heading in --help. Flags with the same `excludes` can't be given together.
    With `names_file`, no output may replace the file that the value names.
    """
    if repeatable:
        default = ()
        settings.setdefault("action", "append")
    elif once:
        settings["action"] = _StoreOnce
    about = _Flag(names, section, excludes, names_file, settings)
    return field(default=default, metadata={"flag": about})


def switch(*names: str, **settings: Any) -> Any:
    """A flag that takes no value, and is true if given."""
    return flag(*names, default=False, action="store_true", **settings)


@dataclass(frozen=True, kw_only=True)
class Flags:
    """A command's `Options` inherit the sets of flags that it shares, and add its own."""

    def __post_init__(self) -> None:
        """Override to raise `UsageError` for flags that don't go together; call `super()`."""

    @classmethod
    def add_flags(cls, parser: argparse.ArgumentParser) -> None:
        declared = [(option, option.metadata["flag"]) for option in fields(cls)]
        titles = dict.fromkeys(about.section for _, about in declared if about.section)
        ordered = sorted(titles, key=lambda title: title * (title in _LAST_SECTIONS))
        sections = {title: parser.add_argument_group(title) for title in ordered}
        exclusive: dict[str, Any] = {}
        for option, about in declared:
            place = sections.get(about.section, parser)
            if about.excludes:
                if about.excludes not in exclusive:
                    exclusive[about.excludes] = place.add_mutually_exclusive_group()
                place = exclusive[about.excludes]
            default = [] if option.default == () else option.default
            if about.names:
                place.add_argument(
                    *about.names, dest=option.name, default=default, **about.settings
                )
            else:
                place.add_argument(option.name, **about.settings)

    @classmethod
    def from_parsed(cls: type[_Options], parsed: argparse.Namespace) -> _Options:
        values = {option.name: getattr(parsed, option.name) for option in fields(cls)}
        return cls(**{name: tuple(v) if isinstance(v, list) else v for name, v in values.items()})

    def named_files(self) -> list[str]:
        """The existing files that flags with `names_file` name."""
        named: list[str] = []
        for option in fields(self):
            if option.metadata["flag"].names_file and (value := getattr(self, option.name)):
                named += [value] if isinstance(value, str) else value
        return list(filter(os.path.isfile, named))


class Parser(argparse.ArgumentParser):
    """Raises `UsageError`, and never drops a repeated flag in silence."""

    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(**{"allow_abbrev": False, **options})
        for name in (None, "store"):
            self.register("action", name, _Store)
        self.register("action", argparse.BooleanOptionalAction, _OnOrOff)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")

    def parse_anywhere(self, argv: Sequence[str]) -> argparse.Namespace:
        """Lets flags stand between files, which argparse can't do where there are subcommands."""
        if self._subparsers is not None or "--" in argv:
            return self.parse_args(argv)
        return self.parse_intermixed_args(argv)


class _Store(argparse.Action):
    def __call__(self, parser: Any, parsed: Any, value: Any, name: str | None = None) -> None:
        if name and _replaces_another(parsed, self.dest, value):
            self.on_repeat(name)
        setattr(parsed, self.dest, value)

    def on_repeat(self, name: str) -> None:
        say(f"warning: {name} is given more than once, and only the last counts")


class _StoreOnce(_Store):
    def on_repeat(self, name: str) -> None:
        raise UsageError(f"{name} is given more than once, but takes one value")


class _OnOrOff(argparse.BooleanOptionalAction):
    def __call__(self, parser: Any, parsed: Any, value: Any, name: str | None = None) -> None:
        super().__call__(parser, parsed, value, name)
        if _replaces_another(parsed, self.dest, getattr(parsed, self.dest)):
            say(f"warning: {' and '.join(self.option_strings)} are both given; {name} counts")


def _replaces_another(parsed: argparse.Namespace, option: str, value: Any) -> bool:
    given = vars(parsed).setdefault(_GIVEN, {})
    earlier, given[option] = given.get(option, value), value
    return bool(earlier != value)
