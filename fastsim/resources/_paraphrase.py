"""Paraphrase scores of word pairs, and the reader of PPDB 1.0 and 2.0."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from scipy import sparse

from fastsim._engine.word_tables import lookup_form
from fastsim._storage import PathLike, Resource
from fastsim.resources._lines import parse_lines
from fastsim.resources._terms import entry_arrays, term_arrays

ScoredPair = tuple[str, str, float]

_COST_SCALE = 40
_MAX_RARITY = 0.1
# The weight of each negative log probability, with its names in PPDB 1.0 and 2.0. The weights
# have not been checked against the PPDB paper.
_COST_TERMS = (
    (1.0, "p(e|f)", "-logp(e1|e2)"),
    (1.0, "p(f|e)", "-logp(e2|e1)"),
    (1.0, "p(e|f,LHS)", "-logp(e1|e2,LHS)"),
    (1.0, "p(f|e,LHS)", "-logp(e2|e1,LHS)"),
    (0.3, "p(LHS|e)", "-logp(LHS|e1)"),
    (0.3, "p(LHS|f)", "-logp(LHS|e2)"),
)


def import_ppdb(path: PathLike) -> Resource:
    """Read the pairs of single words in a PPDB 1.0 or 2.0 file.

    A pair scores the best of its rules. A rule with a RarityPenalty over 0.1 scores 0.
    """
    resource = paraphrase_resource(parse_lines(path, _parse_rule), os.path.basename(path))
    if not len(resource.arrays["entries"]):
        raise ValueError(f"{os.fspath(path)}: holds no pair of single words that is not too rare")
    return resource


def score_of_cost(cost: float) -> float:
    """Maps PPDB's cost, where 0 is best, to 0..1."""
    return math.exp(-max(cost, 0) / _COST_SCALE)


def paraphrase_resource(
    pairs: Iterable[ScoredPair], source: str, *, key_of: Mapping[str, str] | None = None
) -> Resource:
    """A symmetric table of each pair's best score. With `key_of`, the pairs are of its values."""
    best: dict[tuple[str, str], int] = {}
    for first, second, score in pairs:
        pair = min(first, second), max(first, second)
        if (level := round(score * 255)) > best.get(pair, 0):
            best[pair] = level
    # A pair is kept with the key that has fewer partners, so that searches are short.
    ranked = Counter(key for pair in best for key in pair).most_common()
    term = {key: number for number, (key, _) in enumerate(ranked)}
    higher = [max(term[first], term[second]) for first, second in best]
    lower = [min(term[first], term[second]) for first, second in best]
    matrix = sparse.coo_matrix((list(best.values()), (higher, lower)), (len(term), len(term)))
    term_of = term if key_of is None else {w: term[k] for w, k in key_of.items() if k in term}
    meta: dict[str, Any] = {"source": source, "pairs": len(best)}
    return Resource("paraphrase", term_arrays(term_of, len(term)) | entry_arrays(matrix), meta)


def _parse_rule(line: str) -> ScoredPair | None:
    fields = line.split("|||")
    if len(fields) < 4:
        raise ValueError("expected [LHS] ||| phrase ||| paraphrase ||| name=value ...")
    first, second = (lookup_form(phrase.strip()) for phrase in fields[1:3])
    if first == second or not (_is_word(first) and _is_word(second)):
        return None
    features = dict(feature.partition("=")[::2] for feature in fields[3].split())
    rarity = _value(features, "RarityPenalty")
    cost = 100 * rarity + sum(weight * _value(features, *names) for weight, *names in _COST_TERMS)
    return None if rarity > _MAX_RARITY else (first, second, score_of_cost(cost))


def _is_word(phrase: str) -> bool:
    is_nonterminal = phrase.startswith("[") and phrase.endswith("]")
    return len(phrase.split()) == 1 and not is_nonterminal


def _value(features: Mapping[str, str], *names: str) -> float:
    name = next((name for name in names if name in features), None)
    if name is None:
        raise ValueError(f"the rule has no {' or '.join(names)}")
    try:
        if math.isfinite(value := float(features[name])):
            return value
    except ValueError:
        pass
    raise ValueError(f"{name} must be a number, got {features[name]!r}")
