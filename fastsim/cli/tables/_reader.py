"""The one reader: any number of files, in any format, as batches of rows."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from fastsim._reading.stream import Stream
from fastsim.cli.tables import _arrays, _names
from fastsim.cli.tables._batch import MAX_BATCH_ROWS, BadRow, Batch, concatenate_batches
from fastsim.cli.tables._cells import as_text
from fastsim.cli.tables._columns import Choice, Column, Head, choose_columns, made_up_names
from fastsim.cli.tables._formats import are_plain_lines, open_source
from fastsim.cli.tables._gold import parse_gold
from fastsim.cli.tables._nested import values_at, values_in_json
from fastsim.cli.tables._options import Caution, FileError, ReadOptions
from fastsim.cli.tables._parallel import ParallelSource
from fastsim.cli.tables._paths import STDIN, common_root, expand, partition_of
from fastsim.cli.tables._rejects import Rejects
from fastsim.cli.tables._source import Source
from fastsim.cli.tables._turns import joined_turns, joined_turns_in_lines

_MOST_EXPANSION, _HELD_FREELY, _BYTES_A_ROW = 200, 256 << 20, 100


class Reader:
    """Iterate once for batches (always at least one, maybe empty), or call `read_all`.

    The first file is opened at once, so a wrong column is found before any work is done. Bad rows
    follow `options.on_error`: they raise, stay with null texts ("nan"), or go to `rejects`.
    `report` gets a line for each thing that was chosen or left out.
    """

    def __init__(
        self,
        inputs: Sequence[str],
        options: ReadOptions,
        *,
        rejects: Rejects | None = None,
        report: Callable[[str], None] = lambda message: None,
    ) -> None:
        self.options, self._rejects, self._report = options, rejects, report
        self._notes: list[str] = []
        self.paths = expand(inputs, self._notes)
        self._waiting, self._root = list(self.paths), common_root(inputs)
        self._sizes = np.array([1 + (p != STDIN and os.path.getsize(p)) for p in self.paths])
        self._rows_read = self.bad_rows = 0
        self.estimated_rows: int | None = None
        self._source = self._open_first(are_named_files=self.paths == list(inputs))
        self._first_source = self._source
        try:
            self._head = self._source.head
            self._choice = self._choose()
        except BaseException:
            self.close()
            raise
        self._notes.append(self._description())
        self._flush_notes()
        self.format = self._source.format
        self.dialect = self._source.dialect
        self.names = self._head.names

    @property
    def workbook(self) -> Source | None:
        """The input, if it is one workbook."""
        return self._source if self.format == "xlsx" and len(self.paths) == 1 else None

    @property
    def text_name(self) -> str | None:
        """What the header calls the first text."""
        return self._head.name(self._choice.texts[0]) if self._head.has_header else None

    def _open_first(self, *, are_named_files: bool) -> Source:
        options = self.options
        has_sides = options.text_count > 1 and len(self.paths) > 1 and self._sizes.max() > 1
        may_be_parallel = are_named_files and has_sides
        if options.parallel or (may_be_parallel and are_plain_lines(self.paths, options)):
            return self._open_parallel()
        while True:
            source = self._open_waiting(options)
            if source.head.names or not self._waiting:
                return source
            source.close()

    def _open_waiting(self, options: ReadOptions) -> Source:
        path = self._waiting.pop(0)
        return open_source(path, options, self._notes, partition_of(path, self._root))

    def _open_parallel(self) -> Source:
        if len(self.paths) != self.options.text_count + self.options.needs_gold:
            gold = ", then one of gold scores" * self.options.needs_gold
            raise FileError(
                "files of one text a line are read side by side, which takes "
                f"{self.options.text_count} files of texts{gold}; got {len(self.paths)} files"
            )
        self._waiting, self._sizes = [], self._sizes[:1]
        with ExitStack() as stack:
            streams = [stack.enter_context(Stream(path)) for path in self.paths]
            source = ParallelSource(streams, self.options, self._notes)
            stack.pop_all()
        return source

    def _choose(self) -> Choice:
        if self.options.whole_rows:
            return Choice(())
        count, needs_gold = self.options.text_count, self.options.needs_gold
        if not self._head.names:
            names = made_up_names(count + needs_gold)
            self._head = self._source.head = replace(self._head, names=names)
        elif not isinstance(self._source, ParallelSource):
            return choose_columns(self._head, self.options)
        elif self.options.columns:
            texts = tuple(map(self._head.find, self.options.columns))
            others = (c for c in map(Column, range(len(self._head.names))) if c not in texts)
            return Choice(texts, next(others) if needs_gold else None)
        return Choice(tuple(map(Column, range(count))), Column(count) if needs_gold else None)

    def _description(self) -> str:
        head, choice, source = self._head, self._choice, self._source
        if isinstance(source, ParallelSource):
            return f"{head.file}: read side by side, one text a line"
        parts = [source.format]
        if source.dialect:
            if source.dialect.delimiter is None:
                return f"{head.file}: one text a line" + ", under a header" * head.has_header
            if source.dialect.delimiter != {"tsv": "\t", "csv": ","}[source.format]:
                parts.append(f"split at {source.dialect.delimiter!r}")
        if source.format in ("tsv", "csv", "xlsx"):
            parts.append("header" if head.has_header else "no header")
        if choice.texts:
            parts.append("text from " + " and ".join(map(head.label, choice.texts)))
        for role, column in (("gold", choice.gold), ("groups", choice.group)):
            if column is not None:
                parts.append(f"{role} from {head.label(column)}")
        more = f" and {len(self._waiting)} more" if self._waiting else ""
        return f"{head.file}{more}: {', '.join(parts)}"

    def __iter__(self) -> Iterator[Batch]:
        return map(self.handle_bad_rows, self.unchecked_batches())

    def unchecked_batches(self, max_rows: int = MAX_BATCH_ROWS) -> Iterator[Batch]:
        """Batches that still hold their bad rows, for a caller that may find more."""
        order: list[int] | None = None
        while True:
            held = 0
            for batch in self._source.batches(_reordered(self._choice, order)):
                self._flush_notes()
                self._rows_read += len(batch)
                self.estimated_rows = self._estimate_rows()
                for piece in self._conformed(batch, order).pieces(max_rows):
                    piece = self._with_chosen_columns(piece)
                    held += sum(texts.nbytes for texts in piece.texts) + _BYTES_A_ROW * len(piece)
                    self._check_expansion(held)
                    yield piece
            if blank := self._source.blank_rows:
                rows = f"{blank} blank row{'s' * (blank > 1)}"
                file = self._source.head.file
                self._report(Caution(f"{file}: left out {rows} (see --keep-blank-rows)"))
            if not self._open_next():
                return
            order = _column_order(self._head, self._source.head)

    def _check_expansion(self, held: int) -> None:
        packed = self._source.packed_bytes() if self.options.holds_rows else None
        if packed is not None and held > max(_HELD_FREELY, _MOST_EXPANSION * packed):
            raise FileError(
                f"{self._source.head.file}: it unpacks to over {_MOST_EXPANSION} times its size, "
                f"the limit past {_HELD_FREELY >> 20} MB; to read it anyway, save it as plain CSV"
            )

    def _open_next(self) -> bool:
        # Later shards are held to the first one's columns, which settles a doubtful header.
        header = self._head.has_header
        columns = tuple(self._head.names[at] for at, _ in self._choice.texts) if header else None
        options = replace(self.options, header=header, columns=columns)
        while self._waiting:
            self._source.close()
            self._source = self._open_waiting(options)
            if self._source.head.names:
                self._source.follow(self._first_source, self._choice)
                return True
        return False

    def _conformed(self, batch: Batch, order: list[int] | None) -> Batch:
        if order is None:
            return batch
        table = batch.table.select(order).rename_columns(self._head.names)
        if order == sorted(order) or batch.form == "jsonl":
            return replace(batch, table=table)
        return replace(batch, table=table, verbatim=None)

    def _with_chosen_columns(self, batch: Batch) -> Batch:
        choice, faults = self._choice, dict[int, str]()
        texts = tuple(self._texts(batch, column, faults) for column in choice.texts)
        gold = groups = None
        if choice.gold:
            gold, not_numbers = parse_gold(self._values(batch, choice.gold, faults))
            faults |= not_numbers
        if choice.group:
            groups = as_text(self._values(batch, choice.group, faults))
        if self._source.format == "parquet":  # Its reader takes it on trust that strings are UTF-8.
            faults |= {at: "not valid UTF-8" for text in texts for at in _invalid_rows(text)}
        return with_faults(replace(batch, texts=texts, gold=gold, groups=groups), faults)

    def _texts(self, batch: Batch, column: Column, faults: dict[int, str]) -> pa.Array:
        values = self._values(batch, column, faults)
        name = self._head.names[column.at]
        if self.options.joins_turns and name in batch.misfits and not column.path:
            values = joined_turns_in_lines(batch.verbatim, name)
        elif self.options.joins_turns:
            values = joined_turns(values)
        may_be_lists = column in self._choice.last_texts(self.options.list_columns)
        if may_be_lists and _arrays.is_text_list(values.type):
            return values.cast(pa.large_list(_arrays.TEXT))
        if not _arrays.is_text(values.type):
            raise FileError(
                f"{self._source.head.file}: {self._head.label(column)} holds {values.type}, "
                f"not text; choose with {self.options.columns_flag}"
            )
        return values.cast(_arrays.TEXT)

    def _values(self, batch: Batch, column: Column, faults: dict[int, str]) -> pa.Array:
        """Adds to `faults` the rows in which the column's path leads to something wrong."""
        values, path = _arrays.unchunked(batch.table.column(column.at)), column.path
        if not path:
            return values
        label, name = self._head.label(column), self._head.names[column.at]
        if name in batch.misfits:  # The table could not hold some values, but the lines do.
            values, path = batch.verbatim, (name, *path)
        if not _arrays.is_text(values.type):
            if (values := values_at(values, path)) is None:
                raise self._source.head.missing(label)
            return values
        values, found = values_in_json(values, path, need_text=column in self._choice.texts)
        if 0 < self._rows_read == values.null_count:
            raise self._source.head.missing(label)
        faults |= {at: f"for {label}, {reason}" for at, reason in found.items()}
        return values

    def handle_bad_rows(self, batch: Batch) -> Batch:
        """Applies `on_error` to the rows in `batch.bad`."""
        if not batch.bad:
            return batch
        if self.options.on_error == "raise":
            raise batch.first_error()
        self.bad_rows += len(batch.bad)
        if self.options.on_error == "skip":
            if self._rejects is not None:
                self._rejects.add(batch)
            return batch.take(_good_rows(batch))
        return replace(batch, bad={})

    def read_all(self, *, keep_bad_rows: bool = False) -> Batch:
        try:
            return concatenate_batches(list(self.unchecked_batches() if keep_bad_rows else self))
        except pa.ArrowTypeError as error:
            raise FileError(f"{self._head.file} and later files differ in type: {error}") from None

    def _estimate_rows(self) -> int | None:
        sizes, current = self._sizes, len(self._sizes) - len(self._waiting) - 1
        done = sizes[:current].sum() + sizes[current] * self._source.fraction_read()
        return round(self._rows_read * sizes.sum() / done) if done else None

    def _flush_notes(self) -> None:
        while self._notes:
            self._report(self._notes.pop(0))

    def close(self) -> None:
        self._source.close()


def with_faults(batch: Batch, faults: dict[int, str]) -> Batch:
    """The batch with more rows marked as bad, given the reason for each position."""
    found = {at: BadRow(reason, _content(batch, at)) for at, reason in faults.items()}
    if not found and not batch.bad:
        return batch
    batch = replace(batch, bad=found | batch.bad)
    good = _arrays.from_numpy(_good_rows(batch))
    return replace(batch, texts=tuple(_arrays.null_unless(good, texts) for texts in batch.texts))


def _good_rows(batch: Batch) -> NDArray[np.bool_]:
    good = np.ones(len(batch), bool)
    good[list(batch.bad)] = False
    return good


def _content(batch: Batch, at: int) -> str:
    if isinstance(batch.verbatim, pa.Array):
        return str(batch.verbatim.view(pa.large_binary())[at].as_py(), errors="backslashreplace")
    cells = (as_text(column[at : at + 1].combine_chunks()) for column in batch.table.columns)
    raw = (cell.view(pa.large_binary())[0].as_py() or b"" for cell in cells)
    return b"\t".join(raw).decode(errors="backslashreplace")


def _invalid_rows(texts: pa.Array) -> list[int]:
    if texts.type == _arrays.TEXT:
        return list(_arrays.invalid_texts(texts))
    rows = _arrays.to_integers(texts.value_parent_indices())
    return [int(rows[at]) for at in _arrays.invalid_texts(texts.flatten())]


def _column_order(first: Head, later: Head) -> list[int] | None:
    """Where each of the first file's columns is in a later shard; None if nothing differs."""
    if later.names == first.names:
        return None
    wanted, found = ([_names.normal_form(name) for name in h.names] for h in (first, later))
    if wanted == found:
        return list(range(len(found)))
    if sorted(wanted) == sorted(found) and len(set(found)) == len(found):
        return [found.index(name) for name in wanted]
    raise FileError(
        f"{later.file} has {later.listing()}, but {first.file} has {first.listing()}; "
        "shards need the same columns"
    )


def _reordered(choice: Choice, order: list[int] | None) -> Choice:
    if order is None:
        return choice
    gold, group = (c and Column(order[c.at], c.path) for c in (choice.gold, choice.group))
    return Choice(tuple(Column(order[at], path) for at, path in choice.texts), gold, group)
