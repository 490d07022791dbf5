"""Pairs of a part and a whole, with the range that their coverage should lie in."""

import random
import re
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from fastsim.metrics import rouge
from recipes.matcher.checks import is_allowed
from recipes.matcher.labels import written_families
from recipes.matcher.texts import rows
from recipes.paths import data_lines
from recipes.sts_data import NOISY, RESEARCH_ONLY, training_subsets

SAID, OTHER_DETAIL, NOT_SAID, DENIED = (0.9, 1.0), (0.3, 0.4), (0.0, 0.3), (0.0, 0.05)
CASES_A_KIND = 250
# Of a sentence that others of its story don't say, though they have all its words.
FOR_WORDS_ALONE = 0.42

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+){0,2}")
_NUMBER = re.compile(r"(?<= )\d{1,4}(?=[ ,] ?\D)")
_AUXILIARY = re.compile(r"\b(is|are|was|were|can|will|may|should)\b")
_PAST = re.compile(r"\b[a-z]{3,}ed(?= the )")
_NEGATION = re.compile(r"\b(not|no|never|nor|neither|without|cannot)\b|n't")


class Case(NamedTuple):
    kind: str
    part: str
    whole: str
    bounds: tuple[float, float]


def make_cases() -> list[Case]:
    rng, by_kind = random.Random(0), dict[str, list[Case]]()
    paragraphs = _paragraphs()
    for case in (*_labelled(), *(c for p in paragraphs for c in _edited(p, paragraphs, rng))):
        by_kind.setdefault(case.kind, []).append(case)
    cases = [c for own in by_kind.values() for c in rng.sample(own, min(len(own), CASES_A_KIND))]
    return [case for case in cases if is_allowed(case.part, case.whole)]


def _paragraphs() -> list[list[str]]:
    """Sentences on one subject, without their stops."""
    news = [row[0] for row in rows("parallel/ntrex/de.tsv.gz")]
    groups = [news[at : at + 8] for at in range(0, len(news), 2)]
    groups += [re.split(r"(?<=\.) (?=[A-Z])", p) for p in data_lines("text/medical.txt.gz")[::8]]
    kept = ([s.rstrip(" .") for s in group if 10 <= len(s.split()) <= 45] for group in groups)
    return [list(dict.fromkeys(group))[:8] for group in kept if len(set(group)) >= 4]


def _labelled() -> Iterator[Case]:
    for subject in written_families().values():
        for pair in (pair for family in subject for pair in family):
            if pair.left_covered:
                yield Case("written, said", pair.left, pair.right, SAID)
            elif pair.right_covered:
                yield Case("written, partly said", pair.left, pair.right, (0.4, 0.75))
            else:
                yield Case("written, other", pair.left, pair.right, (0.0, 0.4))
    for _, joined, split in rows("training/pairs/wikisplit.tsv.gz"):
        yield Case("two sentences as one", joined, split, (0.8, 1.0))
    for label, whole, part in rows("training/pairs/entailment-base.tsv.gz"):
        if label != "neutral":
            yield Case(label, part, whole, (0.7, 1.0) if label == "entailment" else NOT_SAID)
    for label, part, whole in rows("english/paws-train.tsv"):
        yield Case(f"reordered, {label}", part, whole, SAID if label == "1" else (0.0, 0.4))
    # Two texts that people rate alike say much of each other.
    for subset in training_subsets(2015, without=RESEARCH_ONLY + NOISY):
        for (part, whole), gold in zip(subset.pairs, (subset.gold / 5).tolist(), strict=True):
            yield Case(f"rated {round(2 * gold)} of 2", part, whole, (gold - 0.2, gold + 0.1))


def _edited(own: list[str], paragraphs: list[list[str]], rng: random.Random) -> Iterator[Case]:
    """What a summary of the paragraph may do with its sentences, and how an answer may differ."""
    whole, (first, second) = ". ".join(own) + ".", rng.sample(own, 2)
    short, stranger = _shortened(first, rng), ". ".join(rng.choice(paragraphs))
    yield Case("shortened", short, whole, SAID)
    yield Case("joined", f"{short}, and {_shortened(second, rng)}", whole, (0.8, 1.0))
    start, end = first.split(), second.split()
    spliced = start[: rng.randint(3, len(start) - 4)] + end[rng.randint(3, len(end) - 4) :]
    yield Case("spliced", " ".join(spliced), whole, NOT_SAID)
    yield Case("unrelated", first, stranger, (0.0, 0.0))
    for count in (2, 4, 7):
        others = ". ".join([sentence for sentence in own if sentence != first][:count])
        share = FOR_WORDS_ALONE * float(rouge(others, first, variant="rouge1", measure="recall"))
        yield Case(f"same story, {count} others", first, others, (share, share + 0.03))
    if not _NEGATION.search(short) and (negated := _AUXILIARY.sub(r"\1 not", short, 1)) != short:
        yield Case("negated", negated, whole, DENIED)
    if (changed := _NUMBER.sub(lambda old: str(int(old[0]) + 3), short, 1)) != short:
        yield Case("other number", changed, whole, OTHER_DETAIL)
    names, rivals = _NAME.findall(first), _NAME.findall(stranger)
    if len(set(names)) > 1 and " and " not in first:
        swapped = {names[0]: names[1], names[1]: names[0]}
        part = _NAME.sub(lambda name: swapped.get(name[0], name[0]), first)
        yield Case("swapped names", part, whole, NOT_SAID)
    if names and rivals and rivals[0] not in whole:
        yield Case("other name", first.replace(names[0], rivals[0]), whole, OTHER_DETAIL)
        if verb := _PAST.search(first):
            roles = (f"{a} {verb[0]} {b}." for a, b in permutations([names[0], rivals[0]]))
            yield Case("swapped roles", next(roles), next(roles), (0.0, 0.15))
        yield Case("wrong answer", rivals[0], rng.choice([names[0], first]), DENIED)
    if names and " " in names[0]:
        answer = first.replace(names[0], surname := names[0].split()[-1])
        yield Case("half an answer", names[0], rng.choice([surname, answer]), (0.45, 0.9))


def _shortened(sentence: str, rng: random.Random) -> str:
    """Without a few runs of words, none of which negates."""
    words = sentence.split()
    for at_an_end in (False, True):
        size = rng.randint(1, len(words) // 4)
        last = len(words) - size
        at = rng.choice([0, last]) if at_an_end else rng.randint(1, last)
        if not _NEGATION.search(" ".join(words[at : at + size])):
            del words[at : at + size]
    return " ".join(words)
