"""The unlabelled sentences that the teacher labels: many genres, none from a test year.

Only sources whose terms allow commercial use are read; NOTICE lists them.
"""

import functools
import random
import re
from collections.abc import Iterable, Iterator

import nltk

from recipes import corpus
from recipes.paths import data_lines
from recipes.sts_data import RESEARCH_ONLY, LeakFilter, load_year, sentence_key

SENTENCE_END = re.compile(r"(?<=[a-z0-9)]{3}[.?!])(?<!Mrs\.)\s+(?=[A-Z\"])|\n\s*\n")
NAME = re.compile(r"[a-z,] [A-Z][A-Za-z]")
MAX_WORDS = 45


def detokenize(text: str) -> str:
    text = text.replace("`` ", '"').replace(" ''", '"').replace("; ;", ";")
    text = re.sub(r"([?!]) \1", r"\1", text)
    return re.sub(r" (?=[.,;:?!%)]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[($]) ", "", text)


def _column(name: str, column: int = 0) -> Iterator[str]:
    cells = (line.split("\t")[column] for line in data_lines(name))
    return (part for cell in cells for part in SENTENCE_END.split(detokenize(cell)))


def _sts() -> list[str]:
    subsets = [subset for year in (2012, 2013, 2014) for subset in load_year(year)]
    return [text for s in subsets if s.name not in RESEARCH_ONLY for text in s.left + s.right]


def _glosses() -> list[str]:
    files = [f"data.{part}" for part in ("noun", "verb", "adj", "adv")]
    root = nltk.corpus.wordnet.root
    lines = [line for name in files for line in root.join(name).open("utf-8") if " | " in line]
    return [part.strip(' "\n') for line in lines for part in line.split(" | ")[1].split(";")]


def _named(texts: Iterable[str]) -> list[str]:
    """The sentences that seem to hold a name. The recogniser needs more of them than prose has."""
    return [text for text in texts if NAME.search(text)]


def _sources() -> Iterator[tuple[Iterable[str], int]]:
    """Each source, and the most sentences to take from it."""
    framenet, glosses = list(map(detokenize, corpus.sentences(["framenet"]))), _glosses()
    yield _sts(), 20_000
    yield (detokenize(" ".join(words)) for words in nltk.corpus.masc_tagged.sents()), 32_000
    yield _named(framenet), 55_000
    yield framenet, 12_000
    yield _named(glosses), 18_000
    yield glosses, 22_000
    yield _named(corpus.sentences(["state_union"])), 4_000
    yield _column("english/paws-train.tsv", 1), 7_000
    yield _column("english/snli-train.tsv.gz", 1), 6_000
    yield _column("english/snli-train.tsv.gz", 2), 8_000
    yield _column("parallel/ntrex/de.tsv.gz"), 2_500
    yield _column("parallel/tatoeba/de.tsv.gz"), 8_000
    yield _column("text/questions.txt.gz"), 12_000
    yield _column("text/dialogues.txt.gz"), 10_000
    yield _column("text/gsm8k.txt.gz"), 5_000
    yield _column("text/medical.txt.gz"), 5_000
    yield _column("text/banking77.tsv", 1), 2_000
    yield _column("text/clinc150.tsv", 1), 3_000


@functools.cache
def sentences(seed: int = 0) -> list[str]:
    """Distinct sentences in random order."""
    rng, leaks = random.Random(seed), LeakFilter()
    chosen: dict[str, str] = {}
    for texts, most in _sources():
        usable = [text for text in dict.fromkeys(texts) if 2 <= len(text.split()) <= MAX_WORDS]
        for text in rng.sample(usable, min(most, len(usable))):
            if leaks.allows(text):
                chosen.setdefault(sentence_key(text), text)
    return rng.sample(list(chosen.values()), len(chosen))
