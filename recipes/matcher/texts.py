"""Public English text, by source."""

import hashlib
import re

from recipes.matcher.cache import checkpointed
from recipes.matcher.checks import SENTENCE_END, is_allowed
from recipes.paths import data_dir, data_lines

MOST_WORDS = 45

# A source's files, and the columns that hold text.
SOURCES: dict[str, tuple[str, tuple[int, ...]]] = {
    "banking77": ("text/banking77.tsv", (1,)),
    "clinc150": ("text/clinc150.tsv", (1,)),
    "questions": ("text/questions.txt.gz", (0,)),
    "dialogues": ("text/dialogues.txt.gz", (0,)),
    "tldr": ("text/tldr.txt.gz", (0,)),
    "nl2bash": ("text/nl2bash.txt.gz", (0,)),
    "medical": ("text/medical.txt.gz", (0,)),
    "gsm8k": ("text/gsm8k.txt.gz", (0,)),
    "wikipedia": ("text/wikipedia.txt.gz", (0,)),
    "examples": ("text/wiktionary-examples.txt.gz", (0,)),
    "tatoeba": ("parallel/tatoeba/*.tsv.gz", (0,)),
    "ntrex": ("parallel/ntrex/de.tsv.gz", (0,)),
    "python-docs": ("parallel/python-docs/es.tsv.gz", (0,)),
    "snli": ("english/snli-train.tsv.gz", (1, 2)),
    **{
        name: (f"training/clusters/{name}.tsv.gz", (1,))
        for name in ("spider", "comve-reasons", "sgd-x", "hwu64", "nlupp", "thingpedia", "advising")
    },
    **{
        name: (f"training/pairs/{name}.tsv.gz", (1, 2))
        for name in (
            *("argkp", "mqr", "conala", "multinli-part", "entailment-edit-premise", "wikisplit"),
            *("entailment-base", "entailment-contrast", "entailment-edit-other", "fool-me-twice"),
        )
    },
}
PARAGRAPHS = ("medical", "gsm8k", "python-docs")


def text_hash(text: str) -> str:
    """The name of a public text in `labelled/`."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in data_lines(name)]


def source_texts(source: str) -> list[str]:
    """Its distinct sentences, in the order of their hashes, so that any first part is a sample."""
    return all_texts()[source]


@checkpointed
def all_texts() -> dict[str, list[str]]:
    return {source: _read_source(source) for source in SOURCES}


def _read_source(source: str) -> list[str]:
    pattern, columns = SOURCES[source]
    names = [str(path.relative_to(data_dir())) for path in data_dir().glob(pattern)] or [pattern]
    texts = {row[column] for name in names for row in rows(name) for column in columns}
    if source in PARAGRAPHS:
        texts = {sentence for text in texts for sentence in SENTENCE_END.split(text)}
    if source == "questions":  # published with spaces before marks and clitics
        texts = {re.sub(r" (?=[?,.!]|'s\b|n't\b)", "", text) for text in texts}
    kept = (text for text in texts if 2 <= len(text.split()) <= MOST_WORDS and is_allowed(text))
    return sorted(kept, key=text_hash)
