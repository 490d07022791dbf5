"""`dedupe --contained` and `--leaks`: streams a file past items, and drops rows that hold one."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

import fastsim
from fastsim._leaks.judge import KINDS
from fastsim._leaks.streaming import Ids, first_of_each, in_pieces
from fastsim.cli._corpus import load_index, numbers_from_one, pieces
from fastsim.cli._files import Files
from fastsim.cli._item_finders import Contained, Held, Leaked
from fastsim.cli._messages import UsageError, counted
from fastsim.cli._parser import Options
from fastsim.cli._progress import progress
from fastsim.cli._review import SHOWN_PAIRS, open_dropped, text_name
from fastsim.cli._scoring import load_model
from fastsim.cli._test_items import Items, read_items
from fastsim.cli.tables._arrays import from_numpy, from_strings
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._options import Caution, FileError, ReadOptions
from fastsim.cli.tables._paths import is_index
from fastsim.cli.tables._reader import Reader, with_faults

# A text of fewer words than this often stands in a row by chance.
_FEWEST_WORDS = 4
_NOT_FOUND = len(KINDS)


def drop_holders(options: Options, how: ReadOptions) -> None:
    """The whole run."""
    how = replace(how, joins_turns=True, preferred_column="messages" if options.leaks else None)
    with Files(options, how) as files:
        files.protect(options.against_files)
        reader = files.open_input()
        if options.groups and options.group_name in map(str.strip, reader.names):
            raise UsageError(
                f"there is a column {options.group_name!r} already; "
                "name the new one with --group-column"
            )
        notes = _ItemSearch(files, reader).run()
    for note in notes:
        options.report(note)


def _open_finder(files: Files) -> tuple[Items, Contained | Leaked]:
    options = files.options
    has_model = options.contained and is_index(options.against)
    index = load_index(options, options.against) if has_model else None
    items = read_items(files, options.against_files, index)
    if options.leaks:
        _refuse_empty_files(items)
    try:
        if options.leaks:
            return items, Leaked(items, options.workers)
        model = load_model(options, options.model or "default") if index is None else index.model
        return items, Contained(items, model, options.threshold, options.workers)
    except fastsim.TextError as error:
        item = error.position % len(items.repeats.counts)
        raise FileError(f"{items.place(item)}: the text {error.reason}") from None


def _refuse_empty_files(items: Items) -> None:
    """A failed export of a test set would otherwise pass any training file as clean."""
    for file, name in enumerate(items.names):
        if not np.any((items.file_of == file) & (items.ids >= 0)):
            raise FileError(f"{name} has no test items; check the file, or give --against-column")


class _ItemSearch:
    def __init__(self, files: Files, reader: Reader) -> None:
        self._options, self._reader = files.options, reader
        self._items, self._finder = _open_finder(files)
        self._main, self._dropped = files.open_output(files.options, reader), open_dropped(files)
        self._rows_read = self._rows_found = self._pairs_found = 0
        self._holders = np.zeros(len(self._items.repeats.counts), np.int64)
        # Of each item, the most literal kind that it was found as.
        self._kinds = np.full(len(self._holders), _NOT_FOUND, np.uint8)
        self._rows_by_kind = np.zeros(len(KINDS), np.int64)
        self._least: list[tuple[float, int, int]] = []

    def run(self) -> list[str]:
        """Writes the outputs, and gives the lines that the run ends with."""
        with progress(self._options, self._reader, unit="rows") as advance:
            for whole in self._reader.unchecked_batches():
                for batch, held in in_pieces(len(whole), functools.partial(self._search, whole)):
                    self._reader.handle_bad_rows(batch)
                    self._write(batch, held)
                    self._rows_read += len(batch)
                    advance(len(batch))
        return [*self._summary(), *self._review(), *self._cautions()]

    def _search(self, whole: Batch, rows: Ids, most: int) -> tuple[Batch, Held] | None:
        """These rows, with the refused ones marked as bad, and what they hold."""
        batch = whole if len(rows) == len(whole) else whole.take(rows)
        while True:
            try:
                held = self._finder.find(batch.texts, most)
                return None if held is None else (batch, held)
            except fastsim.TextError as first:
                errors = self._finder.refused(batch.texts, first)
                batch = with_faults(batch, {e.position: f"the text {e.reason}" for e in errors})

    def _write(self, batch: Batch, held: Held) -> None:
        options, repeats = self._options, self._items.repeats
        best = held.take(first_of_each(held.kinds - held.scores, held.places))
        self._count(held, best)
        if options.pairs:
            for piece in map(Held._make, pieces(*held)):
                item_rows, origins = repeats.spread(piece.items)
                order = np.lexsort((item_rows, piece.places[origins]))
                for rows, at in pieces(item_rows[order], origins[order]):
                    self._main.write(None, self._pairs(batch, piece.take(at), rows, "{}_a", "{}_b"))
            return
        item_rows = repeats.first_rows[best.items]
        if self._dropped is not None:
            for rows, at in pieces(item_rows, np.arange(len(item_rows))):
                self._dropped.write(None, self._pairs(batch, best.take(at), rows, "{}", "kept_{}"))
        found, is_written = np.full(len(batch), -1), np.ones(len(batch), bool)
        found[best.places] = np.arange(len(best.places))
        is_written[list(batch.bad)] = options.on_error != "skip"
        if not options.groups:
            return self._main.write(batch.take(is_written & (found < 0)))
        columns = {options.group_name: from_numpy(self._items.numbers[item_rows])}
        columns |= self._details(
            best, item_rows, f"{options.group_name}_file", f"{options.group_name}_kind"
        )
        picks = numbers_from_one(np.where(found < 0, -1, found)[is_written])
        added = {
            name: pa.concat_arrays([pa.nulls(1, c.type), c]).take(picks)
            for name, c in columns.items()
        }
        self._main.write(batch.take(is_written), added)

    def _pairs(
        self, batch: Batch, held: Held, item_rows: Ids, own: str, other: str
    ) -> dict[str, Any]:
        """`own` and `other` make the names of each side's columns."""
        columns: dict[str, Any] = {
            own.format("row"): self._rows_read + held.places + 1,
            other.format("row"): self._items.numbers[item_rows],
        }
        for at, texts in enumerate(batch.texts):
            columns[own.format(text_name(at))] = texts.take(from_numpy(held.places))
        for at, texts in enumerate(self._items.columns):
            columns[other.format(text_name(at))] = texts.take(from_numpy(item_rows))
        details = self._details(held, item_rows, other.format("file"), "kind")
        return columns | details | {"score": np.ascontiguousarray(held.scores)}

    def _details(self, held: Held, item_rows: Ids, file: str, kind: str) -> dict[str, pa.Array]:
        if not self._options.leaks:
            return {}
        kinds = from_strings(KINDS).take(from_numpy(held.kinds))
        return {file: self._items.file_names(item_rows), kind: kinds}

    def _count(self, held: Held, best: Held) -> None:
        self._pairs_found += int(self._items.repeats.counts[held.items].sum())
        self._rows_found += len(best.places)
        self._rows_by_kind += np.bincount(best.kinds, minlength=len(KINDS))
        np.add.at(self._holders, held.items, 1)
        np.minimum.at(self._kinds, held.items, held.kinds)
        for at in np.argsort(best.scores, kind="stable")[:SHOWN_PAIRS]:
            if best.scores[at] < 1:
                self._least.append(
                    (best.scores[at], self._rows_read + best.places[at], best.items[at])
                )
        self._least = sorted(self._least)[:SHOWN_PAIRS]

    def _summary(self) -> Iterator[str]:
        options, items = self._options, self._items
        rows = f"{counted(self._rows_found, 'row')} of {self._rows_read:,}"
        if options.pairs:
            start = f"found {counted(self._pairs_found, 'pair')} in {rows}"
        else:
            start = f"{'found' if options.groups else 'dropped'} {rows}"
        if options.leaks:
            yield f"{start}: {_by_kind(self._rows_by_kind)}"
        for file, name in enumerate(items.names):
            kinds = self._kinds[items.ids[(items.file_of == file) & (items.ids >= 0)]]
            counts = np.bincount(kinds, minlength=_NOT_FOUND + 1)[:_NOT_FOUND]
            share = f"{counts.sum():,} of the {counted(len(kinds), 'row')} of {name}"
            yield (
                f"{share} leaked: {_by_kind(counts)}"
                if options.leaks
                else f"{start}, which hold {share}"
            )

    def _review(self) -> Iterator[str]:
        if self._least and self._options.leaks:
            yield "the least sure of these (see them all with --dropped review.html):"
        elif self._least:
            yield "the least covered of these (if their rows don't say them, raise --threshold):"
        for value, row, item in self._least:
            yield f"{value:.2f} row {row + 1} holds {self._items.describe(item)}"

    def _cautions(self) -> Iterator[Caution]:
        held = np.argsort(-self._holders, kind="stable")[: np.count_nonzero(self._holders)]
        short = [item for item in held if _is_short(self._items.text(item))]
        if short:
            holders = counted(int(self._holders[short[0]]), "row")
            yield Caution(
                f"warning: very short texts are often found by chance; {len(short):,} were found, "
                f"and {holders} held {self._items.describe(short[0])}"
            )
        bad_rows = self._reader.bad_rows
        if bad_rows and self._options.on_error == "nan":
            yield Caution(f"warning: {counted(bad_rows, 'bad row')} went through unsearched")


def _by_kind(counts: Ids) -> str:
    return ", ".join(f"{count:,} {kind}" for count, kind in zip(counts, KINDS, strict=True))


def _is_short(text: str) -> bool:
    """Bytes count too, since some scripts put no space between words."""
    return len(text.split()) < _FEWEST_WORDS and len(text.encode()) < 8 * _FEWEST_WORDS
