"""All the training pairs by source, and those held out to choose settings on."""

import random
from collections.abc import Iterable

from recipes.dictionary import dictionary_words
from recipes.matcher.cache import checkpointed
from recipes.matcher.edits import drills, products, rewordings, structures, unknown, words
from recipes.matcher.labels import (
    UNKNOWN,
    Pair,
    Sources,
    implied_pairs,
    labelled_pairs,
    written_families,
)
from recipes.matcher.published import published_pairs
from recipes.matcher.teacher import taught_pairs
from recipes.matcher.vectors import sentences
from recipes.matcher.vocabulary import vocabulary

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
        "edited": list(words.edited_pairs(texts, 260_000, rng)),
        "glossed": list(words.glossed_pairs(texts, 60_000, rng)),
    }


@checkpointed
def drill_pairs() -> Sources:
    texts, rng = sentences(), random.Random(0)
    listed = [word for word in vocabulary().names[900:] if word.isalpha() and len(word) > 3]
    common = [word for word in listed[:25_000] if word in dictionary_words()]
    names = sorted({name for text in texts for name in words.NAME.findall(text) if name.isalpha()})
    drilled = list(drills.drilled_pairs(rng.sample(texts, 110_000), common, rng))
    edits = drilled + rule_pairs()["edited"]
    scored = [pair[:3] for pair in taught_pairs()[::10]]
    strange = [*unknown.unknown_word_pairs(scored, 12_000), *unknown.unknown_script_pairs(5000)]
    return {
        "drilled": drilled,
        "cropped": [drills.cropped(pair, rng) for pair in rng.sample(edits, 40_000)],
        "surrounded": [drills.among_sentences(p, texts, rng) for p in rng.sample(edits, 30_000)],
        "structures": list(structures.structure_pairs(common, names, rng)),
        "turned": list(rewordings.reworded_pairs(common, names, 30_000, rng)),
        "look-alikes": list(words.look_alike_pairs(texts, 30_000, rng)),
        "products": list(products.product_pairs(common, listed[25_000:], rng)),
        "unknown": [Pair(*pair, same=0) if pair[2] < 2 else Pair(*pair) for pair in strange],
    }


def training_pairs(*, hold_out: bool) -> Sources:
    def kept(name: str) -> bool:
        return not (
            hold_out and name.startswith((*HELD_OUT_SUBJECTS, *HELD_OUT_SOURCES, HELD_OUT_STS))
        )

    subjects = {name: found for name, found in written_families().items() if kept(name)}
    listings = _joined(subjects.pop(name) for name in list(subjects) if name.startswith("listings"))
    # The other written pairs are hard on purpose. Their scores would bend the scale.
    families = [[p._replace(score=UNKNOWN) for p in found] for found in _joined(subjects.values())]
    labelled = (pairs for name, pairs in labelled_pairs().items() if kept(name))
    published = {name: pairs for name, pairs in published_pairs().items() if kept(name)}
    sts = [published.pop(name) for name in list(published) if name.startswith("sts/")]
    if hold_out:  # neighbours among the written texts may be of any subject
        held = {text for pairs in held_out_pairs().values() for pair in pairs for text in pair[:2]}
        labelled = ([pair for pair in pairs if held.isdisjoint(pair[:2])] for pairs in labelled)
    sources = {
        "written": _joined(families),
        "implied": _joined(map(implied_pairs, families)),
        "listings": _joined([*found, *implied_pairs(found)] for found in listings),
        "labelled": _joined(labelled),
        "sts": _joined(sts),
        **published,
        **rule_pairs(),
        **drill_pairs(),
        "taught": taught_pairs(),
    }
    sources["joined"] = list(words.joined_pairs(sources["written"], 40_000, random.Random(0)))
    sources["paragraphs"] = list(
        drills.paragraph_pairs(sources["drilled"], sources["labelled"], 20_000, random.Random(0))
    )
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
