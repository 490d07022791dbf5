"""The STS years, and the one filter that keeps test sentences out of training."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._gold_sets import read_gold_sets
from fastsim.cli.tables._options import ReadOptions
from recipes.paths import data_dir, data_file

YEARS = (2012, 2013, 2014, 2015, 2016)
TEST_YEARS = (2015, 2016)
# By folder. 2013's SMT subset is not public.
SUBSETS = {
    "2012": ("MSRpar", "MSRvid", "OnWN", "SMTeuroparl", "SMTnews"),
    "2012-train": ("MSRpar", "MSRvid", "SMTeuroparl"),
    "2013": ("FNWN", "OnWN", "headlines"),
    "2014": ("OnWN", "deft-forum", "deft-news", "headlines", "images", "tweet-news"),
    "2015": ("answers-forums", "answers-students", "belief", "headlines", "images"),
    "2016": ("answer-answer", "headlines", "plagiarism", "postediting", "question-question"),
}
# Where the files in sts/ hold only the scored pairs, these give the others.
UNSCORED = {
    2015: ("as-published/STS.input.belief.txt",),
    2016: ("as-published/STS2016.input.headlines.txt", "saarsheff/features-2016.tsv"),
}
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
    return [read_subset(_find(folder, name), name) for folder, name in _subsets(year)]


def read_subset(path: Path, name: str = "") -> Subset:
    """The scored pairs of any file that `fastsim evaluate` reads."""
    pairs = _read(path)
    left, right = (texts.to_pylist() for texts in pairs.texts)
    return Subset(path.parent.name, name or path.stem, left, right, np.array(pairs.gold))


@functools.cache
def _read(path: Path) -> Batch:
    [pairs] = read_gold_sets([str(path)], ReadOptions()).values()
    return pairs


def _subsets(year: int) -> list[tuple[str, str]]:
    folders = [folder for folder in SUBSETS if folder.startswith(str(year))]
    if not folders:
        raise FileNotFoundError(f"there is no STS {year}; the years are {YEARS}")
    return [(folder, name) for folder in folders for name in SUBSETS[folder]]


def _find(folder: str, name: str) -> Path:
    """A table of gold scores and texts, or SemEval's input file, whose gs file lies beside it."""
    patterns = f"{name}.tsv", f"{name}.t*.tsv", f"STS*.input*.{name}.txt"
    found = (path for each in patterns for path in (data_dir() / "sts" / folder).glob(each))
    return next(found, None) or data_file(f"sts/{folder}/{name}.tsv")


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
    """Also those of the pairs that were never given a gold score, where the files hold them."""
    texts = [text for subset in load_year(year) for text in subset.left + subset.right]
    paths = [_find(folder, name) for folder, name in _subsets(year)]
    paths += [path for name in UNSCORED.get(year, ()) for path in data_dir().glob(name)]
    for path in paths:
        cells = re.split(r"[\t\n]", path.read_text("utf-8"))
        texts += [cell for cell in cells if re.search(r"[^\d.eE+-]", cell)]
    return texts
