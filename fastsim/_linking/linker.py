"""`link` and `Linker`."""

from typing import Any

from fastsim._engine.runtime import resolve_workers
from fastsim._linking.comparison import Comparison
from fastsim._linking.estimation import estimate_chances, estimate_weights
from fastsim._linking.fields import Field, On, choose_fields
from fastsim._linking.labels import Labels
from fastsim._linking.linkage import Linkage, Links, checked_chance
from fastsim._linking.linker_file import Fitted, load_linker, save_linker
from fastsim._linking.records import Records
from fastsim._linking.tables import Columns, Table, read_table
from fastsim._linking.unrelated import related_fields
from fastsim._storage import PathLike


def link(
    left: Table,
    right: Table | None = None,
    *,
    on: On = None,
    one_to_one: bool = False,
    min_chance: float = 0.5,
    workers: int | None = None,
) -> Links:
    """`(i, j, chance)`: row `i` of `left` and row `j` of `right` stand for the same thing.

    It needs no labels. Given one table, it groups that table's rows, and gives every pair in each
    group. See `Linker` for the options.
    """
    linker = Linker(on=on, one_to_one=one_to_one, workers=workers)
    checked_chance(min_chance)
    return linker.fit_compare(left, right).links(min_chance)


class Linker:
    """Learns how the rows of two tables match, and links them or later tables like them.

    `on` names the columns to compare: a list of names and (left, right) pairs, or a dict. By
    default columns are paired by name and content. Without `one_to_one`, a row may have several
    partners, as often as the tables suggest.
    """

    def __init__(
        self, *, on: On = None, one_to_one: bool = False, workers: int | None = None
    ) -> None:
        self.on, self.one_to_one, self.workers = on, one_to_one, workers
        self._fitted: Fitted | None = None

    @property
    def fields_(self) -> list[Field]:
        """What is compared: the `left` columns, the `right` ones, and their `kind`."""
        return list(self._require_fit().fields)

    def fit(self, left: Table, right: Table | None = None, *, labelled: Any = None) -> "Linker":
        """`labelled` is `(i, j, match)`: positions of rows, and 1 or 0 for each pair of them."""
        self._fit(left, right, labelled)
        return self

    def link(self, left: Table, right: Table | None = None, *, min_chance: float = 0.5) -> Links:
        """As `fastsim.link`. Rows that were labelled keep their labels."""
        checked_chance(min_chance)
        return self.compare(left, right).links(min_chance)

    def compare(self, left: Table, right: Table | None = None) -> Linkage:
        """The links, and also the groups, the doubtful pairs and the fields that agreed."""
        fields, _, labels = self._require_fit()
        records = Records(*self._read(left, right), fields)
        return self._linkage(Comparison(records, labels, resolve_workers(self.workers)))

    def fit_compare(
        self, left: Table, right: Table | None = None, *, labelled: Any = None
    ) -> Linkage:
        """`fit` and then `compare`, in about the time of one."""
        return self._linkage(self._fit(left, right, labelled))

    def save(self, path: PathLike) -> None:
        """Write a `.fsl` file, whole or not at all."""
        save_linker(path, self._require_fit(), bool(self.one_to_one))

    @classmethod
    def load(cls, path: PathLike, *, workers: int | None = None) -> "Linker":
        fitted, one_to_one = load_linker(path)
        on = [(field.left, field.right) for field in fitted.fields]
        linker = cls(on=on, one_to_one=one_to_one, workers=workers)
        linker._fitted = fitted
        return linker

    def _read(self, left: Table, right: Table | None) -> tuple[Columns, Columns | None]:
        if right is None and self.one_to_one:
            raise ValueError("one_to_one is for two tables")
        return read_table(left, "left"), None if right is None else read_table(right, "right")

    def _fit(self, left: Table, right: Table | None, labelled: Any) -> Comparison:
        workers, tables = resolve_workers(self.workers), self._read(left, right)
        fields = choose_fields(*tables, self.on)
        records = Records(*tables, fields)
        if self.on is None and (related := related_fields(records, workers)) != fields:
            fields, records = related, Records(*tables, related)
        labels = Labels.none() if labelled is None else Labels.read(labelled, records)
        compared = Comparison(records, labels, workers)
        self._fitted = Fitted(fields, estimate_weights(compared), labels)
        return compared

    def _linkage(self, compared: Comparison) -> Linkage:
        chances = estimate_chances(compared, self._require_fit().weights)
        return Linkage(compared, chances, bool(self.one_to_one))

    def _require_fit(self) -> Fitted:
        if self._fitted is None:
            raise ValueError("this Linker is not fitted; call fit first, or use fastsim.link")
        return self._fitted
