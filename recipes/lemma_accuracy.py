"""Prints the lemmatiser's accuracy on UD English EWT, given the treebank's own tags."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from fastsim.kernels import lemmatize
from recipes.paths import data_file


def read_words(path: Path) -> Iterator[tuple[str, str, str]]:
    """The form, Penn tag and lemma of each word but punctuation."""
    for line in path.read_text("utf-8").split("\n"):
        fields = line.split("\t")
        if fields[0].isdigit() and fields[3] != "PUNCT":
            yield fields[1], fields[4], fields[2].lower()


def accuracy(path: Path) -> tuple[float, float]:
    """The lemmatiser's, and that of leaving every word as it is."""
    words, tags, gold = zip(*read_words(path), strict=True)
    found, unchanged = lemmatize(words, tags), [word.lower() for word in words]
    return np.mean(np.array(found) == gold), np.mean(np.array(unchanged) == gold)


def main() -> None:
    for split in ("dev", "test"):
        ours, baseline = accuracy(data_file(f"ud-ewt/en_ewt-ud-{split}.conllu"))
        print(f"{split}: {ours:.4f} (unchanged words: {baseline:.4f})")


if __name__ == "__main__":
    main()
