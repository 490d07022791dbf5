"""Installs fastsim as a user would, each way into a clean environment, and scores a file offline.

The wheel is built from the sdist, so it proves that too. The git URL is that of this clone's HEAD.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WAYS = ("wheel", "sdist", "git")
MOST_WHEEL_MB = 80
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

USE = """
import math, os, sys

def refuse_the_network(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        os._exit(9)

sys.addaudithook(refuse_the_network)

import importlib.resources, fastsim, fastsim.cli
from fastsim._scoring.catalog import MODELS

assert fastsim.__file__.startswith(sys.prefix)
for name in ("py.typed", "_native/_core.pyi"):
    assert importlib.resources.files("fastsim").joinpath(name).is_file()
for name in MODELS.keys() - {"accurate"}:
    assert not fastsim.cli.main(["score", "pairs.tsv", "-q", "--model", name, "-o", "out.xlsx"])
texts = ["A dog runs.", "A dog is running.", "Prices fell.", "The dog runs!"]
assert fastsim.top_k("A dog runs.", texts, k=1, method="index")[0].item() == 0
pairs = [(a, b) for a in texts for b in texts]
assert math.isfinite(fastsim.SimilarityRegressor().fit(pairs, [5, 1] * 8).predict(pairs).sum())
"""


def run(*command: object, cwd: Path) -> str:
    words = list(map(str, command))
    return subprocess.check_output(words, cwd=cwd, env=ENVIRONMENT, text=True)


def source(way: str, folder: Path) -> object:
    if way == "git":
        return f"git+{ROOT.as_uri()}"
    flags = ["--sdist"] if way == "sdist" else []
    run(sys.executable, "-m", "build", "--quiet", *flags, "--outdir", "dist", ROOT, cwd=folder)
    if way == "sdist":
        return next(folder.glob("dist/*.tar.gz"))
    wheel = next(folder.glob("dist/*.whl"))
    if (size := wheel.stat().st_size / 1e6) >= MOST_WHEEL_MB:
        sys.exit(f"the wheel has {size:.1f} MB, and must stay under {MOST_WHEEL_MB}")
    print(f"wheel: {size:.1f} MB")
    return wheel


def check(way: str, folder: Path) -> None:
    programs = folder / "venv/bin"
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    run(programs / "pip", "install", "--quiet", "--no-compile", source(way, folder), cwd=folder)
    shutil.copy(ROOT / "examples/pairs.tsv", folder)
    scores = run(programs / "fastsim", "score", "pairs.tsv", "--scores-only", "-q", cwd=folder)
    first, *_, last = map(float, scores.split())
    if not first > 2 > last:
        sys.exit(f"{way}: wrong scores: {scores}")
    run(programs / "python", "-c", USE, cwd=folder)
    print(f"{way}: installs and scores on Python {sys.version.split()[0]}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=WAYS)
    only = parser.parse_args().only
    for way in [only] if only else WAYS:
        with tempfile.TemporaryDirectory() as scratch:
            check(way, Path(scratch))
