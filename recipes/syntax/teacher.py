"""Labels text with spaCy's en_core_web_lg: `python -m recipes.syntax.teacher`.

The model is under the MIT License; its makers hold a commercial licence for its training data.
"""

import json
import re
from collections import Counter, defaultdict
from pathlib import Path

import spacy
from spacy.tokens import Doc
from thinc.api import NumpyOps, set_current_ops

from recipes.paths import cache_dir
from recipes.syntax.texts import sentences
from tests.reference.tokenizer import normalize, spans

SENTENCES, SHARD_SIZE = 130_000, 10_000
# Our tokeniser splits these at the full stops. The teacher does better on them whole.
ABBREVIATION = re.compile(
    r"\b(?:(?:[A-Za-z]\.){2,}|[A-Z]\.(?= [A-Z])|(?:Mrs?|Ms|Dr|St|Mt|Jr|Inc|Corp|Co|Ltd|Gov|Sen|Rep"
    r"|Gen|Prof|Rev|Jan|Feb|Aug|Sept|Oct|Nov|Dec|vs)\.(?= ))|\.\.\.|--"
)


def teacher_words(text: str) -> tuple[list[str], list[bool]]:
    """Our tokens with abbreviations rejoined, and whether a space follows each."""
    inside = {i for m in ABBREVIATION.finditer(text) for i in range(m.start() + 1, m.end())}
    words, spaces = [], []
    for start, end in spans(text):
        if start not in inside:
            words.append("")
            spaces.append(False)
        words[-1] += text[start:end]
        spaces[-1] = text[end : end + 1] == " "
    return words, spaces


def case_is_uninformative(text: str) -> bool:
    long_words = re.findall(r"\b[A-Za-z]{4,}", text)
    return text.islower() or (len(long_words) > 2 and all(w[0].isupper() for w in long_words))


def usual_spellings(texts: list[str]) -> dict[str, str]:
    """The commonest casing of each word, away from the start of a sentence."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        if not case_is_uninformative(text):
            for word in re.findall(r"(?<=[a-z,] )[A-Za-z]+", text):
                counts[word.lower()][word] += 1
    return {word: spellings.most_common(1)[0][0] for word, spellings in counts.items()}


def label(nlp: spacy.Language, texts: list[str], spellings: dict[str, str], path: Path) -> None:
    docs = []
    for text in texts:
        words, spaces = teacher_words(text)
        if case_is_uninformative(text):
            # The teacher takes every word of a headline for a name, and finds none in lower case.
            words = [spellings.get(word.lower(), word) for word in words]
        docs.append(Doc(nlp.vocab, words=words, spaces=spaces))
    partial = path.with_suffix(".partial")
    with partial.open("w", encoding="utf-8") as out:
        for doc in nlp.pipe(docs, batch_size=128):
            record = {
                "words": [token.text for token in doc],
                "tags": [token.tag_ for token in doc],
                "heads": [token.head.i for token in doc],
                "relations": [token.dep_ for token in doc],
                "entities": [[span.start, span.end, span.label_] for span in doc.ents],
            }
            print(json.dumps(record), file=out)
    partial.rename(path)


def main() -> None:
    set_current_ops(NumpyOps(use_blis=False))  # NumPy's matrix product is up to 3 times as fast
    nlp = spacy.load("en_core_web_lg", exclude=["attribute_ruler", "lemmatizer"])
    texts = [normalize(text) for text in sentences()]
    spellings = usual_spellings(texts)
    for start in range(0, SENTENCES, SHARD_SIZE):
        path = cache_dir("syntax", "labelled") / f"{start // SHARD_SIZE:03}.jsonl"
        if not path.exists():
            label(nlp, texts[start : start + SHARD_SIZE], spellings, path)
            print(f"labelled {path.name} of {SENTENCES // SHARD_SIZE} shards", flush=True)


if __name__ == "__main__":
    main()
