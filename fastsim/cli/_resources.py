"""List the bundled word resources, or build your own as a .fsr file."""

import argparse
import inspect
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, get_args, get_origin, get_type_hints

from fastsim import resources
from fastsim._storage import PathLike
from fastsim.cli._flags import check_suffix
from fastsim.cli._messages import UsageError, printable, say
from fastsim.cli._parser import Options
from fastsim.cli.tables._destination import STDOUT, check_destination, naming_errors


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", dest="action")
    listing = actions.add_parser("list", help="Describe the bundled resources, or .fsr files.")
    listing.add_argument("files", nargs="*", metavar="FILE")
    for name, build in resources.BUILDERS.items():
        about = inspect.getdoc(build) or ""
        action = actions.add_parser(name, help=about.split("\n")[0], description=about)
        _add_arguments(action, build)


def run(options: Options) -> None:
    if options.action in (None, "list"):
        return _list(getattr(options, "files", ()))
    output, build = options.output, resources.BUILDERS[options.action]
    if output == STDOUT:
        raise UsageError("a resource is not text; give -o the name of a file")
    check_suffix(output, ".fsr")
    arguments = {name: getattr(options, name) for name in inspect.signature(build).parameters}
    check_destination(output, _files_among(list(arguments.values())))
    resource = build(**arguments)
    with naming_errors(output):
        resource.save(output)
    say(f"wrote the {resource.kind!r} resource to {output} ({_megabytes(resource):.1f} MB)")


def _add_arguments(parser: argparse.ArgumentParser, build: Callable[..., Any]) -> None:
    """A builder's positional parameters are files, and its keyword-only ones are flags."""
    hints = get_type_hints(build)
    for name, parameter in inspect.signature(build).parameters.items():
        hint, required = hints[name], parameter.default is parameter.empty
        default = None if required else parameter.default
        if parameter.kind is parameter.KEYWORD_ONLY:
            shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
            parser.add_argument(
                f"--{name.replace('_', '-')}",
                default=default,
                required=required,
                help=None if default is None else f"default: {shown}",
                **_flag_type(hint),
            )
        elif any(get_args(member) == (PathLike,) for member in (hint, *get_args(hint))):
            nargs = "+" if required else "*"
            parser.add_argument(name, metavar=name.upper(), nargs=nargs, default=default)
        else:
            optional: dict[str, Any] = {} if required else {"nargs": "?", "default": default}
            parser.add_argument(name, metavar=name.upper(), **optional)
    parser.add_argument("-o", "--output", required=True, metavar="OUT.fsr", help="file to write")


def _flag_type(hint: Any) -> dict[str, Any]:
    if hint is bool:
        return {"action": argparse.BooleanOptionalAction}
    if get_origin(hint) is Literal:
        return {"choices": get_args(hint)}
    if hint == Sequence[int]:
        return {"type": _whole_numbers, "metavar": "N,N,..."}
    number = next((kind for kind in (int, float) if kind in (hint, *get_args(hint))), None)
    return {"type": number, "metavar": "N"} if number else {}


def _whole_numbers(text: str) -> list[int]:
    try:
        return [int(number) for number in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected numbers such as 10,50, got {text!r}") from None


def _files_among(values: list[Any]) -> Iterator[str]:
    for value in values:
        if isinstance(value, list):
            yield from _files_among(value)
        elif isinstance(value, str) and os.path.exists(value):
            yield value


def _list(files: Sequence[str]) -> None:
    found = [resources.Resource.load(file) for file in files]
    for resource in found or map(resources.bundled, resources.bundled_kinds()):
        notes = "; ".join(f"{name}: {value}" for name, value in resource.meta.items())
        print(printable(f"{resource.kind:<16}{_megabytes(resource):5.1f} MB  {notes}"))


def _megabytes(resource: resources.Resource) -> float:
    return sum(array.nbytes for array in resource.arrays.values()) / 1e6
