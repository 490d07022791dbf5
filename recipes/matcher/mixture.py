"""All the training pairs by source, and those held out to choose settings on."""

import random
from collections.abc import Iterable

from recipes.matcher import edits
from recipes.matcher.cache import checkpointed
from recipes.matcher.labels import Sources, implied_pairs, labelled_pairs, written_families
from recipes.matcher.published import published_pairs
from recipes.matcher.teacher import taught_pairs
from recipes.matcher.vectors import sentences

# Whole subjects and sources, so that a figure doesn't measure one batch's habits.
HELD_OUT_SUBJECTS = (
    "travel-and-transport",
    "logs-and-alerts",
    "sports-reports",
    "cooking-and-food",
    "graded-questions-life",
    "graded-advice",
    "graded-encyclopedia",
)
HELD_OUT_SOURCES = ("clinc150", "nl2bash", "medical")
GRADED = "graded"
HELD_OUT_STS = "sts/2015/"


@checkpointed
def rule_pairs() -> Sources:
    texts, rng = sentences(), random.Random(0)
    return {
        "edited": list(edits.edited_pairs(texts, 260_000, rng)),
        "glossed": list(edits.glossed_pairs(texts, 60_000, rng)),
    }


def training_pairs(*, hold_out: bool) -> Sources:
    def kept(name: str) -> bool:
        return not (
            hold_out and name.startswith((*HELD_OUT_SUBJECTS, *HELD_OUT_SOURCES, HELD_OUT_STS))
        )

    families = _joined(found for name, found in written_families().items() if kept(name))
    labelled = (pairs for name, pairs in labelled_pairs().items() if kept(name))
    published = {name: pairs for name, pairs in published_pairs().items() if kept(name)}
    sts = [published.pop(name) for name in list(published) if name.startswith("sts/")]
    if hold_out:  # neighbours among the written texts may be of any subject
        held = {text for pairs in held_out_pairs().values() for pair in pairs for text in pair[:2]}
        labelled = ([pair for pair in pairs if held.isdisjoint(pair[:2])] for pairs in labelled)
    sources = {
        "written": _joined(families),
        "implied": _joined(map(implied_pairs, families)),
        "labelled": _joined(labelled),
        "sts": _joined(sts),
        **published,
        **rule_pairs(),
        "taught": taught_pairs(),
    }
    sources["joined"] = list(edits.joined_pairs(sources["written"], 40_000, random.Random(0)))
    return sources


def held_out_pairs() -> Sources:
    written = {name: _joined(written_families().get(name, [])) for name in HELD_OUT_SUBJECTS}
    sources = {
        "written": _joined(pairs for name, pairs in written.items() if GRADED not in name),
        GRADED: _joined(pairs for name, pairs in written.items() if GRADED in name),
        "labelled": _joined(labelled_pairs().get(source, []) for source in HELD_OUT_SOURCES),
        **{name: pairs for name, pairs in published_pairs().items() if HELD_OUT_STS in name},
    }
    return {name: pairs for name, pairs in sources.items() if pairs}


def _joined(lists: Iterable[Iterable]) -> list:
    return [item for items in lists for item in items]
