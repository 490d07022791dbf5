"""Builds the one extension: every C++ file in csrc/, behind the Cython bindings."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

if sys.platform == "win32":
    sys.exit("fastsim builds with GCC or Clang on Linux and macOS; on Windows, use WSL.")

# GCC 13 takes an item of a temporary Span for a dangling reference; Clang has no such warning.
STRICT = ["-Werror", "-Wno-unknown-warning-option", "-Wno-dangling-reference"]
FLAGS = [
    "-std=c++17",
    "-O3",
    "-g0",
    "-Wall",
    "-Wextra",
    "-pthread",
    "-fvisibility=hidden",
    "-fno-math-errno",
    # Python's own flags include -fwrapv, which keeps loops from being vectorised.
    "-fno-wrapv",
    # Fusing a*b+c on some CPUs only would make scores differ between SIMD paths.
    "-ffp-contract=off",
    *(STRICT if os.environ.get("FASTSIM_WERROR") else []),
]
# The generated bindings are long, and no inner loop lives in them. They leave at zero the fields
# that a new Python adds to its type objects.
BINDING_FLAGS = ["-O1", "-fwrapv", "-Wno-missing-field-initializers"]


def files(pattern: str) -> list[str]:
    return sorted(path.as_posix() for path in Path().glob(pattern))


class ParallelBuild(build_ext):
    """setuptools compiles the files of one extension one after another; this uses every core."""

    def build_extension(self, ext: Extension) -> None:
        compile_files = self.compiler.compile

        def compile_each(sources: list[str], extra_postargs: list[str], **rest: Any) -> list[str]:
            def compile_one(source: str) -> str:
                flags = extra_postargs + ([] if source.startswith("csrc") else BINDING_FLAGS)
                return compile_files([source], extra_postargs=flags, **rest)[0]

            with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
                return list(pool.map(compile_one, reversed(sources)))

        self.compiler.compile = compile_each
        super().build_extension(ext)


core = Extension(
    "fastsim._native._core",
    sources=["fastsim/_native/_core.pyx", *files("csrc/**/*.cpp")],
    depends=[*files("csrc/**/*.hpp"), *files("csrc/**/*.inc"), "fastsim/_native/bridge.hpp"],
    include_dirs=["csrc", "fastsim/_native"],
    language="c++",
    extra_compile_args=FLAGS,
    extra_link_args=["-pthread"],
)

setup(
    ext_modules=cythonize([core], language_level=3, quiet=True),
    cmdclass={"build_ext": ParallelBuild},
)
