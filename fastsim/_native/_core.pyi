from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._ragged import Ragged
from fastsim._storage import Resource

# common.pxi
def simd_level() -> str: ...
def select_simd(name: str) -> bool: ...

# texts.pxi
TOKENIZER_VERSION: int

class TextBatch:
    @staticmethod
    def from_objects(
        items: tuple[object, ...], check_missing: Callable[[object, int], None]
    ) -> TextBatch: ...
    @staticmethod
    def from_arrow(column: object) -> TextBatch | None: ...
    def take(self, positions: NDArray[np.int64]) -> TextBatch: ...
    def __len__(self) -> int: ...
    def __getitem__(self, position: int) -> str | None: ...

def tokenize(
    batch: TextBatch, workers: int
) -> tuple[NDArray[np.object_], NDArray[np.int32], NDArray[np.int64]]: ...

# engine.pxi
def group_versions() -> dict[str, int]: ...

class Plan:
    resources: dict[str, Resource]
    columns: list[str]
    def __init__(
        self,
        groups: Iterable[str],
        options: Mapping[str, float],
        functions: Mapping[str, int],
        find_resource: Callable[[str], Resource],
    ) -> None: ...

class Engine:
    def __init__(self, plan: Plan, regressor: Resource | None) -> None: ...
    def paired(self, left: TextBatch, right: TextBatch, workers: int, lenient: bool) -> Any: ...
    def crossed(self, left: TextBatch, right: TextBatch, workers: int, lenient: bool) -> Any: ...
    def indexed(
        self,
        texts: TextBatch,
        first: NDArray[np.int64],
        second: NDArray[np.int64],
        workers: int,
        lenient: bool,
    ) -> Any: ...
    def single(self, left: str, right: str, lenient: bool) -> float: ...

# kernels.pxi
def fill_levenshtein(
    left: TextBatch, right: TextBatch, crossed: bool, workers: int, out: NDArray[Any]
) -> None: ...
def fill_ngram_overlap(
    left: TextBatch,
    right: TextBatch,
    of_tokens: bool,
    lowercase: bool,
    workers: int,
    out: NDArray[Any],
) -> None: ...
def fill_alignments(matrices: Ragged, threshold: float, workers: int, out: Ragged) -> None: ...
def fill_word_order(alignments: Ragged, workers: int, out: NDArray[Any]) -> None: ...

# words.pxi
class Lemmatizer:
    def __init__(self, resource: Resource) -> None: ...
    def lemmas(self, words: TextBatch, tags: TextBatch) -> list[str]: ...

class WordNet:
    def __init__(self, resource: Resource) -> None: ...
    def similarities(
        self, left: TextBatch, right: TextBatch, workers: int
    ) -> NDArray[np.float32]: ...
