"""Twin of csrc/aligner, from a text's units to feature rows and raw scores."""

from types import SimpleNamespace

import numpy as np

from fastsim._native import _core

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
    vectors = np.array([vector_of(unit, arrays) for unit in units])
    return SimpleNamespace(
        units=units,
        vectors=vectors,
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
    own.partner = (similarity + 0.125 * (own.before + own.after)).argmax(1)
    own.similarity, own.best = similarity, similarity[range(len(similarity)), own.partner]
    own.to_other_text = cosine @ other.topic_share
    own.same = own.units["identity"] == other.units["identity"][own.partner]


def measures(own, other, i):
    n, m, j = len(own.units), len(other.units), own.partner[i]
    unmatched = other.weight * np.maximum(1 - other.best, 0)
    crosses = (i - np.arange(n)) * (j - own.partner) < 0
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
        crosses @ (own.share * np.maximum(own.best, 0)),
        abs((i + 0.5) / n - (j + 0.5) / m),
        own.weight[i] / (own.weight[i] + 1),
        other.weight[j] / (other.weight[j] + 1),
        bool(own.units["flags"][i] & other.units["flags"][j] & NUMBER) and not own.same[i],
        bool(own.units["flags"][i] & NAME),
    ]


def judge_layer(steps, arrays, name):
    weights = arrays[f"{name}_weights"].swapaxes(1, 2).reshape(steps.shape[1], -1)
    return steps @ weights.astype(float) + arrays[f"{name}_bias"]


def sizes(own):
    return [min(own.weight.sum(), 32) ** 0.5 / 4, min(len(own.units), 128) ** 0.5 / 4]


def summary(own, other, arrays):
    measured = np.array([measures(own, other, i) for i in range(len(own.units))], float)
    apart = np.abs(own.outlook - other.outlook[own.partner])
    outlooks = np.hstack([own.outlook, apart]).reshape(len(apart), -1, 2, 2)
    parts = np.einsum("wisk,iusk->wus", outlooks, arrays["outlook_weights"])
    sums = ((parts + arrays["outlook_start"]) * arrays["outlook_scale"]).sum(2)
    sums += judge_layer(np.trunc(measured * 1024), arrays, "hidden")
    hidden = np.floor(sums / 2048).clip(0, 32767)
    verdicts = judge_layer(hidden, arrays, "output") / 2**21
    pooled = [*own.share @ np.maximum(verdicts[:, :16], 0), *verdicts[:, 16:].max(0)]
    return [own.share @ own.best, *sizes(own), *pooled]


def features(left, right, model):
    a, b = read(left, model), read(right, model)
    match(a, b)
    match(b, a)
    arrays = arrays_of(model)
    low, high = np.sort([summary(a, b, arrays), summary(b, a, arrays)], axis=0)
    plain = np.column_stack([low[:3], high[:3]]).ravel()
    same = (a.share @ a.same + b.share @ b.same) / 2
    return np.array([a.topic_share @ a.to_other_text, *plain, same, *low[3:], *high[3:]])


def gap_summary(own):
    gap, flags = 1 - own.similarity.max(1).clip(0, 1), own.units["flags"]
    unbounded = [max(own.weight * gap), own.weight @ gap, gap @ (flags & NUMBER)]
    traits = gap @ (own.outlook[:, :16] - 64)
    return [
        own.share @ gap,
        own.share @ gap**2,
        *(value / (value + 1) for value in unbounded),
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
