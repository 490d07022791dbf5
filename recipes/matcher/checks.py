"""The one filter that keeps the sentences of every check set out of training."""

import functools
import gzip
import json
import re
from collections.abc import Iterator
from typing import Any

from recipes.paths import data_dir
from recipes.sts_data import LeakFilter, sentence_key

TEST_YEAR = 2016
CHECKS = (
    "probes/*.tsv",
    "*/*-check.tsv",
    "languages/*/*.tsv",
    "documents/*",
    "generated/*",
    "retrieval/*",
)
SENTENCE_END = re.compile(r"(?<=[a-z0-9)]{2}[.?!])\s+(?=[A-Z])")


def is_allowed(*texts: str) -> bool:
    """Whether no text stands in a check set, whatever its case, spacing and punctuation."""
    years, others = _check_keys()
    return years.allows(*texts) and not any(sentence_key(text) in others for text in texts)


@functools.cache
def _check_keys() -> tuple[LeakFilter, frozenset[str]]:
    texts = set()
    for path in (path for pattern in CHECKS for path in data_dir().glob(pattern)):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        for line in content.decode().splitlines():
            texts.update(_strings(json.loads(line)) if ".jsonl" in path.name else line.split("\t"))
    texts |= {sentence for text in texts for sentence in SENTENCE_END.split(text)}
    # A single word, such as a label or a short answer, gives nothing away.
    keys = frozenset(sentence_key(text) for text in texts if " " in text)
    return LeakFilter([TEST_YEAR]), keys


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
