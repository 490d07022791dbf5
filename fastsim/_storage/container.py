"""The container: a header, a JSON manifest, then aligned arrays. See docs/model-files.md."""

import io
import json
import math
import mmap
import os
import struct
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastsim._errors import ModelFileError
from fastsim._storage.atomic import atomic_write

PathLike: TypeAlias = str | os.PathLike[str]

BUNDLED = os.path.join(os.path.dirname(os.path.dirname(__file__)), "data")
# English text never reads this large file, so neither may a checksum. Any bytes in it are safe.
_READ_ON_DEMAND = os.path.join(BUNDLED, "glossary.fsr")
FORMAT_VERSION = 1
MAGIC = b"FASTSIM\0"
# Magic, format version, CRC-32 of all that follows it, file size, manifest size.
HEADER = struct.Struct("<8sIIQQ")
CHECKSUM_END = 16
ALIGNMENT = 64
DTYPES = frozenset({"|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8", "<f2", "<f4", "<f8"})


class Container(NamedTuple):
    """`holds` is "model", "resource" or "index"; `meta` is JSON."""

    holds: str
    meta: dict[str, Any]
    arrays: Mapping[str, NDArray[Any]]


def write_container(path: PathLike, container: Container) -> None:
    parts: list[bytes | memoryview] = []
    places, size = {}, 0
    for name, array in container.arrays.items():
        if array.dtype.str not in DTYPES:
            raise TypeError(f"array {name!r} holds {array.dtype}, which can't be saved")
        places[name] = {"dtype": array.dtype.str, "shape": array.shape, "offset": size}
        parts += [array.ravel().view(np.uint8).data, bytes(-array.nbytes % ALIGNMENT)]
        size += array.nbytes + len(parts[-1])
    description = {"holds": container.holds, "meta": container.meta, "arrays": places}
    manifest = json.dumps(description, allow_nan=False, separators=(",", ":")).encode()
    manifest += b" " * (-(HEADER.size + len(manifest)) % ALIGNMENT)
    sizes = (HEADER.size + len(manifest) + size, len(manifest))

    checksum = zlib.crc32(HEADER.pack(MAGIC, FORMAT_VERSION, 0, *sizes)[CHECKSUM_END:])
    for part in (manifest, *parts):
        checksum = zlib.crc32(part, checksum)
    with atomic_write(path) as file:
        file.writelines([HEADER.pack(MAGIC, FORMAT_VERSION, checksum, *sizes), manifest, *parts])


def read_container(path: PathLike, holds: str) -> Container:
    """Its arrays are read-only."""
    with open(os.fspath(path), "rb") as file:
        is_ours = os.fstat(file.fileno()).st_size > 0 and file.peek(len(MAGIC)).startswith(MAGIC)
        data = _contents(file) if is_ours else memoryview(b"")
    try:
        return _parse(data, holds, sums=os.fspath(path) != _READ_ON_DEMAND)
    except ModelFileError as error:
        raise ModelFileError(f"{os.fspath(path)}: {error}") from None


def _contents(file: io.BufferedReader) -> memoryview:
    """Only bundled files are mapped: a user's file may be written over while it is in use."""
    if os.path.dirname(file.name) == BUNDLED:
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    aligned = mmap.mmap(-1, os.fstat(file.fileno()).st_size, flags=mmap.MAP_PRIVATE)
    return memoryview(aligned)[: file.readinto(aligned)].toreadonly()


def _parse(data: memoryview, holds: str, *, sums: bool = True) -> Container:
    if len(data) < HEADER.size or data[: len(MAGIC)] != MAGIC:
        raise ModelFileError(f"not a fastsim {holds} file")
    _, version, checksum, file_size, manifest_size = HEADER.unpack_from(data)
    if version != FORMAT_VERSION:
        raise ModelFileError(
            f"the file has format {version} and this release reads format {FORMAT_VERSION}; "
            "it is damaged, or needs a newer fastsim"
        )
    if file_size != len(data):
        raise ModelFileError(f"damaged: it has {len(data):,} bytes and should have {file_size:,}")
    if sums and zlib.crc32(data[CHECKSUM_END:]) != checksum:
        raise ModelFileError("damaged: its checksum is wrong")
    start = HEADER.size + manifest_size
    try:
        if start > len(data) or start % ALIGNMENT:
            raise ValueError("its size is wrong")
        text = bytes(data[HEADER.size : start])
        manifest = json.loads(text, parse_float=_finite, parse_constant=_finite)
        arrays = {name: _view(data[start:], **place) for name, place in manifest["arrays"].items()}
        container = Container(manifest["holds"], {**manifest["meta"]}, arrays)
        "".join(arrays).encode()  # JSON can spell a lone surrogate, which no name may hold
    except (
        ValueError,
        TypeError,
        KeyError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise ModelFileError(f"damaged: its manifest is not valid ({error})") from None
    if container.holds != holds:
        raise ModelFileError(f"expected a fastsim {holds} file, but it holds {container.holds!r}")
    return container


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError("a number is not finite")
    return number


def _view(data: memoryview, dtype: str, shape: list[int], offset: int) -> NDArray[Any]:
    whole_numbers = all(type(n) is int and n >= 0 for n in [*shape, offset])
    if dtype not in DTYPES or not whole_numbers or offset % ALIGNMENT:
        raise ValueError("an array has a bad type, shape or offset")
    return np.frombuffer(data, dtype, math.prod(shape), offset).reshape(shape)
