"""`dedupe --contained`: streams a file past a few texts, and drops the rows that hold one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import fastsim
from fastsim._engine.pipeline import refusals
from fastsim._engine.texts import as_batch
from fastsim._native._core import join_batches
from fastsim._search.arrays import Ids
from fastsim._search.columns import BLANK, READ
from fastsim._search.contained import Contained, PartFinder
from fastsim._search.rows import DistinctRows
from fastsim.cli._corpus import numbers_from_one, pieces, shortened, texts_at
from fastsim.cli._messages import counted
from fastsim.cli._parser import Options
from fastsim.cli._progress import progress
from fastsim.cli._review import SHOWN_PAIRS
from fastsim.cli.tables._arrays import from_numpy
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._options import Caution
from fastsim.cli.tables._reader import Reader, with_faults
from fastsim.cli.tables._writer import Writer

# A text of fewer words than this often stands in a row by chance.
_FEWEST_WORDS = 4


@dataclass(frozen=True)
class Outputs:
    """`main` gets the pairs, or all rows with a column `group_name`, or else the kept rows."""

    main: Writer
    dropped: Writer | None
    wants_pairs: bool
    group_name: str | None


class ItemSearch:
    """An *item* is a row of the other file. A row holds it if it says each of its texts."""

    def __init__(
        self,
        options: Options,
        model: fastsim.Model,
        items: DistinctRows,
        items_name: str,
        threshold: float,
    ) -> None:
        self._options, self._items, self._items_name = options, items, items_name
        statuses = np.array([column.statuses for column in items.columns])
        self._item_rows = np.flatnonzero(items.spread(statuses.max(axis=0) <= BLANK, False))
        ids = items.ids[self._item_rows]
        self._texts_needed = (statuses == READ).sum(axis=0)[ids]
        columns = [column.texts.take(ids) for column in items.columns]
        self._finder = PartFinder(join_batches(columns), threshold, model, options.workers, "raise")
        self._rows_read = self._rows_found = self._pairs_found = 0
        self._holders = np.zeros(len(items.ids), np.int64)
        self._least: list[tuple[float, int, int]] = []

    def run(self, reader: Reader, outputs: Outputs) -> list[str]:
        """Writes the outputs, and gives the lines that the run ends with."""
        with progress(self._options, reader, unit="rows") as advance:
            for unchecked in reader.unchecked_batches():
                batch, found = self._search(unchecked)
                reader.handle_bad_rows(batch)
                self._write(batch, found, outputs, skips=reader.options.on_error == "skip")
                self._rows_read += len(batch)
                advance(len(batch))
        return [self._summary(outputs), *self._review(), *self._cautions(reader)]

    def _search(self, batch: Batch) -> tuple[Batch, Contained]:
        """The batch with its refused rows marked as bad, and what its rows hold."""
        try:
            return batch, self._find(batch)
        except fastsim.TextError:
            faults = {
                at: f"the text {error.reason}"
                for texts in map(as_batch, batch.texts)
                for at, error in refusals(self._finder.engine, texts, texts).items()
            }
            batch = with_faults(batch, faults)
            return batch, self._find(batch)

    def _find(self, batch: Batch) -> Contained:
        """Items' rows, places in the batch, and coverage; ordered by place, then by item."""
        found = [self._finder.find(as_batch(texts)) for texts in batch.texts]
        parts, places, values = map(np.concatenate, zip(*found, strict=True))
        best = _first_of_each(-values, places, parts)
        items, places, values = parts[best] % len(self._item_rows), places[best], values[best]
        worst = _first_of_each(values, places, items)
        _, texts_said = np.unique(places * len(self._item_rows) + items, return_counts=True)
        held = worst[texts_said == self._texts_needed[items[worst]]]
        return self._item_rows[items[held]], places[held], values[held]

    def _write(self, batch: Batch, found: Contained, outputs: Outputs, *, skips: bool) -> None:
        best = _first_of_each(-found[2], found[1])
        items, places, values = found[0][best], found[1][best], found[2][best]
        self._count(found, (items, places, values))
        if outputs.wants_pairs:
            return self._write_pairs(outputs.main, batch, found, ("{}_a", "{}_b"))
        if outputs.dropped is not None:
            self._write_pairs(outputs.dropped, batch, (items, places, values), ("{}", "kept_{}"))
        groups, is_written = np.full(len(batch), -1), np.ones(len(batch), bool)
        groups[places], is_written[list(batch.bad)] = items, not skips
        if outputs.group_name is None:
            return outputs.main.write(batch.take(is_written & (groups < 0)))
        added = {outputs.group_name: numbers_from_one(groups[is_written])}
        outputs.main.write(batch.take(is_written), added)

    def _write_pairs(
        self, writer: Writer, batch: Batch, pairs: Contained, names: tuple[str, str]
    ) -> None:
        own, other = (name.format for name in names)
        for items, places, values in pieces(*pairs):
            columns = {own("row"): self._rows_read + places + 1, other("row"): items + 1}
            for at, texts in enumerate(batch.texts):
                columns[own(_text_name(at))] = texts.take(from_numpy(places))
            for at in range(len(self._items.columns)):
                columns[other(_text_name(at))] = texts_at(self._items, items, at)
            writer.write(None, columns | {"score": values})

    def _count(self, found: Contained, best: Contained) -> None:
        items, places, values = best
        self._pairs_found += len(found[0])
        self._rows_found += len(places)
        np.add.at(self._holders, found[0], 1)
        for at in np.argsort(values, kind="stable")[:SHOWN_PAIRS]:
            if values[at] < 1:
                self._least.append((values[at], self._rows_read + places[at], items[at]))
        self._least = sorted(self._least)[:SHOWN_PAIRS]

    def _summary(self, outputs: Outputs) -> str:
        rows, read = counted(self._rows_found, "row"), f"{self._rows_read:,}"
        if outputs.wants_pairs:
            start = f"found {counted(self._pairs_found, 'pair')} in {rows} of {read}"
        else:
            start = f"{'dropped' if outputs.group_name is None else 'found'} {rows} of {read}"
        held, items = np.count_nonzero(self._holders), counted(len(self._item_rows), "row")
        return f"{start}, which hold {held:,} of the {items} of {self._items_name}"

    def _review(self) -> Iterator[str]:
        if self._least:
            yield "the least covered of these (if their rows don't say them, raise --threshold):"
        for value, row, item in self._least:
            yield f"{value:.2f} row {row + 1} holds {self._describe(item)}"

    def _cautions(self, reader: Reader) -> Iterator[Caution]:
        held = np.argsort(-self._holders, kind="stable")[: np.count_nonzero(self._holders)]
        short = [item for item in held if _is_short(self._item_text(item))]
        if short:
            holders = counted(int(self._holders[short[0]]), "row")
            yield Caution(
                f"warning: very short texts are often found by chance; {len(short):,} were found, "
                f"and {holders} held {self._describe(short[0])}"
            )
        if reader.bad_rows and reader.options.on_error == "nan":
            yield Caution(f"warning: {counted(reader.bad_rows, 'bad row')} went through unsearched")

    def _item_text(self, item: int) -> str:
        texts = (column.texts[self._items.ids[item]] for column in self._items.columns)
        return " | ".join(filter(None, texts))

    def _describe(self, item: int) -> str:
        return f"row {item + 1} of {self._items_name}: {shortened(self._item_text(item))}"


def _first_of_each(ranks: NDArray[Any], *keys: Ids) -> Ids:
    """The position of the lowest rank for each combination of keys, in the order of the keys."""
    order = np.lexsort((ranks, *keys[::-1]))
    return order[np.any([np.diff(key[order], prepend=-1) != 0 for key in keys], axis=0)]


def _text_name(column: int) -> str:
    return f"text{column + 1}" if column else "text"


def _is_short(text: str) -> bool:
    """Bytes count too, since some scripts put no space between words."""
    return len(text.split()) < _FEWEST_WORDS and len(text.encode()) < 8 * _FEWEST_WORDS
