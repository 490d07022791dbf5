"""The transformers' opinions, kept by the hash of a pair, since they are slow to get again."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import fastsim
from fastsim._scoring.accurate.memory import Memory
from fastsim._scoring.accurate.transformers import OPINION, open_transformers
from recipes.matcher.texts import text_hash
from recipes.paths import cache_dir

#: Those on the pairs that the cascade is fitted to.
COMMITTED = Path(__file__).with_name("opinions.tsv")
_PAIRS_A_SAVE = 100


class KeptTransformers:
    """Asks only about pairs that its file lacks, and adds them to it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        path.touch()
        rows = map(str.split, path.read_text("utf-8").splitlines())
        self.known = {name: values for name, *values in rows}

    def can_read(self, left: str, right: str) -> bool:
        return pair_hash(left, right) in self.known or open_transformers(None).can_read(left, right)

    def opinions(
        self, left: list[str], right: list[str], workers: int, memory: Memory
    ) -> NDArray[np.float32]:
        names = list(map(pair_hash, left, right))
        new = [at for at, name in enumerate(names) if name not in self.known]
        new.sort(key=lambda at: len(left[at] + right[at]))
        for start in range(0, len(new), _PAIRS_A_SAVE):
            part = new[start : start + _PAIRS_A_SAVE]
            sides = ([side[at] for at in part] for side in (left, right))
            rows = open_transformers(None).opinions(*sides, workers, memory)
            with self._path.open("a", encoding="utf-8") as file:
                for at, row in zip(part, rows, strict=True):
                    self.known[names[at]] = [f"{value:.3g}" for value in row]
                    print(names[at], *self.known[names[at]], sep="\t", file=file)
        return np.array([self.known[name] for name in names], np.float32).reshape(-1, len(OPINION))


def pair_hash(left: str, right: str) -> str:
    return text_hash("\n".join(sorted([left, right])))


def accurate_for_reports() -> fastsim.Model:
    """The bundled model, which from now on keeps its opinions in the recipes' cache."""
    model = fastsim.load("accurate")
    path = cache_dir("accurate") / "opinions.tsv"
    model._transformers = KeptTransformers(path)  # type: ignore[attr-defined]
    return model
