"""Installs the libraries of one of fastsim's extras, without building fastsim again."""

import re
import subprocess
import sys
from importlib.metadata import requires

PROJECT = "fastsim-sts"


def libraries(extra: str) -> list[str]:
    found = []
    for requirement in requires(PROJECT) or []:
        marker = re.search(rf'(; | and )extra == "{extra}"$', requirement)
        if marker and (nested := re.match(rf"{PROJECT}\[(.*)\]", requirement)):
            found += [name for inner in nested[1].split(",") for name in libraries(inner)]
        elif marker:
            found.append(requirement[: marker.start()])
    return found


if __name__ == "__main__":
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile"]
    sys.exit(subprocess.call([*pip, *libraries(sys.argv[1])]))
