"""The `meteor` resource: function words, WordNet synsets and a table of paraphrases.

Its arrays, which csrc/metrics/meteor/lexicon.cpp reads:

- `words`, and `function_words`, which are places in it.
- `synsets` and `bases`: for each word, its synsets and the words it is an irregular form of.
- `phrases`: every phrase and every beginning of one, in alphabetical order and numbered from 1.
  Each is one number: its last word times MAX_PHRASE_WORDS, plus the count of words before that.
- `paraphrases`: for each phrase number from 0, the phrases that it may be rewritten as.

The last four are LEB128 numbers. A list is its length, then the steps up to each of its values.
"""

import itertools
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsim._storage import PathLike, Resource, array_words, bundled_resource, word_array
from fastsim.resources._lines import line_error, read_lines

MAX_PHRASE_WORDS = 7
MAX_PARAPHRASES = 4096


def import_meteor_table(path: PathLike) -> Resource:
    """Read a METEOR paraphrase table, such as the whole paraphrase-en.gz.

    Each pair takes three lines: a probability, a phrase and its paraphrase, in lower case with
    spaces between the tokens. The synonyms and function words are the bundled ones.
    """
    table: defaultdict[str, list[str]] = defaultdict(list)
    for _, phrase, paraphrase in read_table(path):
        table[phrase].append(paraphrase)
    if not table:
        raise ValueError(f"{os.fspath(path)}: holds no paraphrases")
    return with_table(bundled_resource("meteor"), table, source=os.path.basename(path))


def read_table(path: PathLike) -> Iterator[tuple[float, str, str]]:
    """The probability, phrase and paraphrase of each pair."""
    lines = read_lines(path)
    for number, line in lines:
        try:
            probability = float(line)
        except ValueError:
            raise line_error(path, number, f"expected a probability, got {line[:40]!r}") from None
        phrases = []
        for phrase_number, phrase in itertools.islice(lines, 2):
            words = phrase.split()
            if len(words) > MAX_PHRASE_WORDS:
                problem = f"a phrase may have {MAX_PHRASE_WORDS} words, and this has {len(words)}"
                raise line_error(path, phrase_number, problem)
            phrases.append(" ".join(words))
        if len(phrases) < 2:
            raise line_error(path, number, "expected two phrases after this probability")
        yield probability, phrases[0], phrases[1]


def dictionary(
    words: list[str],
    function_words: Iterable[str],
    synsets: Mapping[str, Collection[int]],
    bases: Mapping[str, Collection[str]],
) -> Resource:
    """A resource with an empty table. Common words should come first: their numbers are short."""
    ids = {word: i for i, word in enumerate(words)}
    arrays: dict[str, ArrayLike] = {
        "words": word_array(words),
        "function_words": np.array(sorted(ids[word] for word in function_words), np.uint32),
        "synsets": _pack_lists(synsets.get(word, ()) for word in words),
        "bases": _pack_lists([ids[base] for base in bases.get(word, ())] for word in words),
        "phrases": _pack_numbers([]),
        "paraphrases": _pack_lists([()]),
    }
    return Resource("meteor", arrays)


def with_table(base: Resource, table: Mapping[str, Collection[str]], *, source: str) -> Resource:
    """`base` with `table`, from each phrase to its paraphrases, in place of its own."""
    ids = {word: i for i, word in enumerate(array_words(base.arrays["words"]))}
    known_words = len(ids)
    codes: list[int] = []
    numbers: dict[str, int] = {}
    previous: list[str] = []
    for phrase in sorted(set(table).union(*table.values())):
        words = phrase.split(" ")
        shared = 0
        while shared < min(len(previous), len(words) - 1) and previous[shared] == words[shared]:
            shared += 1
        for place in range(shared, len(words)):
            codes.append(ids.setdefault(words[place], len(ids)) * MAX_PHRASE_WORDS + place)
        numbers[phrase], previous = len(codes), words

    rows: list[Collection[int]] = [()] * (len(codes) + 1)
    for phrase, paraphrases in table.items():
        rows[numbers[phrase]] = row = tuple({numbers[paraphrase] for paraphrase in paraphrases})
        if len(row) > MAX_PARAPHRASES:
            raise ValueError(f"{source}: {phrase!r} has over {MAX_PARAPHRASES:,} paraphrases")
    empty_lists = np.zeros(len(ids) - known_words, np.uint8)
    arrays: dict[str, ArrayLike] = {
        "words": word_array(ids),
        "function_words": base.arrays["function_words"],
        "synsets": np.concatenate([base.arrays["synsets"], empty_lists]),
        "bases": np.concatenate([base.arrays["bases"], empty_lists]),
        "phrases": _pack_numbers(codes),
        "paraphrases": _pack_lists(rows),
    }
    return Resource("meteor", arrays, {"source": source, "pairs": sum(map(len, rows))})


def _pack_lists(rows: Iterable[Collection[int]]) -> NDArray[np.uint8]:
    def numbers() -> Iterator[int]:
        for row in rows:
            yield len(row)
            last = 0
            for value in sorted(row):
                yield value - last
                last = value

    return _pack_numbers(numbers())


def _pack_numbers(numbers: Iterable[int]) -> NDArray[np.uint8]:
    packed = bytearray()
    for number in numbers:
        while number > 127:
            packed.append(number & 127 | 128)
            number >>= 7
        packed.append(number)
    return np.frombuffer(bytes(packed), np.uint8)
