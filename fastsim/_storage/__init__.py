"""The file format of models, resources and indexes."""

from fastsim._storage.atomic import atomic_write
from fastsim._storage.container import BUNDLED, Container, PathLike, read_container, write_container
from fastsim._storage.resource import Resource, array_words, bundled_resource, word_array

__all__ = [
    "BUNDLED",
    "Container",
    "PathLike",
    "Resource",
    "array_words",
    "atomic_write",
    "bundled_resource",
    "read_container",
    "word_array",
    "write_container",
]
