"""A word aligner made of fastsim's kernels: python examples/word_aligner.py [LEFT RIGHT]"""

import sys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fastsim import kernels

# Spelling counts only when it is nearly the same, as in a typo.
CLOSE_SPELLING = 0.75


class Link(NamedTuple):
    left: str
    right: str
    similarity: float


class Alignment(NamedTuple):
    links: list[Link]
    tau: float  # 1 if the links keep the order of the words, -1 if they reverse it


def align(left: Sequence[str], right: Sequence[str], threshold: float = 0.4) -> list[Alignment]:
    """Links the words of each pair by meaning or by spelling. Each kernel takes all the pairs."""
    similarity = kernels.word_similarity_matrix(left, right)
    spelling = kernels.word_similarity_matrix(left, right, measure="levenshtein").values
    np.maximum(similarity.values, spelling, out=similarity.values, where=spelling >= CLOSE_SPELLING)

    alignments = kernels.greedy_alignment(similarity, threshold=threshold)
    taus = kernels.kendall_tau(alignments)

    left_tokens, right_tokens = kernels.tokenize(left), kernels.tokenize(right)
    results = []
    for pair, columns in enumerate(alignments):
        a, b, matrix = left_tokens[pair]["text"], right_tokens[pair]["text"], similarity[pair]
        links = [Link(a[i], b[j], float(matrix[i, j])) for i, j in enumerate(columns) if j >= 0]
        results.append(Alignment(links, float(taus[pair])))
    return results


def main(
    left: str = "Yesterday a man bought a car.",
    right: str = "A man purchased an automobile yesterdya.",
) -> None:
    [alignment] = align([left], [right])
    for link in alignment.links:
        print(f"{link.left:>12}  {link.right:<12} {link.similarity:.2f}")
    print(f"Kendall's tau: {alignment.tau:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:3])
