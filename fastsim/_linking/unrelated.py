"""Finds fields that only look comparable, such as the day on which each table got its row.

They disagree in every true link, and would hide them all. They show themselves in the pairs that
names and addresses make clear, where they agree no more than in pairs at random.
"""

import numpy as np

from fastsim._linking.arrays import Ids
from fastsim._linking.candidates import BUDGET
from fastsim._linking.evidence import field_agreements
from fastsim._linking.fields import Field
from fastsim._linking.kinds import name_words
from fastsim._linking.records import Records
from fastsim._native import _core

_BIRTH_NAMES = {"birth", "birthday", "birthdate", "born", "dob"}
_SAMPLE, _LEAST_PAIRS, _LEAST_GAIN = 1000, 3, 0.08
# A pair is clear by its cosine and its margin. Namesakes are clear too, so either this share of
# a table must have such a partner, or the pair must share more rare words than a name has.
_CLEAR_COSINE, _CLEAR_MARGIN, _USUAL_SHARE = 0.6, 0.1, 0.3
_SURE_COSINE, _SURE_WEIGHT = 0.85, 3.0


def related_fields(records: Records, workers: int) -> list[Field]:
    fields = list(records.fields)
    kinds = np.array([field.kind for field in fields])
    is_kept = np.isin(kinds, ("name", "address", "phone"))
    is_kept[np.flatnonzero(np.isin(kinds, ("name", "text")))[:1]] = True
    # In one table, such a field may be all that tells one customer's orders apart.
    if records.is_one_table or is_kept.all() or not 0 < records.split < len(records):
        return fields
    i, j = _clear_pairs(records, is_kept, workers)
    clear, at_random = (field_agreements(records, i, rows) for rows in (j, np.roll(j, 1)))
    for at, field in enumerate(fields):
        known = [column[np.isfinite(column)] for column in (clear[:, at], at_random[:, at])]
        is_kept[at] |= (
            min(map(len, known)) < _LEAST_PAIRS
            or known[0].mean() > min(known[1].mean() + _LEAST_GAIN, 0.5)
            or not _BIRTH_NAMES.isdisjoint(name_words(" ".join(field.left + field.right)))
        )
    return [field for field, kept in zip(fields, is_kept, strict=True) if kept]


def _clear_pairs(records: Records, by_fields: np.ndarray, workers: int) -> tuple[Ids, Ids]:
    vectors = records.word_vectors(by_fields)
    weights = np.bincount(
        records.word_records(), records.weights * by_fields[records.word_fields], len(records)
    )
    sides = np.arange(records.split), np.arange(records.split, len(records))
    found = []
    for own, other in (sides, sides[::-1]):
        asked = own[:: 1 + len(own) // _SAMPLE].copy()
        nearest = _core.block_rows(vectors[asked], vectors[other], 2, BUDGET, workers).T
        best, second = (
            _core.dot_rows(vectors, asked, other[n], workers) * (n >= 0) for n in nearest
        )
        is_clear = (best >= _CLEAR_COSINE) & (best - second >= _CLEAR_MARGIN)
        if is_clear.mean() < _USUAL_SHARE:
            is_clear &= (best >= _SURE_COSINE) & (weights[asked] >= _SURE_WEIGHT)
        found.append(np.sort([asked, other[nearest[0]]], axis=0)[:, is_clear])
    i, j = np.ascontiguousarray(np.unique(np.concatenate(found, axis=1), axis=1))
    return i, j
