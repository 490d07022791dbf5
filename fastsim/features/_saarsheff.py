"""The features of SAARSHEFF (Tan et al. 2016): translation metrics, first text as hypothesis."""

from fastsim._engine.pipeline import OnError
from fastsim.features._base import PairFeatures, switch
from fastsim.features._selection import FEATURE_SETS, Resources, Selection, by_kind


class NgramFeatures(PairFeatures):
    """Asiya's 18 n-gram features: cosine and Jaccard over characters and tokens, orders 2 to 5,
    pseudo-cognates, and the length ratio. They need no resource, so any language will do."""

    def __init__(self, *, workers: int | None = None, on_error: OnError = "raise") -> None:
        self.workers = workers
        self.on_error = on_error

    def _selection(self) -> Selection:
        return Selection(("ngram",))


class SaarsheffFeatures(PairFeatures):
    """All 121 features: `ngram` (18), `shallow` parsing (53), named `entities` (44), `meteor` (4),
    `beer` and `reval`. A group that is switched off is neither loaded nor computed.

    The columns never depend on the data; `SimilarityRegressor` drops those of low variance.
    `resources` replace the bundled ones of the same kind.
    """

    def __init__(
        self,
        *,
        ngram: bool = True,
        shallow: bool = True,
        entities: bool = True,
        meteor: bool = True,
        beer: bool = True,
        reval: bool = True,
        resources: Resources = None,
        workers: int | None = None,
        on_error: OnError = "raise",
    ) -> None:
        self.ngram = ngram
        self.shallow = shallow
        self.entities = entities
        self.meteor = meteor
        self.beer = beer
        self.reval = reval
        self.resources = resources
        self.workers = workers
        self.on_error = on_error

    def _selection(self) -> Selection:
        groups = [name for name in FEATURE_SETS["saarsheff"] if switch(name, getattr(self, name))]
        return Selection(tuple(groups), resources=by_kind(self.resources))
