"""Runs the tests that face other libraries, with the oldest or the newest that we allow.

`oldest` pins Python and each library to its floor in pyproject.toml, so a false floor fails.
The core is compiled in place, beside that of the usual Python.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from requirements import NEWEST_PYTHON, OLDEST_PYTHON, PYPROJECT, ROOT, requirements

TESTS = [
    "tests/predictor",
    "tests/training",
    "tests/features/test_transformers.py",
    "tests/cli/tables",
    "tests/search",
    "tests/integrations/test_batch_scorer.py",
    "tests/integrations/test_duckdb.py",
    "tests/test_format1.py",
]


class Run(NamedTuple):
    python: str
    extras: list[str]
    without: list[str]
    pytest_arguments: list[str]


RUNS = {
    # The usual run has the newest Spark.
    "oldest": Run(
        OLDEST_PYTHON,
        ["test", "spark", "serve"],
        [],
        ["tests/integrations/test_spark.py", "tests/serving/test_routes.py"],
    ),
    # These have no wheel for a new Python until months after it.
    "newest": Run(
        NEWEST_PYTHON,
        ["test"],
        ["gensim", "onnx", "onnxruntime"],
        ["-k", "not accurate and not with_an_encoder"],
    ),
}


def run(*command: object) -> None:
    if code := subprocess.call(list(map(str, command)), cwd=ROOT):
        sys.exit(code)


def interpreter(version: str, folder: Path) -> Path:
    """From the PATH, which pyenv may serve; else from conda-forge."""
    if shutil.which(f"python{version}"):
        command = [f"python{version}", "-c", "import sys; print(sys.executable)"]
        environment = os.environ | {"PYENV_VERSION": version}
        asked = subprocess.run(command, env=environment, capture_output=True, text=True)
        if asked.returncode == 0:
            return Path(asked.stdout.strip())
    if not folder.exists():
        if not shutil.which("micromamba"):
            sys.exit(f"this needs python{version} or micromamba on the PATH")
        run("micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", f"python={version}")
    return folder / "bin/python"


def at_its_floor(wanted: Requirement) -> str:
    floors = [f"=={part.version}" for part in wanted.specifier if part.operator == ">="]
    marker = f"; {wanted.marker}" if wanted.marker else ""
    return f"{wanted.name}{floors[0]}{marker}" if floors else str(wanted)


def check(name: str, pytest_arguments: list[str]) -> None:
    settings, folder = RUNS[name], ROOT / "build" / name
    python, uv = folder / "venv/bin/python", [sys.executable, "-m", "uv", "--quiet"]
    base = interpreter(settings.python, folder / f"python{settings.python}")
    run(*uv, "venv", "--clear", "--python", base, folder / "venv")
    wanted = [r for r in requirements(settings.extras) if r.name not in settings.without]
    libraries = map(at_its_floor if name == "oldest" else str, wanted)
    run(
        *uv,
        "pip",
        "install",
        "--python",
        python,
        # Or uv goes back to a Numba that builds nowhere, to get a NumPy newer than Numba allows.
        "--only-binary=numba",
        *PYPROJECT["build-system"]["requires"],
        *libraries,
    )
    run(python, "setup.py", "--quiet", "build_ext", "--inplace")
    arguments = pytest_arguments or [*TESTS, *settings.pytest_arguments]
    run(python, "-m", "pytest", "--quiet", "-p", "no:cacheprovider", *arguments)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", choices=RUNS)
    parser.add_argument("pytest_arguments", nargs=argparse.REMAINDER, help="in place of our choice")
    chosen = parser.parse_args()
    check(chosen.run, chosen.pytest_arguments)
