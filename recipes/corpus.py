"""Plain English text from nltk_data, for the recipes that need no labels.

Only sources whose terms allow any use are read; NOTICE lists them. `python -m recipes.corpus`
fills the cache and prints the size of each source.
"""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import nltk
from nltk.corpus.reader import PlaintextCorpusReader
from wordfreq import top_n_list

from recipes.paths import cache_dir
from recipes.sts_data import LeakFilter

Document = list[str]  # sentences

_SENTENCE_END = re.compile(r"""(?<=[a-z0-9 ]{2}[.?!])(?<!Mrs\.)["']?\s+|\n\s*\n""")
_ARCHAIC = ("bible", "shakespeare", "milton", "blake")


def _files(package: str, pattern: str, encoding: str = "latin-1") -> Iterator[tuple[str, str]]:
    reader = PlaintextCorpusReader(getattr(nltk.corpus, package).root, pattern, encoding=encoding)
    return ((name, reader.raw(name)) for name in reader.fileids())


def _prose(package: str) -> Iterator[Document]:
    for name, text in _files(package, r".*\.txt"):
        if not name.startswith(_ARCHAIC):
            yield _SENTENCE_END.split(text)


def _masc() -> Iterator[Document]:
    for _, text in _files("masc_tagged", r"(spoken|written)/.*\.txt", "utf-8"):
        yield _SENTENCE_END.split(" ".join(token.rpartition("_")[0] for token in text.split()))


def _framenet() -> Iterator[Document]:
    """One document for each word sense: its example sentences, each kept once."""
    seen: set[str] = set()
    for _, xml in _files("framenet", r"(lu|fulltext)/.*\.xml", "utf-8"):
        fresh = [text for text in re.findall(r"<text>(.*?)</text>", xml) if text not in seen]
        seen.update(fresh)
        yield [html.unescape(text) for text in fresh]


def _wordnet() -> Iterator[Document]:
    """One document for each family of senses (those with one parent): names, glosses, examples."""
    leaks = LeakFilter()  # a gloss must be checked before its names are put in front of it
    families: defaultdict[str, Document] = defaultdict(list)
    for synset in nltk.corpus.wordnet.all_synsets():
        if leaks.allows(synset.definition()):
            parents = synset.hypernyms() or synset.instance_hypernyms()
            parents = parents or (synset.similar_tos() if synset.pos() == "s" else [synset])
            names = ", ".join(synset.lemma_names()).replace("_", " ")
            families[min(parents).name()] += [f"{names}: {synset.definition()}", *synset.examples()]
    return iter(families.values())


SOURCES: dict[str, Callable[[], Iterable[Document]]] = {
    "wordnet": _wordnet,
    "framenet": _framenet,
    "masc": _masc,
    "state_union": partial(_prose, "state_union"),
    "movie_reviews": partial(_prose, "movie_reviews"),
    "gutenberg": partial(_prose, "gutenberg"),
}


def documents(sources: Iterable[str] = SOURCES) -> Iterator[Document]:
    """The documents of the named sources, without any sentence of the test years."""
    leaks = LeakFilter()
    for source in sources:
        for block in _cached_text(source).split("\n\n"):
            if kept := [line for line in block.split("\n") if line and leaks.allows(line)]:
                yield kept


def sentences(sources: Iterable[str] = SOURCES) -> Iterator[str]:
    return (sentence for document in documents(sources) for sentence in document)


def common_words(count: int = 50_000) -> list[str]:
    """The words of today's English, many of which these sources lack."""
    return [word for word in top_n_list("en", count) if word.isascii() and word.isalpha()]


def _cached_text(source: str) -> str:
    path = cache_dir("corpus") / f"{source}.txt"
    if not path.exists():
        blocks = (
            "\n".join(" ".join(line.split()) for line in document if line.strip())
            for document in SOURCES[source]()
        )
        draft = path.with_suffix(".part")
        draft.write_text("\n\n".join(filter(None, blocks)), "utf-8")
        draft.replace(path)
    return path.read_text("utf-8")


if __name__ == "__main__":
    for name in SOURCES:
        print(f"{name}: {len(_cached_text(name).split()):,} words", flush=True)
