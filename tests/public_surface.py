"""python -m tests.public_surface > tests/public_surface.txt: lists what users may rely on."""

import argparse
import importlib
import inspect
import pkgutil

import fastsim
from fastsim import cli
from fastsim._native import _core
from fastsim._scoring.catalog import MODELS


def public_modules(package=fastsim):
    yield package
    if package is cli:  # its folders serve the commands alone
        return
    for found in pkgutil.iter_modules(getattr(package, "__path__", [])):
        if not found.name.startswith("_") and found.name != "data":
            yield from public_modules(importlib.import_module(f"{package.__name__}.{found.name}"))


def call(name, function):
    """One line for the arguments that have a position, and one for each keyword."""
    positional, keywords = [], []
    for p in inspect.signature(function).parameters.values():
        if p.name not in ("self", "cls") and not p.name.startswith("_"):
            text = str(p.replace(annotation=p.empty))
            (keywords if p.kind is p.KEYWORD_ONLY else positional).append(text)
    return [f"{name}({', '.join(positional)})", *(f"{name}: {keyword}" for keyword in keywords)]


def members(name, kind):
    """Those that we define: what comes from scikit-learn or Python is theirs to keep."""
    own = [base for base in kind.__mro__ if base.__module__.startswith("fastsim")]
    names = {n for base in own for n in [*vars(base), *inspect.get_annotations(base)]}
    for member in sorted(n for n in names if not n.startswith("_")):
        value = getattr(kind, member, None)
        if not inspect.isroutine(value) or not hasattr(value, "__code__"):
            yield f"{name}.{member}"
        elif value.__module__.startswith("fastsim"):
            yield from call(f"{name}.{member}", value)


def python_names():
    for module in public_modules():
        for short in sorted(module.__all__):
            name, value = f"{module.__name__}.{short}", getattr(module, short)
            if inspect.isclass(value):
                has_own = inspect.isfunction(value.__init__)
                yield from call(name, value.__init__) if has_own else [name]
                yield from members(name, value)
            else:
                yield from call(name, value) if inspect.isfunction(value) else [name]


def flags(name, parser):
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for inner_name, inner in action.choices.items():
                yield f"{name} {inner_name}"
                yield from flags(f"{name} {inner_name}", inner)
        elif not isinstance(action, argparse._HelpAction) and action.help != argparse.SUPPRESS:
            for flag in action.option_strings or [f"<{action.dest}>"]:
                yield from (f"{name} {flag} {choice}".strip() for choice in action.choices or [""])


def command_line():
    for command in cli._COMMANDS:
        parser = cli.Parser()
        importlib.import_module(f"fastsim.cli._{command}").Options.add_flags(parser)
        yield from flags(f"fastsim {command}", parser)


def surface():
    return [
        *python_names(),
        *command_line(),
        *(f"model {name}" for name in MODELS),
        *(f"feature group {name}" for name in _core.group_names()),
    ]


if __name__ == "__main__":
    print(*surface(), sep="\n")
