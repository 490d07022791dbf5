"""Checks that no folder of csrc/ includes one above it, and that builtins stay in their header."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

#: From the bottom up. A file may include its own folder and those before it.
ORDER = """
    base simd text values predict engine kernels syntax lexical metrics languages matcher aligner
    documents coverage same explain terms leaks retrieval scoring features search linking api
""".split()
_MAY_USE_BUILTINS = ("base/compiler.hpp", "simd/level.hpp", "simd/level.cpp")
_INCLUDE = re.compile(r'(?:#include|#define \w+)\s+"(\w+)/[\w/]+\.(?:hpp|inc)"')
_BUILTIN = re.compile(r"__builtin_\w+|__attribute__|\[\[gnu::")


def faults(root: Path) -> Iterator[str]:
    for path in sorted(root.glob("*/**/*.*")):
        name = path.relative_to(root)
        folder = name.parts[0]
        if folder not in ORDER:
            yield f"{path}: give {folder}/ a place in ORDER, in {__file__}"
            continue
        allowed = ORDER[: ORDER.index(folder) + 1]
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if (include := _INCLUDE.match(line)) and include[1] not in allowed:
                yield f"{path}:{number}: {folder}/ may not include {include[1]}/, which is above it"
            if (builtin := _BUILTIN.search(line)) and name.as_posix() not in _MAY_USE_BUILTINS:
                yield f"{path}:{number}: use a name from base/compiler.hpp for {builtin[0]}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(__file__).parent.parent / "csrc")) or None)
