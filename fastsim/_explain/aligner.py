"""The conflicts that a model saved by release 0.1 or 0.2 finds, with its aligner's detectors."""

import math

from fastsim._explain.links import Alignment
from fastsim._explain.records import Conflict
from fastsim._native import _core

# The detectors learned mostly from small edits, and are shy in a reworded text.
_LEAST_CONFLICT_LOGIT = math.log(0.2 / 0.8)


def detected_conflicts(found: Alignment) -> list[Conflict]:
    conflicts, is_left = [], found.is_left
    unaligned = [at for at in range(len(is_left)) if at not in found.linked]
    for kind, logits in zip(_core.CONFLICT_NAMES, found.units["conflicts"].T, strict=True):
        at = int(logits.argmax())
        if logits[at] > _LEAST_CONFLICT_LOGIT:
            other = found.partners[at] if at in found.linked else None
            is_firm = other is not None and found.is_mutual(at)
            if kind not in ("negation", "role", "direction") and not is_firm:
                # Opposites lie far apart, so its partner may be any word. Ask the detector.
                rivals = [i for i in unaligned if is_left[i] != is_left[at]]
                other = max(rivals, key=logits.__getitem__, default=other)
            conflicts.append(found.conflict(kind, 1 / (1 + math.exp(-logits[at])), at, other))
    return conflicts
