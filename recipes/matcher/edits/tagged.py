"""A sentence as one string of "word|TAG " items, so that edit rules can be regular expressions."""

import random
import re
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import Any

from fastsim._engine.syntax import annotator
from fastsim._native import _core
from fastsim.kernels import tokenize

TOKEN = re.compile(r"\w+(?=n't)|n't|'\w+|(?:[A-Z]\.){2,}|\d[\d,.:]*\d\b|\w+(?:-\w+)*|\S")
NEGATION = re.compile(r"\b(?:not|no|never|nobody|nothing|none|without|cannot)\b|n't", re.IGNORECASE)
# In a pattern, <NN.*> is any word with such a tag and {is|was} one of these words with any tag.
SHORTHANDS = {
    "NP": r"(?:<DT|PRP\$>?<JJ|CD>*<NN.*>+(?!<NN.*|POS>|{of}))",
    "PERSON": r"{I|he|she|we|they|me|him|us|them}",
    "BE": r"{is|are|was|were|am|'m|'re}",
    "AUX": r"(?:{is|are|was|were|am|'m|'re|can|could|will|would|should|must|might|'ll}"
    r"|{has|have|had|'ve}(?=<VBN>))",
    "NOT": r"{not|n't}",
    "END": r"(?={[.?!]}?$)",
    "ANY": r"(?:\S+ )",
}
Rewrite = Callable[..., str | None]


def plain(tagged: str) -> str:
    return re.sub(r"\|\S*", "", tagged).strip()


class Sentence:
    def __init__(self, text: str, lexicon: dict[str, Any], rng: random.Random) -> None:
        self.text, self.lexicon, self.rng = text, lexicon, rng
        items = _tagged_words(text)
        first, tag = items[0]
        if first != "I" and not tag.startswith("NNP") and first[1:] == first[1:].lower():
            items[0] = (first.lower(), tag)
        self.tagged = "".join(f"{word}|{tag} " for word, tag in items)
        self.is_negated = bool(NEGATION.search(text))

    def render(self, tagged: str) -> str:
        text = " ".join(plain(tagged).split())
        text = re.sub(r" (?=n't|'\w|[.,;:?!%)])|(?<=[($#@]) ", "", text)
        text = re.sub(r"\ba (?=[aeio]|un[^i])", "an ", text)
        text = re.sub(r"\ban (?=[b-df-gj-np-tv-z])", "a ", text)
        return text[:1].upper() + text[1:] if self.text[0].isupper() else text

    def edit(self, pattern: str, rewrite: Rewrite | list[str]) -> str | None:
        """Rewrite one random match, by a template or a function of the sentence and the groups."""
        matches = list(_compile(pattern).finditer(self.tagged))
        self.rng.shuffle(matches)
        for match in matches:
            parts = match.groups("")
            if isinstance(rewrite, list):
                new: str | None = self.rng.choice(rewrite).format(*parts)
            else:
                new = rewrite(self, *parts)
            if new is not None:
                before, after = self.tagged[: match.start()], self.tagged[match.end() :]
                return self.render(f"{before}{new} {after}")
        return None

    def places(self, tags: str) -> list[int]:
        """Those of the words whose tag matches, and that are spelt in three letters or more."""
        items = self.tagged.split()
        return [
            at for at, item in enumerate(items) if re.fullmatch(rf"[A-Za-z]{{3,}}\|({tags})", item)
        ]

    def item(self, place: int) -> str:
        return self.tagged.split()[place]

    def with_words(self, words: dict[int, str]) -> str:
        return self.render(" ".join(words.get(*both) for both in enumerate(self.tagged.split())))

    def substitute(self, table: str, item: str) -> str | None:
        choices = self.lexicon[table].get(item.strip())
        return self.rng.choice(choices) if choices else None

    def verb_form(self, item: str, tag: str) -> str | None:
        return self.lexicon["verb"].get(plain(item), {}).get(tag)


def _tagged_words(text: str) -> list[tuple[str, str]]:
    """The words of TOKEN, each with the tag of the last of the tagger's tokens within it."""
    names, tagger = _tagger()
    ends = accumulate(map(len, tokenize([text])[0]["text"]))
    tags = dict(zip(ends, tagger.labels(text), strict=True))
    words = TOKEN.findall(text)
    return [
        (word, names[tags[end]] if end in tags else "NN")
        for word, end in zip(words, accumulate(map(len, words)), strict=True)
    ]


@cache
def _tagger() -> tuple[list[str], _core.SyntaxAnnotator]:
    return _core.syntax_label_names("tagger"), annotator("tagger")


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    pattern = re.sub(r"@([A-Z]+)", lambda match: SHORTHANDS[match[1]], pattern)
    pattern = re.sub(r"\{(?!\d+,)([^}]+)\}", r"(?:(?:\1)\\|\\S+ )", pattern)
    pattern = re.sub(
        r"<([A-Z,][^>]*)>",
        lambda match: rf"(?:[^| ]+\|(?:{match[1].replace('.*', '[A-Z]*')}) )",
        pattern,
    )
    return re.compile(rf"(?<!\S)(?:{pattern})")
