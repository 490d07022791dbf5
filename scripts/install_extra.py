"""Installs the libraries of one of fastsim's extras, without building fastsim again."""

import re
import subprocess
import sys
from importlib.metadata import requires

PROJECT = "fastsim-sts"
# These have no wheel for a new Python until months after it. Their tests skip without them.
LATE = ("gensim", "onnx", "onnxruntime")


def libraries(extra: str) -> list[str]:
    found = []
    for requirement in requires(PROJECT) or []:
        marker = re.search(rf'(; | and )extra == "{extra}"$', requirement)
        if marker and (nested := re.match(rf"{PROJECT}\[(.*)\]", requirement)):
            found += [name for inner in nested[1].split(",") for name in libraries(inner)]
        elif marker:
            found.append(requirement[: marker.start()])
    return found


def install(wanted: list[str]) -> bool:
    flags = ["--quiet", "--no-compile", "--disable-pip-version-check"]
    command = [sys.executable, "-m", "pip", "install", *flags, "--only-binary", ",".join(LATE)]
    return subprocess.call([*command, *wanted]) == 0


if __name__ == "__main__":
    wanted = list(dict.fromkeys(libraries(sys.argv[1])))
    if not install(wanted):
        if not install([name for name in wanted if not name.startswith(LATE)]):
            sys.exit(1)
        for name in wanted:
            if name.startswith(LATE) and not install([name]):
                print(f"Going on without {name}, which has no wheel for this Python.")
