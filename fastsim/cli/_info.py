"""Show the version, the SIMD level, the default number of threads, and the models."""

from __future__ import annotations

import argparse
import json
import os
import platform
from importlib.util import find_spec
from typing import Any

import fastsim
from fastsim._engine import runtime
from fastsim._scoring import catalog
from fastsim.cli._parser import Options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(options: Options) -> None:
    facts = {
        "version": fastsim.__version__,
        "python": f"{platform.python_version()} on {platform.system()} {platform.machine()}",
        "simd": runtime.simd_level(),
        "threads": runtime.default_workers(),
    }
    models = [_describe(name, about) for name, about in catalog.MODELS.items()]
    if options.json:
        print(json.dumps({**facts, "models": models}, indent=2))
        return
    for name, value in facts.items():
        print(f"{'SIMD' if name == 'simd' else name:<9}{value}")
    print("models")
    width = max(map(len, catalog.MODELS))
    for model in models:
        missing = "" if model["installed"] else " (not installed)"
        print(f"  {model['name']:<{width}}  {model['description']}{missing}")


def _describe(name: str, about: str) -> dict[str, Any]:
    libraries = ("onnx", "onnxruntime", "tokenizers") if name == "accurate" else ()
    installed = os.path.exists(catalog.bundled_path(name)) and all(map(find_spec, libraries))
    return {"name": name, "description": about, "installed": installed}
