"""Sets the rules' edits in real sentences, and then again alone or among other sentences."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from recipes.matcher.edits.affixes import Affixes
from recipes.matcher.edits.contrasts import CHANGING, KEEPING, contrast
from recipes.matcher.edits.labels import CHANGED, HARMLESS
from recipes.matcher.edits.substitutes import substitution_tables
from recipes.matcher.edits.tagged import Sentence
from recipes.matcher.edits.values import value_pair
from recipes.matcher.labels import UNKNOWN, Pair


def drilled_pairs(
    texts: Sequence[str], common: Sequence[str], rng: random.Random
) -> Iterator[Pair]:
    """About three for each text."""
    tables, affixes, made = substitution_tables(), Affixes(common, rng), Counter[str]()
    for text in texts:
        if "|" in text or not text.isascii() or len(text.split()) < 3:
            continue
        sentence = Sentence(text, tables, rng)
        if sentence.render(sentence.tagged) != text:  # the rules would spoil its spacing
            continue
        kept, changed = (contrast(sentence, kinds, made)[1] for kinds in (KEEPING, CHANGING))
        if kept:
            yield HARMLESS.of(text, kept)
        if changed:
            yield CHANGED.of(kept if kept and rng.random() < 0.2 else text, changed)
        if rng.random() < 0.55:
            *sides, label = value_pair(sentence, rng)
            yield label.of(*sides)
            continue
        draw = rng.choice([affixes.real_prefixes, affixes.new_prefix, affixes.prefix_for_not])
        tags, first, second, label = draw()
        if first != second and (places := sentence.places(tags)):
            place = rng.choice(places)
            yield label.of(*(sentence.with_words({place: word}) for word in (first, second)))


def cropped(pair: Pair, rng: random.Random) -> Pair:
    """Only the words that differ, and up to two on either side."""
    left, right = pair.left.split(), pair.right.split()
    edits = [op for op in SequenceMatcher(None, left, right).get_opcodes() if op[0] != "equal"]
    if not edits:
        return pair
    start = max(edits[0][1] - rng.choice([0, 0, 1, 1, 2]), 0)
    end = max(len(left) - edits[-1][2] - rng.choice([0, 0, 1, 1, 2]), 0)
    a, b = (" ".join(words[start : len(words) - end]) for words in (left, right))
    score = pair.score if pair.same else UNKNOWN
    return pair._replace(left=a, right=b, score=score) if a and b else pair


def among_sentences(pair: Pair, others: Sequence[str], rng: random.Random) -> Pair:
    shared = rng.sample(others, rng.randint(1, 3))
    cut = rng.randint(0, len(shared))
    left, right = (" ".join([*shared[:cut], text, *shared[cut:]]) for text in pair[:2])
    return pair._replace(left=left, right=right, score=pair.score if pair.same else UNKNOWN)


def paragraph_pairs(
    drilled: Sequence[Pair], labelled: Sequence[Pair], count: int, rng: random.Random
) -> Iterator[Pair]:
    """Sentences that are kept or harmlessly edited, often but for one; or all about as alike."""
    kept, changed = ([pair for pair in drilled if pair.same == same] for same in (True, False))
    by_score = sorted(labelled, key=lambda pair: pair.score + rng.gauss(0, 0.5))
    reworded = [pair for pair in labelled if pair.same and pair.score == 5]
    for _ in range(count):
        size, kind = rng.randint(3, 11), rng.random()
        if kind < 0.2:
            first = rng.randrange(len(by_score) - size)
            parts = by_score[first : first + size]
            whole = Pair("", "", sum(pair.score for pair in parts) / size)
        else:
            edited = rng.choice([0, 0, 0.3, 0.8])
            parts = rng.sample(rng.choice([kept, kept, reworded]), size)
            parts = [p if rng.random() < edited else p._replace(right=p.left) for p in parts]
            parts[0] = whole = rng.choice(changed if kind < 0.6 else kept)
            whole = whole if whole.same else whole._replace(score=UNKNOWN)
            rng.shuffle(parts)
        left, right = (" ".join(pair[side] for pair in parts) for side in (0, 1))
        yield whole._replace(left=left, right=right)
