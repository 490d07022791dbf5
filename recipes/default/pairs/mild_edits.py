"""Small edits that no rule can label, so the bundled model does: a looser synonym, another form of
a word, another article. Real rewordings are full of them."""

import random
from collections.abc import Iterable, Iterator

import lemminflect

import fastsim
from recipes.default.pairs.labels import Label, Pair
from recipes.default.pairs.tagged import Sentence, plain
from recipes.default.pairs.word_edits import WordSwaps
from recipes.dictionary import lemma

SMALL_WORDS = [
    "the a this that its their some".split(),
    "in on at of for with about within".split(),
    "that which who".split(),
    "is was be are were has have".split(),
    "and but also then so".split(),
]


def mild_pairs(
    sentences: Iterable[Sentence], swaps: WordSwaps, rng: random.Random
) -> Iterator[Pair]:
    alike: dict[str, list[str]] = {}
    for a, b in (pair for name in ("synonym", "paraphrase") for pair in swaps.related[name]):
        alike.setdefault(a, []).append(b)
        alike.setdefault(b, []).append(a)
    sides = [(sentence.text, _edited(sentence, alike, rng)) for sentence in sentences]
    sides = [pair for pair in sides if pair[1].strip()]
    for pair, score in zip(sides, fastsim.score(*zip(*sides, strict=True)).tolist(), strict=True):
        yield Pair(*pair, "mild", Label(score))


def _edited(sentence: Sentence, alike: dict[str, list[str]], rng: random.Random) -> str:
    items, changes = sentence.tagged.split(), {}
    for at in rng.sample(range(len(items)), rng.randint(2, max(2, len(items) // 3))):
        word, tag, choice = plain(items[at]), items[at].rpartition("|")[2], rng.random()
        small = next((words for words in SMALL_WORDS if word in words), None)
        if small:
            changes[at] = rng.choice(small) if choice < 0.6 else ""
        elif tag.startswith(("NNP", "CD")) or len(word) < 3:
            continue
        elif choice < 0.65 and lemma(word) in alike:
            other = rng.choice(alike[lemma(word)])
            changes[at] = lemminflect.getAllInflections(other).get(tag, [other])[0]
        elif choice < 0.85:
            forms = lemminflect.getAllInflections(lemma(word)).values()
            changes[at] = rng.choice([word, *(form[0] for form in forms)])
        else:
            changes[at] = f"{rng.choice(rng.choice(SMALL_WORDS))} {word}"
    return sentence.with_words(changes)
