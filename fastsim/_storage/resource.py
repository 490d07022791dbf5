"""Resources: the named arrays that feature groups and regressors are built from."""

import functools
import os
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsim._errors import ModelFileError
from fastsim._storage.container import BUNDLED, Container, PathLike, read_container, write_container


class Resource:
    """One kind of knowledge, such as word vectors, as read-only arrays with JSON notes."""

    def __init__(
        self, kind: str, arrays: Mapping[str, ArrayLike], meta: Mapping[str, Any] | None = None
    ) -> None:
        self.kind = kind
        # A model keeps pointers into the arrays, so none may be replaced.
        self.arrays = MappingProxyType({name: _frozen(array) for name, array in arrays.items()})
        self.meta = dict(meta or {})

    def save(self, path: PathLike) -> None:
        """Write a `.fsr` file, whole or not at all."""
        meta = {"kind": self.kind, "meta": self.meta}
        write_container(path, Container("resource", meta, self.arrays))

    @classmethod
    def load(cls, path: PathLike) -> "Resource":
        _, meta, arrays = read_container(path, "resource")
        if not isinstance(meta.get("kind"), str) or not isinstance(meta.get("meta"), dict):
            raise ModelFileError(f"{os.fspath(path)}: damaged: its manifest is not valid")
        return cls(meta["kind"], arrays, meta["meta"])

    @functools.cached_property
    def _digest(self) -> str:
        import hashlib

        digest = hashlib.sha256(ascii(self.kind).encode())
        for name, array in sorted(self.arrays.items()):
            digest.update(f"{name}{array.dtype.str}{array.shape}".encode())
            digest.update(array.ravel().view(np.uint8).data)
        return digest.hexdigest()[:16]

    def __reduce__(self) -> tuple[Any, ...]:
        return Resource, (self.kind, dict(self.arrays), self.meta)

    def __deepcopy__(self, memo: object) -> "Resource":
        # scikit-learn's clone copies every parameter, and these arrays never change.
        return self

    def __repr__(self) -> str:
        size = sum(array.nbytes for array in self.arrays.values())
        return f"<Resource {self.kind!r}, {size / 1e6:.1f} MB>"


@functools.cache
def bundled_resource(kind: str) -> Resource:
    return Resource.load(os.path.join(BUNDLED, f"{kind}.fsr"))


def word_array(words: Iterable[str]) -> NDArray[np.uint8]:
    """A word list in the form that the core's Vocabulary reads."""
    words = list(words)
    joined = "".join(f"{word}\n" for word in words)
    if joined.count("\n") != len(words):
        raise ValueError("a word holds a line break")
    return np.frombuffer(joined.encode(), np.uint8)


def array_words(array: NDArray[np.uint8]) -> list[str]:
    """The inverse of `word_array`."""
    return array.tobytes().decode().split("\n")[:-1]


def _frozen(values: ArrayLike) -> NDArray[Any]:
    """The core checks arrays once and then trusts them, so one that could change is copied."""
    array = np.asarray(values)
    is_plain = array.flags.c_contiguous and array.flags.aligned and array.dtype.isnative
    if _can_change(array) or not is_plain:
        array = array.astype(array.dtype.newbyteorder("="), order="C")
        array.flags.writeable = False
    return array


def _can_change(array: object) -> bool:
    return isinstance(array, np.ndarray) and (array.flags.writeable or _can_change(array.base))
