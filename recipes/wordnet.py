"""Builds the `wordnet` and `lemmas` resources from NLTK's copy of WordNet 3.0."""

from pathlib import Path

import nltk

from fastsim.resources import import_lemmas, import_wordnet
from recipes.paths import BUNDLED

# WordNet's own counts of senses, plus one. The Brown Corpus is not for commercial use.
COUNTS = "ic-semcor-add1.dat"


def main() -> None:
    folder = Path(nltk.data.find("corpora/wordnet").path)
    content = Path(nltk.data.find("corpora/wordnet_ic").path, COUNTS)
    import_lemmas(folder).save(BUNDLED / "lemmas.fsr")
    import_wordnet(folder, content).save(BUNDLED / "wordnet.fsr")


if __name__ == "__main__":
    main()
