"""The open text that pairs are made from, less every sentence of a test set."""

import functools
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from recipes import sts_data
from recipes.paths import data_dir

TEST_YEAR = 2016
HELD_OUT = ("probes/*", "english/*-check.tsv", "languages/*/*", "documents/*", "generated/*")
SENTENCE_END = re.compile(r"(?<=[a-z)]{2}[.?!]) +(?=[A-Z])|\n+")


def rows(name: str) -> list[list[str]]:
    content = (data_dir() / name).read_bytes()
    text = (gzip.decompress(content) if name.endswith(".gz") else content).decode()
    return [line.split("\t") for line in text.split("\n") if line]


@functools.cache
def _held_out_keys() -> frozenset[str]:
    """Sets that are only measured. banking77 is one, for the figures of de-duplication."""
    texts = [text for _, text in rows("text/banking77.tsv")]
    for path in (path for pattern in HELD_OUT for path in data_dir().glob(pattern)):
        for row in rows(str(path.relative_to(data_dir()))):
            texts += _strings(json.loads("\t".join(row))) if ".jsonl" in path.name else row
    parts = (part for text in texts for part in (text, *SENTENCE_END.split(text)))
    return frozenset(map(sts_data.sentence_key, parts)) - {""}


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


@functools.cache
def _test_year() -> sts_data.LeakFilter:
    return sts_data.LeakFilter([TEST_YEAR])


@functools.cache
def is_allowed(text: str) -> bool:
    return sts_data.sentence_key(text) not in _held_out_keys() and _test_year().allows(text)


@functools.cache
def gold_subsets() -> list[sts_data.Subset]:
    return sts_data.training_subsets(TEST_YEAR, without=sts_data.RESEARCH_ONLY + sts_data.NOISY)


@functools.cache
def paragraphs() -> list[str]:
    """Running text of 25 to 190 words."""
    news = [row[0] for row in rows("parallel/ntrex/de.tsv.gz")]
    turns = [row[0] for row in rows("text/dialogues.txt.gz")][:12_000]
    found = [row[0] for name in ("medical", "gsm8k") for row in rows(f"text/{name}.txt.gz")]
    found += [row[0] for row in rows("parallel/python-docs/fr.tsv.gz")]
    for lines, size in ((news, 3), (news, 7), (turns, 9)):
        found += [" ".join(lines[at : at + size]) for at in range(0, len(lines), size // 2)]
    return [text for text in found if 25 <= len(text.split()) <= 190 and is_allowed(text)]


@functools.cache
def sentences() -> dict[str, list[str]]:
    """Distinct sentences of up to 40 words, by source."""

    def split(name: str) -> list[str]:
        return [part for row in rows(name) for part in SENTENCE_END.split(row[0])]

    conllu = [row[0] for part in ("dev", "test") for row in rows(f"ud-ewt/en_ewt-ud-{part}.conllu")]
    sources = {
        "requests": [text for _, text in rows("text/clinc150.tsv")],
        "questions": [row[0].replace(" ?", "?") for row in rows("text/questions.txt.gz")],
        "dialogues": split("text/dialogues.txt.gz"),
        "problems": split("text/gsm8k.txt.gz"),
        "medical": split("text/medical.txt.gz"),
        "manuals": split("parallel/python-docs/fr.tsv.gz"),
        "everyday": [row[0] for code in "de es ru".split() for row in _tatoeba(code)],
        "news": split("parallel/ntrex/de.tsv.gz"),
        "web": [line.removeprefix("# text = ") for line in conllu if line.startswith("# text = ")],
        "captions": [detokenised(row[1]) for row in rows("english/snli-train.tsv.gz")],
        "encyclopedia": [detokenised(row[1]) for row in rows("english/paws-train.tsv")],
        "sts": [text for subset in gold_subsets() for text in subset.left + subset.right],
    }
    return {
        name: [t for t in dict.fromkeys(texts) if 2 <= len(t.split()) <= 40 and is_allowed(t)]
        for name, texts in sources.items()
    }


def shared_translations() -> list[tuple[str, str]]:
    """English sentences of Tatoeba that have the same translation, and so mean much the same."""
    english = defaultdict(set)
    for path in sorted((data_dir() / "parallel" / "tatoeba").glob("*.tsv.gz")):
        for text, translation in _tatoeba(path.name.partition(".")[0]):
            english[translation].add(text)
    return sorted({tuple(sorted(texts)[:2]) for texts in english.values() if len(texts) > 1})


def detokenised(text: str) -> str:
    text = re.sub(r"`` ?| ?''", '"', text)
    return re.sub(r" (?=n't|'s\b|[.,;:?!%)])|(?<=\() ", "", text)


def _tatoeba(code: str) -> list[list[str]]:
    return rows(f"parallel/tatoeba/{code}.tsv.gz")
