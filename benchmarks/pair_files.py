"""Files of any number of pairs, made from real sentences."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.real_sentences import real_pairs
from fastsim.cli.tables._options import WriteOptions
from fastsim.cli.tables._output import open_writer

BLOCK = 5000
_LETTERS = 7


def pair_tables(count):
    """Blocks of id, text1 and text2. Each text ends in a new word, so none repeats."""
    sides = [pa.array(side) for side in real_pairs(BLOCK)]
    random = np.random.default_rng(0)
    for start in range(0, count, BLOCK):
        table = {"id": pa.array(np.arange(start, start + BLOCK))}
        for name, texts in zip(("text1", "text2"), sides, strict=True):
            letters = random.integers(ord("a"), ord("z") + 1, (BLOCK, _LETTERS), np.uint8)
            words = pa.array(letters.view(f"S{_LETTERS}").ravel()).cast(pa.string())
            table[name] = pc.binary_join_element_wise(texts, words, " ")
        yield table


def write_pairs(path, count):
    with open_writer(str(path), WriteOptions()) as writer:
        for table in pair_tables(count):
            writer.write(None, table)
    return str(path)
