"""Refits the word-similarity regression on the chunk alignments of headlines and captions.

Punctuation chunks and sentences of STS 2015 and 2016 are left out, and unaligned chunks count as
0. Given our vectors, WordNet adds little, so the fit gives it little weight.
"""

from fastsim.resources._chunk_alignments import ChunkAlignment, read_chunk_alignments
from fastsim.resources._word_regression import fit_alignments
from recipes.paths import BUNDLED, data_file
from recipes.sts_data import LeakFilter


def training_alignments() -> list[ChunkAlignment]:
    leaks = LeakFilter()
    paths = [data_file(f"ists/train/{name}.wa") for name in ("headlines", "images")]
    alignments = [alignment for path in paths for alignment in read_chunk_alignments(path)]
    return [alignment for alignment in alignments if leaks.allows(*alignment.texts)]


def main() -> None:
    resource = fit_alignments(training_alignments(), {})
    resource.save(BUNDLED / "word_regression.fsr")
    print(resource.meta, "(the paper: 19,673 cases, held-out r 0.8964)")


if __name__ == "__main__":
    main()
