"""The libraries that pyproject.toml asks for."""

import sys
from collections.abc import Iterable
from pathlib import Path

from packaging.requirements import Requirement

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ROOT = Path(__file__).resolve().parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
OLDEST_PYTHON = PYPROJECT["project"]["requires-python"].removeprefix(">=")
NEWEST_PYTHON = "3.15"  # that has wheels of every dependency


def requirements(extras: Iterable[str] = ()) -> list[Requirement]:
    """Those of the plain install and of `extras`."""
    project = PYPROJECT["project"]
    lines = [line for extra in extras for line in project["optional-dependencies"][extra]]
    found = []
    for wanted in map(Requirement, [*project["dependencies"], *lines]):
        found += requirements(wanted.extras) if wanted.name == project["name"] else [wanted]
    return list(dict.fromkeys(found))
