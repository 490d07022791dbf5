"""Twin of csrc/aligner, from a text's units to feature rows and raw scores.

It takes each judged word's relation to its partner from the core, and so compares no two values.
"""

from types import SimpleNamespace

import numpy as np

from fastsim._engine.texts import as_batch
from fastsim._native import _core
from recipes.default.records import KINDS, MARKERS, RELATIONS, SLOTS

NUMBER, NAME, MAY_BE_TYPO = 1, 2, 4


def hash_mix(a, b):
    product = (a ^ 0xA0761D6478BD642F) * (b ^ 0xE7037ED1A0B428DB)
    return (product ^ product >> 64) % 2**64


def vector_of(unit, arrays):
    vectors, length = arrays["records"][:, :-64], float(arrays["vector_length"][0])
    if not unit["has_blend"]:
        return vectors[unit["record"]] / length
    size = vectors.shape[1]
    bits = [hash_mix(int(unit["seed"]), d - d % 64) >> d % 64 & 1 for d in range(size)]
    noise = (2 * np.array(bits) - 1) * unit["noise"] * length / size**0.5
    blend = unit["shares"] @ vectors[unit["parts"]] + noise
    return np.rint(blend * length / np.linalg.norm(blend)).clip(-63, 63) / length


def arrays_of(model):
    return model._pipeline.resources["aligner"].arrays


def has_relations(arrays):
    return "switch/relations" in arrays


def markers_of(units, profiles):
    """Each word's marker, and that of the word that governs it."""
    is_name = units["flags"] & NAME > 0
    own = np.where(is_name, MARKERS.index("name"), profiles[:, 63] & 15)
    own = np.where(units["flags"] & NUMBER, MARKERS.index("value"), own)
    passes_on = (own == MARKERS.index("determiner")) | (units["kind"] == KINDS.index("markup"))
    passes_on |= is_name & np.append(is_name[1:], True)
    governors = [MARKERS.index("edge")]
    for marker, passes in zip(own, passes_on, strict=True):
        governors.append(governors[-1] if passes else marker)
    return np.append(own, MARKERS.index("edge")), np.array(governors)


def read(text, model):
    units = _core.AlignerInspector(model._pipeline.plan).units(text)
    arrays = arrays_of(model)
    profiles = arrays["records"][units["record"], -64:]
    traits, value = profiles[:, :16] / 128, profiles[:, 16:32].astype(int) * 128
    gate = profiles[:, 32:48].view(np.uint8).astype(int) * 257 // 2
    met = np.zeros((len(units), 16))
    for lanes, order in ((slice(0, 8), 1), (slice(8, 16), -1)):
        state = (arrays["start"][lanes] * 16383).astype(int)
        for i in range(len(units))[::order]:
            met[i, lanes] = state / 16384
            state = state + 2 * (gate[i, lanes] * (value[i, lanes] - state) >> 16)
    weights = (profiles[:, 56:60].copy().view("<u2") + 1.0) / 8192
    weights *= (1 + 0.9 * met[:, :2]) * (1 + 0.9 * met[:, 8:10])
    weights[units["flags"] & NAME > 0] *= arrays["name_boost"]
    if has_relations(arrays):
        weights *= arrays["kind_boost"].reshape(-1, 2)[units["kind"]]
    markers, governors = markers_of(units, profiles)
    vectors = np.array([vector_of(unit, arrays) for unit in units])
    return SimpleNamespace(
        units=units,
        vectors=vectors,
        markers=markers,
        governors=governors,
        by_relations=has_relations(arrays),
        outlook=np.floor(np.hstack([traits, met]) * 64) + 64,
        topic_share=weights[:, 0] / np.linalg.norm(weights[:, 0] @ vectors),
        weight=weights[:, 1],
        share=weights[:, 1] / weights[:, 1].sum(),
    )


def match(own, other):
    cosine = own.vectors @ other.vectors.T
    similarity = cosine.copy()
    for i, j in np.ndindex(cosine.shape):
        a, b = int(own.units["signature"][i]), int(other.units["signature"][j])
        dice = 2 * (a & b).bit_count() / max(a.bit_count() + b.bit_count(), 1)
        if dice > 0.5 and (own.units["flags"][i] | other.units["flags"][j]) & MAY_BE_TYPO:
            similarity[i, j] = max(cosine[i, j], 0.9 * dice)
    padded = np.pad(similarity, 1)
    own.before, own.after = padded[:-2, :-2], padded[2:, 2:]
    rows, columns = ((np.arange(size) + 0.5) / size for size in similarity.shape)
    far = 0.06 * abs(rows[:, None] - columns) * own.by_relations
    own.partner = (similarity + 0.125 * (own.before + own.after) - far).argmax(1)
    own.similarity, own.best = similarity, similarity[range(len(similarity)), own.partner]
    own.to_other_text = cosine @ other.topic_share
    own.same = own.units["identity"] == other.units["identity"][own.partner]


def measures(own, other, i):
    n, m, j = len(own.units), len(other.units), own.partner[i]
    unmatched = other.weight * np.maximum(1 - other.best, 0)
    is_link = mutual(own, other) | (not own.by_relations)
    crosses = ((i - np.arange(n)) * (j - own.partner) < 0) * is_link * np.maximum(own.best, 0)
    left, right = crosses[:i] @ own.weight[:i], crosses[i:] @ own.weight[i:]
    swaps = [min(left, right) / (min(left, right) + 0.25), (left + right) / (left + right + 0.5)]
    return [
        own.best[i],
        own.same[i],
        own.before[i, j] + (i == j == 0),
        own.after[i, j] + (i == n - 1 and j == m - 1),
        own.best[i - 1] if i else 1,
        own.best[i + 1] if i < n - 1 else 1,
        other.partner[j] == i,
        other.best[j],
        own.to_other_text[i],
        own.similarity[i] @ unmatched / (unmatched.sum() + 0.1),
        crosses @ own.share,
        abs((i + 0.5) / n - (j + 0.5) / m),
        own.weight[i] / (own.weight[i] + 1),
        other.weight[j] / (other.weight[j] + 1),
        bool(own.units["flags"][i] & other.units["flags"][j] & NUMBER) and not own.same[i],
        bool(own.units["flags"][i] & NAME),
        *swaps * own.by_relations,
    ]


def mutual(own, other):
    return other.partner[own.partner] == np.arange(len(own.partner))


def slot(own, other, i, way):
    """What stands in word i's place in the other text, going by one neighbour."""
    unknown, partner, edge, unmatched, skipped, other_match = range(SLOTS)
    matched, theirs = (mutual(a, b) & (a.best >= 0.62) for a, b in ((own, other), (other, own)))
    if not 0 <= i + way < len(matched):
        place = 0 if way < 0 else len(theirs) - 1
    elif matched[i + way]:
        place = own.partner[i + way] - way
    else:
        return unknown
    if place == own.partner[i]:
        return partner
    if not 0 <= place < len(theirs):
        return edge
    return (other_match if matched[i] else skipped) if theirs[place] else unmatched


def category_rows(own, other, i, relation):
    j, rows, first = own.partner[i], [relation], len(RELATIONS)
    for count, a, b in (
        (len(KINDS), own.units["kind"][i], other.units["kind"][j]),
        (SLOTS, slot(own, other, i, -1), slot(own, other, i, 1)),
        (len(MARKERS), own.governors[i], other.governors[j]),
        (len(MARKERS), own.markers[i + 1], other.markers[j + 1]),
    ):
        rows.append(first + count * int(a) + int(b))
        first += count**2
    return rows


def squeezed(value):
    return value / (value + 1)


def tallies(own, judged, relations):
    def is_any(values, names, chosen):
        return np.isin(values, [names.index(name) for name in chosen.split()])

    kinds, differs = own.units["kind"], np.zeros(len(judged), int)
    differs[judged] = relations
    is_form = own.same | is_any(differs, RELATIONS, "same inflection spelling joined")
    is_code, is_value = is_any(kinds, KINDS, "code"), own.units["flags"] & NUMBER > 0
    is_joined = is_any(differs, RELATIONS, "joined")
    lone = is_value & ~own.same & ~is_joined
    return [
        own.share @ judged,
        own.share @ ~is_form,
        own.share @ (own.same & is_any(kinds, KINDS, "rare_word non_word")),
        squeezed(own.weight * ~own.same @ np.maximum(1 - own.best, 0)),
        0,
        squeezed((lone & ~is_code).sum()),
        squeezed((lone & is_code).sum()),
        squeezed((own.same & is_code).sum()),
        squeezed((is_value & is_code & is_joined).sum()),
        squeezed(is_any(differs, RELATIONS, "antonym opposed_prefix").sum()),
    ]


def judge_layer(steps, arrays, name):
    weights = arrays[f"{name}_weights"].swapaxes(1, 2).reshape(steps.shape[1], -1)
    return steps @ weights.astype(float) + arrays[f"{name}_bias"]


def sizes(own):
    return [min(own.weight.sum(), 32) ** 0.5 / 4, min(len(own.units), 128) ** 0.5 / 4]


def summary(own, other, arrays, relations):
    measured = np.array([measures(own, other, i) for i in range(len(own.units))], float)
    apart = np.abs(own.outlook - other.outlook[own.partner])
    outlooks = np.hstack([own.outlook, apart]).reshape(len(apart), -1, 2, 2)
    parts = np.einsum("wisk,iusk->wus", outlooks, arrays["outlook_weights"])
    sums = ((parts + arrays["outlook_start"]) * arrays["outlook_scale"]).sum(2)
    sums += judge_layer(np.trunc(measured * 1024), arrays, "hidden")
    hidden, plain = np.floor(sums / 2048), [own.share @ own.best, *sizes(own)]
    if not own.by_relations:
        verdicts = judge_layer(hidden.clip(0, 32767), arrays, "output") / 2**21
        return [*plain, *own.share @ np.maximum(verdicts[:, :16], 0), *verdicts[:, 16:].max(0)]

    between_equals = (measured[:, 2:4].min(1) > 0.95) & (measured[:, 16] < 1 / 1024)
    in_place = (measured[:, 10] == 0) & (own.governors[:-1] == other.governors[own.partner])
    judged = ~(own.same & mutual(own, other) & (between_equals | in_place))
    for i, relation in zip(np.flatnonzero(judged), relations, strict=True):
        hidden[i] += arrays["category_weights"][category_rows(own, other, i, relation)].sum(0)
    verdicts = judge_layer(hidden.clip(0), arrays, "output")[judged] / 2**21
    settled = arrays["settled_verdicts"] / 2**21
    means = own.share[judged] @ np.maximum(verdicts[:, :16], 0)
    return [
        *plain,
        *means + own.share @ ~judged * settled[:16],
        *np.vstack([verdicts, settled])[:, 16:].max(0),
        *tallies(own, judged, relations),
        *squeezed(means[:6] * own.weight.sum()),
    ]


def relations_of(left, right, model):
    """Those of the judged words of each text."""
    if not has_relations(arrays_of(model)):
        return None, None
    texts, words = _core.aligner_matches(model._pipeline.plan, as_batch(left), as_batch(right))
    return np.split(words["rows"][:, 0], texts["judged_count"][:1])


def features(left, right, model):
    a, b = read(left, model), read(right, model)
    match(a, b)
    match(b, a)
    arrays = arrays_of(model)
    of_a, of_b = relations_of(left, right, model)
    low, high = np.sort([summary(a, b, arrays, of_a), summary(b, a, arrays, of_b)], axis=0)
    plain = np.column_stack([low[:3], high[:3]]).ravel()
    same = (a.share @ a.same + b.share @ b.same) / 2
    pooled = [*low[3:35], *high[3:35], *low[35:], *high[35:]]
    return np.array([a.topic_share @ a.to_other_text, *plain, same, *pooled])


def gap_summary(own):
    gap, flags = 1 - own.similarity.max(1).clip(0, 1), own.units["flags"]
    unbounded = [max(own.weight * gap), own.weight @ gap, gap @ (flags & NUMBER)]
    traits = gap @ (own.outlook[:, :16] - 64)
    return [
        own.share @ gap,
        own.share @ gap**2,
        *map(squeezed, unbounded),
        own.share * gap @ (flags & NAME > 0),
        *sizes(own),
        *traits / (abs(traits) + 64),
    ]


def fast_features(left, right, model):
    a, b = read(left, model), read(right, model)
    match(a, b)
    match(b, a)
    low, high = np.sort([gap_summary(a), gap_summary(b)], axis=0)
    return np.array([a.topic_share @ a.to_other_text, *low, *high])


def net(row, arrays):
    values, layer = row, 0
    while f"layer{layer}/weights" in arrays:
        values = np.maximum(
            values @ arrays[f"layer{layer}/weights"] + arrays[f"layer{layer}/bias"], 0
        )
        layer += 1
    return values @ arrays["output"] + row @ arrays["direct"] + arrays["bias"][0]
