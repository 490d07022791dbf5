"""The unlabelled sentences that the teacher labels: many genres, none from a test year."""

import html
import random
import re
from collections.abc import Iterable, Iterator

from nltk import corpus

from recipes.paths import data_dir
from recipes.sts_data import LeakFilter, load_year, sentence_key

SENTENCE_END = re.compile(r"(?<=[a-z0-9)]{3}[.?!])(?<!Mrs\.)\s+(?=[A-Z\"])|\n\s*\n")
MAX_WORDS = 45


def detokenize(words: Iterable[str]) -> str:
    text = " ".join(words).replace("`` ", '"').replace(" ''", '"').replace("; ;", ";")
    text = re.sub(r"([?!]) \1", r"\1", text)
    return re.sub(r" (?=[.,;:?!%)]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[($]) ", "", text)


def sick_rows(name: str) -> list[tuple[str, str, float]]:
    """The two sentences and the relatedness (1..5) of each pair in one SICK file."""
    lines = (data_dir() / name).read_text("utf-8").splitlines()[1:]
    rows = [line.split("\t") for line in lines]
    return [(row[1], row[2], float(row[3])) for row in rows]


def _lines(text: str) -> Iterator[str]:
    return (part for line in text.splitlines() for part in SENTENCE_END.split(line))


def _sts() -> list[str]:
    subsets = [subset for year in (2012, 2013, 2014) for subset in load_year(year)]
    return [text for subset in subsets for text in subset.left + subset.right]


def _wordnet() -> list[str]:
    files = [f"data.{part}" for part in ("noun", "verb", "adj", "adv")]
    root = corpus.wordnet.root
    lines = [line for name in files for line in root.join(name).open("utf-8") if " | " in line]
    return [part.strip(' "\n') for line in lines for part in line.split(" | ")[1].split(";")]


def _reuters() -> list[str]:
    stories = [html.unescape(corpus.reuters.raw(name)) for name in corpus.reuters.fileids()]
    bodies = [story.partition("\n")[2] for story in stories]
    return [text for body in bodies for text in SENTENCE_END.split(body) if "    " not in text]


def _sources() -> Iterator[tuple[Iterable[str], int]]:
    """Each source, and the most sentences to take from it."""
    yield _sts(), 30_000
    yield (text for row in sick_rows("sick/SICK_train.txt") for text in row[:2]), 3_000
    yield map(detokenize, corpus.masc_tagged.sents()), 30_000
    yield _lines(corpus.abc.raw()), 28_000
    yield map(detokenize, corpus.brown.sents()), 25_000
    yield _wordnet(), 45_000
    yield _reuters(), 8_000
    yield (
        (text for pair in corpus.rte.pairs(corpus.rte.fileids()) for text in (pair.text, pair.hyp)),
        8_000,
    )
    yield (detokenize(question.split()) for _, question in corpus.qc.tuples()), 6_000
    yield (
        (line.partition(": ")[2] for line in corpus.webtext.raw("overheard.txt").splitlines()),
        6_000,
    )


def sentences(seed: int = 0) -> list[str]:
    """Distinct sentences in random order."""
    rng, leaks = random.Random(seed), LeakFilter()
    chosen: dict[str, str] = {}
    for texts, most in _sources():
        usable = [text for text in texts if 2 <= len(text.split()) <= MAX_WORDS]
        for text in rng.sample(usable, min(most, len(usable))):
            if leaks.allows(text):
                chosen.setdefault(sentence_key(text), text)
    return rng.sample(list(chosen.values()), len(chosen))
