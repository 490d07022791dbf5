"""Made index.fsi and index.json, which must never be made again: later releases have to read them.

It is the index of format 1, with rows removed and added and with another column.
"""

import json
from pathlib import Path

import pyarrow as pa

import fastsim
from tests.format1 import INDEX as FORMAT_1_INDEX

INDEX = Path(__file__).with_name("index.fsi")
RESULTS = Path(__file__).with_name("index.json")
ADDED = {"Where is the café?": "On the corner.", "A dog runs home.": "It is hungry."}


def main():
    index = fastsim.Index.load(FORMAT_1_INDEX)
    index.remove([1, *range(8, len(index))])
    index._add_rows(index._read(list(ADDED), 1, "raise"), pa.table({"answer": [*ADDED.values()]}))
    index.save(INDEX)
    positions, scores = fastsim.top_k(list(ADDED), index, k=4)
    results = {"texts": list(index), "positions": positions.tolist(), "scores": scores.tolist()}
    RESULTS.write_text(json.dumps(results) + "\n")


if __name__ == "__main__":
    main()
