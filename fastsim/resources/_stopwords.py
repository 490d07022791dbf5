"""The words that the stop-word options skip, and that topic models are trained without."""

from collections.abc import Iterable

from fastsim._engine.word_tables import lookup_form
from fastsim._storage import PathLike, Resource, array_words, bundled_resource, word_array
from fastsim.kernels import tokenize
from fastsim.resources._lines import parse_lines


def import_stopwords(path: PathLike) -> Resource:
    """Read stop words, one a line. A contraction such as "don't" stands for both its tokens."""
    return stopwords_resource(word for words in parse_lines(path, _parse_word) for word in words)


def stopwords_resource(words: Iterable[str]) -> Resource:
    return Resource("stopwords", {"words": word_array(dict.fromkeys(map(lookup_form, words)))})


def bundled_stopwords() -> list[str]:
    return array_words(bundled_resource("stopwords").arrays["words"])


def _parse_word(line: str) -> list[str]:
    if len(line.split()) > 1:
        raise ValueError("expected one word")
    word = lookup_form(line.strip())
    tokens = tokenize([word], workers=1)[0]["text"].tolist() if "'" in word else []
    is_contraction = len(tokens) > 1 and all("'" in token[:-1] for token in tokens[1:])
    return tokens if is_contraction else [word]
