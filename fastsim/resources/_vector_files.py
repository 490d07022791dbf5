"""Reads published word vectors."""

import os
import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from fastsim._engine.word_tables import dense_resource, lookup_form
from fastsim._extras import require
from fastsim._reading.stream import Stream
from fastsim._storage import PathLike, Resource
from fastsim.resources._lines import is_valid, line_error, read_lines
from fastsim.resources._terms import check_range

Format = Literal["auto", "text", "word2vec-binary", "fasttext-binary", "keyedvectors"]
Row = tuple[str, NDArray[np.float32]]

# Before 2017 there was no magic number. The file began with its settings as int32: the
# dimensions, window, epochs, least count, negative samples, n-gram length, loss and model.
_FASTTEXT = re.compile(rb"\xba\x16\x4f\x2f|(..\0\0){6}([\1-\4]\0\0\0){2}", re.DOTALL)
_HEADER = re.compile(r"\s*(\d+)\s+(\d+)\s*")
_PHRASE = re.compile(r"\s|._|_.")
_FIELD = re.compile(r"[^ \t]+")  # published words may hold other white space


def import_vectors(vectors: Any, *, format: Format = "auto", limit: int | None = None) -> Resource:
    """Import word2vec, GloVe or fastText vectors, or gensim's KeyedVectors.

    Words are lower-cased, and the first of several spellings is kept. Phrases (New_York) and words
    with broken bytes are left out, since no token equals one. limit reads only the first vectors.
    A saved KeyedVectors file is a pickle, which can run code, so it is opened only when the format
    is given as keyedvectors.
    """
    if format not in get_args(Format):
        raise ValueError(f"format must be one of {', '.join(get_args(Format))}, got {format!r}")
    if limit is not None:
        check_range("limit", limit)
    if isinstance(vectors, str | os.PathLike):
        source = os.path.basename(vectors)
        format = _detect(vectors) if format == "auto" else format
        is_text = format == "text"
        rows = _text_rows(vectors) if is_text else _keyed_rows(_load(vectors, format, limit))
    else:
        source, rows = type(vectors).__name__, _keyed_rows(vectors)

    words: dict[str, None] = {}
    values = array("f")
    for spelling, vector in islice(rows, limit):
        word = lookup_form(spelling) if is_valid(spelling) else ""
        if word and word not in words and not _PHRASE.search(word):
            words[word] = None
            values.frombytes(vector.astype(np.float32).tobytes())
    if not words:
        raise ValueError(f"{source}: holds no word vectors")
    return dense_resource(list(words), np.reshape(values, (len(words), -1)), {"source": source})


def _detect(path: PathLike) -> Format:
    if not os.path.isfile(path):
        return "text"  # a pipe can be read only once
    with Stream(os.fspath(path)) as stream:
        start = stream.start[:4096]
    if _FASTTEXT.match(start):
        return "fasttext-binary"
    if start.startswith(b"\x80"):
        raise ValueError(
            f"{os.fspath(path)}: this is a pickle, which can run code; "
            "if you trust it, give the format as keyedvectors"
        )
    header, _, rest = start.partition(b"\n")
    binary = _HEADER.fullmatch(header.decode("latin-1")) and re.search(rb"[\0-\10\16-\37]", rest)
    return "word2vec-binary" if binary else "text"


def _load(path: PathLike, format: Format, limit: int | None) -> Any:
    models = require("gensim.models", extra="resources")
    # gensim would take a name such as s3://... for an address.
    local = os.path.abspath(path)
    try:
        if format == "word2vec-binary":
            return models.KeyedVectors.load_word2vec_format(
                local,
                binary=True,
                limit=limit,
                unicode_errors="replace",  # word2vec cuts long words
            )
        if format == "fasttext-binary":
            return models.fasttext.load_facebook_vectors(local)
        return models.KeyedVectors.load(local)
    except FileNotFoundError:
        raise
    except Exception as error:  # gensim reports a damaged file in many ways
        raise ValueError(f"{os.fspath(path)}: not a valid {format} file: {error}") from None


def _keyed_rows(model: Any) -> Iterable[Row]:
    keyed = getattr(model, "wv", model)
    if not hasattr(keyed, "index_to_key"):
        raise TypeError(f"expected a path or gensim's KeyedVectors, got {type(model).__name__}")
    return zip(map(str, keyed.index_to_key), keyed.vectors, strict=False)


def _text_rows(path: PathLike) -> Iterator[Row]:
    """A word and its numbers on each line. All but GloVe start with a line of the two sizes."""
    promised, dimensions, found, number = None, 0, 0, 0
    for number, line in read_lines(path, keep_invalid=True):
        if not dimensions and (header := _HEADER.fullmatch(line)):
            promised, dimensions = map(int, header.groups())
            continue
        fields = _FIELD.findall(line)
        dimensions = dimensions or max(len(fields) - 1, 1)
        try:
            yield _parse_row(fields, dimensions)
        except ValueError as error:
            raise line_error(path, number, error) from None
        found += 1
    if promised not in (None, found):
        problem = f"the file ends after {found:,} vectors, but its header gives {promised:,}"
        raise line_error(path, number, problem)


def _parse_row(fields: list[str], dimensions: int) -> Row:
    word, numbers = fields[:-dimensions], fields[-dimensions:]
    # GloVe has a few words with spaces, such as ". . ."; a number there is one too many.
    if not word or (len(word) > 1 and re.fullmatch(r"[-+]?\.?\d[\d.eE+-]*", word[-1])):
        raise ValueError(f"expected a word and {dimensions} numbers, got {len(fields)} fields")
    with np.errstate(over="ignore"):
        vector = np.array(numbers, np.float32)
    if not np.isfinite(vector).all():
        raise ValueError("holds a value that is not finite")
    return " ".join(word), vector
