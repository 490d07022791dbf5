"""The STS years, and the one filter that keeps test sentences out of training."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from recipes.paths import data_dir

YEARS = (2012, 2013, 2014, 2015, 2016)
TEST_YEARS = (2015, 2016)
RESEARCH_ONLY = ("MSRpar", "MSRvid")
# On left-out subsets of 2012-2014, models did better without these three.
NOISY = ("SMTeuroparl", "SMTnews", "FNWN")


@dataclass(frozen=True)
class Subset:
    """The scored pairs of one source in one year."""

    folder: str
    name: str
    left: list[str]
    right: list[str]
    gold: NDArray[np.float64]

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return list(zip(self.left, self.right, strict=True))


def load_year(year: int) -> list[Subset]:
    """Every subset of a year; 2012 includes its training files."""
    paths = sorted((data_dir() / "sts").glob(f"{year}*/*.tsv"))
    if not paths:
        raise FileNotFoundError(f"no STS {year} files in {data_dir() / 'sts'}; set FASTSIM_DATA")
    subsets = []
    for path in paths:
        rows = [line.split("\t") for line in path.read_text("utf-8").split("\n") if line]
        gold, left, right = zip(*rows, strict=True)
        subsets.append(
            Subset(path.parent.name, path.stem, list(left), list(right), np.array(gold, float))
        )
    return subsets


def sentence_key(text: str) -> str:
    """What two spellings of a sentence share: no case, spacing or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


class LeakFilter:
    """Tells whether a training item shares a sentence with the test years, labelled or not."""

    def __init__(self, test_years: Iterable[int] = TEST_YEARS) -> None:
        self._keys = {sentence_key(text) for year in test_years for text in _sentences(year)}

    def allows(self, *texts: str) -> bool:
        return not any(sentence_key(text) in self._keys for text in texts)

    def clean(self, subset: Subset) -> Subset:
        kept = [i for i, pair in enumerate(subset.pairs) if self.allows(*pair)]
        left, right = [subset.left[i] for i in kept], [subset.right[i] for i in kept]
        return Subset(subset.folder, subset.name, left, right, subset.gold[kept])


def training_subsets(test_year: int, *, without: Iterable[str] = ()) -> list[Subset]:
    """The subsets of the years before `test_year`, less those named and every leaking pair."""
    leaks, dropped = LeakFilter([test_year]), set(without)
    earlier = [subset for year in YEARS if year < test_year for subset in load_year(year)]
    return [leaks.clean(subset) for subset in earlier if subset.name not in dropped]


def _sentences(year: int) -> list[str]:
    texts = [text for subset in load_year(year) for text in subset.left + subset.right]
    # These files also hold the pairs of the year that were never given a gold score.
    unscored = {
        2015: ["as-published/STS.input.belief.txt"],
        2016: ["as-published/STS2016.input.headlines.txt", "saarsheff/features-2016.tsv"],
    }
    for name in unscored.get(year, []):
        cells = re.split(r"[\t\n]", (data_dir() / name).read_text("utf-8"))
        texts += [cell for cell in cells if re.search(r"[^\d.eE+-]", cell)]
    return texts
