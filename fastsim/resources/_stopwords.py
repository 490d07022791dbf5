"""The words that the stop-word options skip, and that topic models are trained without."""

from collections.abc import Iterable

from fastsim._storage import PathLike, Resource, array_words, bundled_resource, word_array
from fastsim.resources._lines import parse_lines
from fastsim.resources._terms import lookup_form


def import_stopwords(path: PathLike) -> Resource:
    """Read stop words, one a line."""
    return stopwords_resource(parse_lines(path, _parse_word))


def stopwords_resource(words: Iterable[str]) -> Resource:
    return Resource("stopwords", {"words": word_array(dict.fromkeys(map(lookup_form, words)))})


def bundled_stopwords() -> list[str]:
    return array_words(bundled_resource("stopwords").arrays["words"])


def _parse_word(line: str) -> str:
    if len(line.split()) > 1:
        raise ValueError("expected one word")
    return line.strip()
