"""The features of NaCTeM (Przybyła et al. 2016)."""

from typing import Any

from fastsim._engine.pipeline import OnError
from fastsim._engine.word_measure import as_word_measure
from fastsim.features._base import PairFeatures, switch
from fastsim.features._selection import FEATURE_SETS, Resources, Selection, by_kind


class MacroFeatures(PairFeatures):
    """The 36 sentence-level features: dense and count vectors, BLEU, TER, METEOR, paraphrase
    scores and 26 topic models.

    `stop_words=True` leaves stop words out. `resources` replace the bundled ones of the same kind.
    """

    def __init__(
        self,
        *,
        stop_words: bool = False,
        resources: Resources = None,
        workers: int | None = None,
        on_error: OnError = "raise",
    ) -> None:
        self.stop_words = stop_words
        self.resources = resources
        self.workers = workers
        self.on_error = on_error

    def _selection(self) -> Selection:
        options = _switches(self, "stop_words")
        return Selection(FEATURE_SETS["macro"], options, by_kind(self.resources))


class MicroFeatures(PairFeatures):
    """The 49 features of a greedy word alignment: its quality, and the tags and importance of the
    words that are aligned and of those that are not.

    `stop_words=True` leaves stop words out. `importance_weights` and `tag_weights` weight each
    match by the word's rarity and by its part of speech. `word_measure`, a Numba function,
    joins the aligner's four. `resources` replace the bundled ones of the same kind.
    """

    def __init__(
        self,
        *,
        stop_words: bool = False,
        importance_weights: bool = False,
        tag_weights: bool = False,
        word_measure: Any = None,
        resources: Resources = None,
        workers: int | None = None,
        on_error: OnError = "raise",
    ) -> None:
        self.stop_words = stop_words
        self.importance_weights = importance_weights
        self.tag_weights = tag_weights
        self.word_measure = word_measure
        self.resources = resources
        self.workers = workers
        self.on_error = on_error

    def _selection(self) -> Selection:
        options = _switches(self, "stop_words", "importance_weights", "tag_weights")
        measure = self.word_measure
        functions = {} if measure is None else {"word_measure": as_word_measure(measure)}
        return Selection(FEATURE_SETS["micro"], options, by_kind(self.resources), functions)


class HybridFeatures(MicroFeatures):
    """The 36 columns of `MacroFeatures`, then the 49 of `MicroFeatures`, whose options it takes."""

    def _selection(self) -> Selection:
        return MacroFeatures(stop_words=self.stop_words)._selection() | super()._selection()


def _switches(features: PairFeatures, *names: str) -> dict[str, float]:
    return {name: float(switch(name, getattr(features, name))) for name in names}
