"""The distinct rows of both tables, as words weighted by how rare they are in these tables."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from fastsim._engine.texts import as_batch
from fastsim._linking.arrays import Flags, Floats, Ids
from fastsim._linking.fields import Field, joined
from fastsim._linking.kinds import SHORT_CREDITS, Cells, read_cells
from fastsim._linking.tables import TEXT, Columns
from fastsim._native import _core

# A cell counts for no more than this many words, or a description would drown a name.
_FULL_CELL = 10
# Runs of characters come from the start of a long cell, which bounds memory. All its words count.
_GRAM_CHARACTERS, _GRAM_BITS = 256, 20
_ROWS_AT_ONCE = 8192


class Records:
    """Records below `split` are the left table's. A table linked with itself has only those.

    Rows whose compared cells read the same are one record; `ids` gives each row's, for each side.
    """

    def __init__(self, left: Columns, right: Columns | None, fields: Sequence[Field]) -> None:
        self.fields, self.is_one_table = fields, right is None
        sides = [[read_cells(joined(left, f.left, "left"), f.kind) for f in fields]]
        if right is not None:
            sides.append([read_cells(joined(right, f.right, "right"), f.kind) for f in fields])
        firsts, ids, hashes = zip(*map(_distinct, sides), strict=True)
        self.split, self.hashes = len(firsts[0]), np.concatenate(hashes)
        self.ids: tuple[Ids, Ids] = ids[0], ids[0] if right is None else ids[1] + self.split
        self.cells = [
            Cells(
                pa.concat_arrays([c.words.take(at) for c, at in zip(both, firsts, strict=True)]),
                np.concatenate([c.values[at] for c, at in zip(both, firsts, strict=True)]),
            )
            for both in zip(*sides, strict=True)
        ]
        self.short_credits = np.array([SHORT_CREDITS.get(f.kind, 0) for f in fields], np.float32)
        self._read_words()

    def __len__(self) -> int:
        return len(self.hashes)

    def _read_words(self) -> None:
        """Lays every record's words end to end, field after field."""
        lists = [pc.ascii_split_whitespace(_with_hyphens_as(c.words, " ")) for c in self.cells]
        words = pa.concat_arrays([part.flatten() for part in lists])
        owners = [pc.list_parent_indices(part).to_numpy() for part in lists]
        cell = np.concatenate([rows * len(lists) + at for at, rows in enumerate(owners)])
        order = np.flatnonzero(pc.binary_length(words).to_numpy())
        order = order[np.argsort(cell[order], kind="stable")]
        encoded, cell = words.take(order).dictionary_encode(), cell[order]
        record, field = np.divmod(cell, len(lists))
        self.vocabulary = as_batch(encoded.dictionary)
        self.words, self.word_fields = encoded.indices.to_numpy(), field.astype(np.int32)
        self.starts = np.searchsorted(record, np.arange(len(self) + 1))
        has_digit = pc.match_substring_regex(encoded.dictionary, r"\d")
        self.has_digit = has_digit.to_numpy(zero_copy_only=False)[self.words]
        sizes = np.bincount(cell, minlength=len(self) * len(lists))
        self.damping = np.minimum(1, _FULL_CELL / np.maximum(sizes, 1)).reshape(-1, len(lists))
        self.rarities = _rarity(self._word_counts(slice(None)))[self.words]
        self.weights = self.rarities * self.damping.ravel()[cell].astype(np.float32)

    def word_records(self) -> Ids:
        """The record that each of `words` belongs to."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def word_vectors(self, of_fields: Flags | None = None) -> sparse.csr_matrix:
        """TF-IDF of the words in all fields, or in some."""
        at = slice(None) if of_fields is None else of_fields[self.word_fields]
        return _unit_tf_idf(self._word_counts(at))

    def _word_counts(self, at: slice | Flags) -> sparse.csr_matrix:
        records, shape = self.word_records()[at], (len(self), len(self.vocabulary))
        damping = self.damping[records, self.word_fields[at]].astype(np.float32)
        return sparse.csr_matrix((damping, (records, self.words[at])), shape)

    def gram_vectors(self) -> sparse.csr_matrix:
        """TF-IDF of the runs of three characters in each record."""
        parts = []
        for start in range(0, len(self) or 1, _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            counts = (
                _gram_counts(cells.words[rows], self.damping[rows, at])
                for at, cells in enumerate(self.cells)
            )
            parts.append(sum(counts))
        return _unit_tf_idf(sparse.vstack(parts, "csr"))


def _distinct(cells: list[Cells]) -> tuple[Ids, Ids, np.ndarray]:
    """The first row of each record, each row's record, and a hash of each record."""
    parts = [c.words for c in cells] + [pa.array(c.values).cast(TEXT) for c in cells]
    rows = as_batch(pc.binary_join_element_wise(*parts, pa.scalar("\t", TEXT)))
    firsts, ids = np.unique(_core.first_equal(rows), return_inverse=True)
    return firsts, ids, _core.text_hashes(rows)[firsts]


def _with_hyphens_as(words: pa.Array, replacement: str) -> pa.Array:
    return pc.replace_substring(words, "-", replacement)


def _gram_counts(words: pa.Array, weights: Floats) -> sparse.csr_matrix:
    cells = _with_hyphens_as(words, "").to_pylist()
    text = "".join(f" {cell[:_GRAM_CHARACTERS]} \n" for cell in cells)
    letters = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.uint64)
    is_end = letters == ord("\n")
    at = np.flatnonzero(~(is_end[:-2] | is_end[1:-1] | is_end[2:]) & (letters[1:-1] != ord(" ")))
    grams = letters[at] << np.uint64(42) | letters[at + 1] << np.uint64(21) | letters[at + 2]
    keys = (grams * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _GRAM_BITS)).astype(np.int32)
    rows = np.cumsum(is_end)[at]
    shape = len(words), 1 << _GRAM_BITS
    return sparse.csr_matrix((weights[rows].astype(np.float32), (rows, keys)), shape)


def _rarity(counts: sparse.csr_matrix) -> Floats:
    """1 for a column that two records have, falling towards 0 as all do.

    A few rows say little of what is rare, so they count as part of a larger table.
    """
    total = counts.shape[0] + 20
    holders = np.maximum(np.bincount(counts.indices, minlength=counts.shape[1]), 2)
    return np.asarray(np.log1p(total / holders) / np.log1p(total / 2), np.float32)


def _unit_tf_idf(counts: sparse.csr_matrix) -> sparse.csr_matrix:
    counts.sort_indices()
    counts.data = np.minimum(counts.data, np.sqrt(counts.data)) * _rarity(counts)[counts.indices]
    norms = np.sqrt(np.asarray(counts.power(2).sum(axis=1)).ravel())
    counts.data /= np.repeat(norms, np.diff(counts.indptr))
    return counts
