"""The layout of a word's record, and the core's categories, as csrc/aligner/ has them."""

import numpy as np
from numpy.typing import NDArray

TRAITS, STATE, PROFILE_BYTES = 16, 16, 64
WORD_WEIGHT_STEPS = 8192

RELATIONS = (
    "none same inflection spelling synonym paraphrase derived broader joined close less_exact "
    "sibling other_prefix antonym opposed_prefix other_amount other_unit other_date other_code"
).split()
KINDS = "word rare_word non_word foreign number quantity date code symbol markup".split()
SLOTS = 6
MARKERS = (
    "other edge determiner conjunction comma by to from of preposition be negation comparison "
    "clause name value"
).split()


def unpack(records: NDArray[np.int8]) -> NDArray[np.void]:
    """A copy with named fields: the vector, then Profile of weights.hpp."""
    fields = [
        ("vector", "i1", records.shape[1] - PROFILE_BYTES),
        ("traits", "i1", TRAITS),
        ("value", "i1", STATE),
        ("gate", "u1", STATE),
        ("signature", "<u8"),
        ("weights", "<u2", 2),
        ("lemma_and_marker", "<u4"),
    ]
    return records.copy().view(fields)[:, 0]


def pack(records: NDArray[np.void]) -> NDArray[np.int8]:
    return records.view(np.int8).reshape(len(records), -1)
