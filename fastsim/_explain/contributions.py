"""Splits a raw score among the features, for any regressor."""

import re
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float32]

_ORDERS = 32
# The columns of the aligner in saved models, by what a reader would call them.
_READABLE = {
    r"(both|one)_english|same_language": "languages",
    r"spelling_cosine": "spelling",
    r"unknown_(low|high)": "unknown words",
    r"one_negated": "negation conflict",
    r"topic_cosine|fast_topic": "topic",
    r"fast_(number|name)_gap_(low|high)": r"unmatched \1s",
    r"fast_(\w*gap|missing_weight)_(low|high)": "matched words",
    r"fast_trait_\d+_(low|high)": "kinds of unmatched words",
    r"(matched|\w+_share|shared_rare_words|unmatched_weight)_(low|high)": "matched words",
    r"same_words": "matched words",
    r"(values_that_differ|lone_values|\w+_codes)_(low|high)": "values and codes",
    r"opposites_(low|high)": "antonym conflict",
    r"(fast_)?(weight|length)_(low|high)": "length",
    r"verdict_(mean|sum)_\d+_(low|high)": "matches in context",
    r"verdict_max_\d+_(low|high)": "largest differences",
    r"(\w+)_conflict_(low|high)": r"\1 conflict",
}


def contributions(
    predict: Callable[[Rows], NDArray[np.floating]],
    columns: list[str],
    row: Rows,
    reference: Rows,
) -> dict[str, float]:
    """Shapley values (Štrumbelj and Kononenko's sampling), with the prediction of `reference`.

    In each of some orders, the features change one by one from `reference` to `row`, and each is
    credited with the change that it makes. So the values always add up to the row's prediction.
    """
    labels = [_label(column) for column in columns]
    names = list(dict.fromkeys(labels))
    group_of = np.array([names.index(label) for label in labels])
    rng = np.random.default_rng(0)
    turns = np.array([rng.permutation(len(names)) for _ in range(_ORDERS)])
    turns = np.vstack([turns, len(names) - 1 - turns])
    changed = turns[:, None, group_of] < np.arange(len(names) + 1)[:, None]
    path = predict(np.where(changed, row, reference).reshape(-1, len(row)))
    path = np.asarray(path, np.float64).reshape(len(turns), -1)
    values = np.take_along_axis(np.diff(path), turns, axis=1).mean(0)
    return {"baseline": float(path[0, 0]), **dict(zip(names, values.tolist(), strict=True))}


def _label(column: str) -> str:
    for pattern, name in _READABLE.items():
        if match := re.fullmatch(pattern, column):
            return match.expand(name)
    return column
