from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.ragged import Ragged
from fastsim._storage import Resource

# common.pxi
def simd_level() -> str: ...
def select_simd(name: str) -> bool: ...

# texts.pxi
class TextBatch:
    @staticmethod
    def from_objects(
        items: Sequence[object], check_missing: Callable[[object, int], None]
    ) -> TextBatch: ...
    @staticmethod
    def from_arrow(column: object) -> TextBatch | None: ...
    def take(self, positions: NDArray[np.int64]) -> TextBatch: ...
    def with_empty_for_missing(self) -> TextBatch: ...
    def __len__(self) -> int: ...
    def __getitem__(self, position: int, /) -> str | None: ...

def strip_accents(word: str) -> str: ...
def normal_forms(
    batch: TextBatch, workers: int, tokenizer: int, lenient: bool = False
) -> list[str]: ...
def tokenize(
    batch: TextBatch, workers: int, tokenizer: int = 1
) -> tuple[NDArray[np.object_], NDArray[np.int32], NDArray[np.int64]]: ...

# values.pxi
class TypedValue:
    spelling: str
    kind: str
    like: tuple[str, str]
    identity: int
    amount: float
    def relation(self, other: TypedValue) -> str: ...

def read_values(text: str, decimal_comma: bool = False) -> list[TypedValue]: ...

# engine.pxi
TRACED_PASSAGE: np.dtype[np.void]

def group_names() -> list[str]: ...

class Plan:
    resources: dict[str, Resource]
    def __init__(
        self,
        groups: Iterable[str],
        options: Mapping[str, float],
        functions: Mapping[str, int],
        find_resource: Callable[[str], Resource],
    ) -> None: ...
    @property
    def columns(self) -> list[str]: ...
    @property
    def tokenizer(self) -> int: ...
    @property
    def limits(self) -> tuple[int, int]: ...
    @property
    def unread_options(self) -> list[str]: ...

class Engine:
    def __init__(
        self, plan: Plan, regressor: Resource | None, rules: Any = None, with_vectors: bool = False
    ) -> None: ...
    @property
    def limits(self) -> tuple[int, int]: ...
    def radii(self, thresholds: NDArray[np.float32]) -> NDArray[np.float32]: ...
    def text_statuses(self, texts: TextBatch, workers: int) -> NDArray[np.uint8]: ...
    def text_vectors(
        self, texts: TextBatch, workers: int, lenient: bool
    ) -> tuple[NDArray[np.int8], NDArray[np.float32], NDArray[np.uint8]]: ...
    def paired(
        self,
        left: TextBatch,
        right: TextBatch,
        workers: int,
        lenient: bool,
        cutoff: float = 0,
        with_rows: bool = False,
    ) -> Any: ...
    def crossed(
        self, left: TextBatch, right: TextBatch, workers: int, lenient: bool, cutoff: float = 0
    ) -> Any: ...
    def indexed(
        self,
        texts: TextBatch,
        first: NDArray[np.int64],
        second: NDArray[np.int64],
        workers: int,
        lenient: bool,
        cutoff: float = 0,
    ) -> Any: ...
    def single(self, left: str, right: str, lenient: bool, cutoff: float = 0) -> float: ...
    def trace_passages(self, left: str, right: str) -> NDArray[np.void]: ...

# vectors.pxi
NEAR_PAIR: np.dtype[np.void]

def near_pairs(
    queries: NDArray[np.int8],
    query_scales: NDArray[np.float32],
    rows: NDArray[np.int8],
    row_scales: NDArray[np.float32],
    least: NDArray[np.float32],
    ends: NDArray[np.int64],
    workers: int,
) -> NDArray[np.void]: ...

# search.pxi
def nearest_rows(
    queries: NDArray[np.int8],
    query_scales: NDArray[np.float32],
    least: NDArray[np.float32],
    ends: NDArray[np.int64],
    probes: NDArray[np.int64],
    rows: NDArray[np.int8],
    row_scales: NDArray[np.float32],
    ids: NDArray[np.int64] | None,
    cell_begins: NDArray[np.int64],
    cell_ends: NDArray[np.int64],
    count: int,
    workers: int,
) -> tuple[NDArray[np.float32], NDArray[np.int64]]: ...
def make_coarse(
    values: NDArray[np.int8], row_scales: NDArray[np.float32]
) -> tuple[NDArray[np.uint8], NDArray[np.float32]]: ...
def coarse_nearest(
    query_values: NDArray[np.int8],
    query_scale: float,
    values: NDArray[np.int8],
    row_scales: NDArray[np.float32],
    codes: NDArray[np.uint8],
    scales: NDArray[np.float32],
    least: float,
    count: int,
) -> tuple[NDArray[np.float32], NDArray[np.int64]]: ...
def compare_sketches(
    left: NDArray[np.uint64],
    i: NDArray[np.int64],
    right: NDArray[np.uint64],
    j: NDArray[np.int64],
    cosines: NDArray[np.float32],
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]: ...
def pair_cosines(
    left_values: NDArray[np.int8],
    left_scales: NDArray[np.float32],
    i: NDArray[np.int64],
    right_values: NDArray[np.int8],
    right_scales: NDArray[np.float32],
    j: NDArray[np.int64],
) -> NDArray[np.float32]: ...
def first_equal(batch: TextBatch) -> NDArray[np.int64]: ...
def text_hashes(batch: TextBatch) -> NDArray[np.uint64]: ...
def number_keys(batch: TextBatch) -> NDArray[np.uint64]: ...
def text_sizes(batch: TextBatch) -> NDArray[np.int64]: ...
def join_batches(batches: list[TextBatch]) -> TextBatch: ...
def pack_texts(batch: TextBatch) -> tuple[NDArray[np.uint8], NDArray[np.int64]]: ...
def unpack_texts(data: NDArray[np.uint8], offsets: NDArray[np.int64]) -> TextBatch: ...
def common_phrases(batch: TextBatch) -> NDArray[np.uint64]: ...
def own_texts(
    batch: TextBatch, phrases: NDArray[np.uint64], workers: int
) -> tuple[TextBatch, NDArray[np.uint64], NDArray[np.bool_]]: ...
def differing_texts(batch: TextBatch, others: TextBatch, workers: int) -> TextBatch: ...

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

class WordMatrices:
    def __init__(self, plan: Plan, by_vectors: bool) -> None: ...
    def shapes(self, left: TextBatch, right: TextBatch, workers: int) -> NDArray[np.int64]: ...
    def fill(self, left: TextBatch, right: TextBatch, workers: int, out: Ragged) -> None: ...

# words.pxi
class Lemmatizer:
    def __init__(self, resource: Resource) -> None: ...
    def lemmas(self, words: TextBatch, tags: TextBatch) -> list[str]: ...

class WordNet:
    def __init__(self, resource: Resource) -> None: ...
    def similarities(
        self, left: TextBatch, right: TextBatch, workers: int
    ) -> NDArray[np.float32]: ...

# syntax.pxi
def syntax_label_names(task: str) -> list[str]: ...

class SyntaxAnnotator:
    def __init__(self, task: str, resources: Iterable[Resource]) -> None: ...
    def labels(self, text: str) -> list[int]: ...

class SyntaxTrainer:
    def __init__(self, task: str, tagger: Resource, weight_count: int, margin: int) -> None: ...
    def learn(self, text: str, gold: list[int]) -> None: ...
    def averaged_weights(self) -> NDArray[np.float32]: ...

# predict.pxi
class Predictor:
    def __init__(self, regressor: Resource, width: int) -> None: ...
    def predict(self, rows: NDArray[np.float32], workers: int) -> NDArray[np.float32]: ...

# aligner.pxi
CONFLICT_NAMES: tuple[str, ...]
TRACED_WORD: np.dtype[np.void]

MATCHER_UNIT: np.dtype[np.void]
MATCHER_CELL: np.dtype[np.void]

def matcher_units(
    plan: Plan, texts: TextBatch, as_pairs: bool
) -> tuple[NDArray[np.uint32], NDArray[np.void], NDArray[np.void]]: ...
def value_trigger_words() -> list[str]: ...

EXPLAINED_UNIT: np.dtype[np.void]
MATCHER_RECORD: np.dtype[np.void]

class MatcherInspector:
    def __init__(self, plan: Plan, guards: Resource) -> None: ...
    def trace(self, left: str, right: str) -> tuple[NDArray[np.void], float]: ...
    def record_ids(self, text: str) -> NDArray[np.uint16]: ...

class AlignerInspector:
    def __init__(self, plan: Plan) -> None: ...
    def trace(self, left: str, right: str) -> NDArray[np.void]: ...

# coverage.pxi
COVERED_WORD: np.dtype[np.void]
COVERED_CLAIM: np.dtype[np.void]
PART_IN_TEXT: np.dtype[np.void]

def trace_coverage(
    plan: Plan, parts: TextBatch, wholes: TextBatch
) -> tuple[NDArray[np.void], NDArray[np.void]]: ...

class PartIndex:
    def __init__(self, plan: Plan, parts: TextBatch, workers: int, lenient: bool) -> None: ...
    def find(
        self, texts: TextBatch, most: int, workers: int, lenient: bool
    ) -> NDArray[np.void] | None: ...

# leaks.pxi
LEAK_CANDIDATE: np.dtype[np.void]
LEAK_MEASURES: tuple[str, ...]

class TermReader:
    def __init__(self, matcher: Resource) -> None: ...

class LeakIndex:
    def __init__(
        self, reader: TermReader, items: TextBatch, workers: int, lenient: bool
    ) -> None: ...
    def find(
        self, texts: TextBatch, most: int, workers: int, lenient: bool
    ) -> tuple[NDArray[np.void], NDArray[np.float32]] | None: ...

# retrieval.pxi
RELEVANT_TEXT: np.dtype[np.void]

class RelevanceIndex:
    def __init__(
        self, reader: TermReader, texts: TextBatch, workers: int, lenient: bool
    ) -> None: ...
    def find(
        self, queries: TextBatch, k: int, excerpts: bool, workers: int, lenient: bool
    ) -> NDArray[np.void]: ...
    def passage(self, text: int, begin: int, end: int) -> str: ...

# metrics.pxi
class MetricRun:
    def __init__(
        self,
        hypotheses: TextBatch,
        references: TextBatch,
        offsets: NDArray[np.int64] | None,
        workers: int,
        lenient: bool,
    ) -> None: ...
    def bleu(self) -> NDArray[np.float64]: ...
    def bleu_counts(self) -> NDArray[np.float64]: ...
    def ter_counts(self) -> NDArray[np.float64]: ...
    def chrf(self, word_order: int, beta: float) -> NDArray[np.float64]: ...
    def chrf_counts(self, word_order: int, beta: float) -> NDArray[np.float64]: ...
    def rouge(self, variant: int, stem: bool) -> NDArray[np.float64]: ...
    def nist(self, order: int, cumulative: bool) -> NDArray[np.float64]: ...
    def meteor(self, plan: Plan, modules: int, normalize: bool) -> NDArray[np.float64]: ...
    def beer(self, plan: Plan) -> NDArray[np.float64]: ...

class LanguageIdentifier:
    def __init__(self, resource: Any) -> None: ...
    def glossary_pieces(
        self, glossary: Any, english: NDArray[np.uint8], batch: TextBatch, language: int
    ) -> NDArray[np.uint32]: ...

class LanguageWatch:
    def __init__(self, open_identifier: Any, warn: Any, matcher: Plan | None = None) -> None: ...
    def batches(self, *batches: TextBatch) -> tuple[TextBatch, ...]: ...
    def pair(self, left: str, right: str) -> None: ...

def glossary_keys(words: TextBatch, variants: NDArray[np.uint8]) -> NDArray[np.uint64]: ...

class Sameness:
    def __init__(
        self, matcher: Plan, scorer: Engine, radius: float, lexicon: Any, has_judges_vectors: bool
    ) -> None: ...
    def reworded(
        self, left: TextBatch, right: TextBatch, workers: int, cutoff: float
    ) -> NDArray[np.float32]: ...
    def sketches(self, texts: TextBatch, workers: int) -> NDArray[np.uint64]: ...
    def guards(self, left: str, right: str) -> tuple[bool, bool, bool]: ...
    def paired(
        self, left: TextBatch, right: TextBatch, workers: int, lenient: bool, cutoff: float
    ) -> NDArray[np.float32]: ...
    def indexed(
        self,
        texts: TextBatch,
        first: NDArray[np.int64],
        second: NDArray[np.int64],
        workers: int,
        lenient: bool,
        cutoff: float,
    ) -> NDArray[np.float32]: ...
    def explain(
        self, left: str, right: str
    ) -> tuple[float, int, tuple[int, int], tuple[int, int]]: ...

def block_rows(queries: Any, rows: Any, k: int, budget: int, workers: int) -> NDArray[np.int32]: ...
def dot_rows(
    rows: Any, i: NDArray[np.int64], j: NDArray[np.int64], workers: int
) -> NDArray[np.float32]: ...
def credit_words(
    vocabulary: TextBatch,
    starts: NDArray[np.int64],
    words: NDArray[np.int32],
    fields: NDArray[np.int32],
    short_credits: NDArray[np.float32],
    i: NDArray[np.int64],
    j: NDArray[np.int64],
    workers: int,
) -> NDArray[np.float32]: ...
def read_cells(cells: TextBatch, decimal_comma: bool, workers: int) -> NDArray[np.float64]: ...
