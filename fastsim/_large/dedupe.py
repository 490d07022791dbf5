"""The stages of `_search/`, in tasks of bounded size. The result does not depend on the engine.

1. Equal rows are collapsed: first within each table, so that a million copies weigh little, and
   then by their hash. Each distinct row gets its vector.
2. The distinct rows go into buckets, by their vectors and by their wording, and are grouped there.
3. The buckets' findings are settled, so that a row is dropped only for one that is kept.
4. Each copy gets the verdict of its first row.
"""

import dataclasses
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from fastsim._large import records
from fastsim._large.buckets import USUAL_TASK_BYTES, Buckets
from fastsim._large.engine import Data, Engine
from fastsim._large.grouping import group_bucket, group_wordings
from fastsim._large.records import (
    BLANK,
    COPY,
    DISTINCT,
    FIRM,
    LOOSE,
    MARK,
    MATCH,
    PINNED,
    Job,
    embedded,
    first_of_each,
    ints,
    of_kind,
    part_of,
    places_in,
    record,
    shaped,
)
from fastsim._large.samples import common_phrases
from fastsim._search.arrays import TOP_SCORE, Ids, numbered
from fastsim._search.rows import first_equal_rows, has_text

#: The input. Rows are numbered from 0 with no gap, and `key` may be null.
INPUT = "row key text"
#: One for each row. `kept_row` is -1 if it is kept, and `kept_text` is null if it equals the row's.
VERDICT = "row kept_row score kept_text"
# What goes into the buckets is most of what is shuffled, so it has no spare fields.
_IN_A_BUCKET, _OF_A_WORDING = (
    "part kind row key text vector sketch",
    "part kind row wording key text",
)

# Copies are collapsed within runs of this many rows, which meet again in the last stage.
RUN_ROWS = 1 << 14
# A bucket may hold too few rows of a template to see it, and in a long row `score` passes over
# what was filled in. So from this size on, two rows must also match without what they share.
LONG_ROW_BYTES = 300
# What a row takes in the last stage, beside its kept row's texts.
VERDICT_BYTES = 400
# Rows that are still unsettled after so many rounds are kept.
MOST_ROUNDS = 4

#: Takes the job, any settings of its own, and last a table.
_JobStep: TypeAlias = Callable[..., Iterator[pa.Table]]


class Size(NamedTuple):
    rows: int
    bytes: int


def find_duplicates(engine: Engine, job: Job, rows: Data) -> Data:
    """From tables of `INPUT` to tables of `VERDICT`, whose parts are in the order of the rows."""
    stages = _Stages(engine, job)
    read = engine.store("read", stages.map(rows, _collapse_in_runs))
    distinct = stages.collapse(read)
    return stages.verdicts(read, distinct, stages.drops(distinct))


class _Stages:
    def __init__(self, engine: Engine, job: Job) -> None:
        self.engine, self.job, self.schema = engine, job, job.schema(records.RECORD)

    def map(self, data: Data, step: _JobStep, *more: object) -> Data:
        return self.engine.map(data, partial(step, self.job, *more), self.schema)

    def only(self, data: Data, *kinds: int) -> Data:
        return self.map(data, _only, kinds)

    def by(self, data: Data, name: str, parts: int) -> Data:
        return self.map(data, _by, name, parts)

    def shuffle(
        self, name: str, inputs: list[Data], parts: int, step: _JobStep, *more: object
    ) -> Data:
        task = partial(step, self.job, *more)
        return self.engine.shuffle(name, inputs, parts, task, self.schema)

    def size(self, data: Data, measure: _JobStep | None = None) -> Size:
        step = partial(measure or _size, self.job)
        sizes = self.engine.map(data, step, self.job.schema("rows bytes"))
        tables = list(self.engine.read(sizes))
        return Size(*(sum(int(ints(t, name).sum()) for t in tables) for name in Size._fields))

    def parts(self, size: float) -> int:
        """Hashes share records out unevenly, so a part is half a task."""
        return int(2 * size // min(self.job.task_bytes, USUAL_TASK_BYTES)) + 1

    def collapse(self, read: Data) -> Data:
        self.input = self.size(read)
        parts = self.parts(self.input.bytes)
        by_hash = self.map(self.only(read, DISTINCT), _by_hash, parts)
        return self.shuffle("copies and vectors", [by_hash], parts, _collapse_and_embed)

    def drops(self, distinct: Data) -> list[Data]:
        """FIRM matches. A row may match only rows that another bucket drops. The next round takes
        such rows again, with the kept rows that those were dropped for."""
        drops: list[Data] = []
        rows = self.only(distinct, DISTINCT)
        size = self.size(rows)
        for number in range(1, MOST_ROUNDS + 1):
            if not size.rows:
                break
            buckets = self.fit(rows, size, is_first=number == 1)
            found = self.matches(number, rows, buckets)
            if buckets.tasks == 1:
                return [*drops, *found]
            parts = self.parts(2 * sum(self.size(some).bytes for some in found))
            asked = [self.map(some, _ask_about_kept_rows, parts) for some in found]
            answers = self.shuffle(f"kept rows {number}", asked, parts, _find_loose, parts)
            by_row = [answers, *(self.by(some, "row", parts) for some in found)]
            settled = self.shuffle(f"dropped rows {number}", by_row, parts, _settle)
            drops.append(self.only(settled, FIRM))
            size = self.size(rows := self.only(settled, DISTINCT, PINNED))
        return drops

    def fit(self, rows: Data, size: Size, is_first: bool) -> Buckets:
        buckets = Buckets(self.job, size.bytes)
        if buckets.are_needed:
            if is_first and not self.job.whole_texts:
                phrases = common_phrases(self.engine, self.job, rows, size.bytes)
                self.job = dataclasses.replace(self.job, phrases=phrases)
            buckets.fit(self.engine, self.job, rows)
        return buckets

    def matches(self, number: int, rows: Data, buckets: Buckets) -> list[Data]:
        def routed(step: _JobStep, fields: str) -> list[Data]:
            return [
                self.engine.map(rows, partial(step, self.job, buckets), self.job.schema(fields))
            ]

        near = routed(_into_buckets, _IN_A_BUCKET)
        framed_from = 0 if number > 1 else math.inf
        if self.job.threshold is not None and buckets.tasks > 1:
            framed_from = min(framed_from, LONG_ROW_BYTES)
        found = [self.shuffle(f"buckets {number}", near, buckets.tasks, group_bucket, framed_from)]
        if buckets.wording_tasks:
            alike = routed(_by_wording, _OF_A_WORDING)
            name = f"wordings {number}"
            found.append(self.shuffle(name, alike, buckets.wording_tasks, group_wordings))
        return found

    def verdicts(self, read: Data, distinct: Data, drops: list[Data]) -> Data:
        parts = self.parts(self.input.bytes)
        copies = self.by(self.only(distinct, COPY, BLANK), "first", parts)
        by_first = [copies, *(self.by(some, "row", parts) for some in drops)]
        of_runs = self.shuffle("copies", by_first, parts, _follow_firsts)
        kept = [self.size(some, _size_of_kept_texts) for some in drops]
        mean_text = sum(size.bytes for size in kept) // max(sum(size.rows for size in kept), 1)
        span = max(self.job.task_bytes // (VERDICT_BYTES + 3 * mean_text), 1)
        if span >= RUN_ROWS:
            span = RUN_ROWS * min(
                span // RUN_ROWS, math.ceil((self.input.rows + 1) / parts / RUN_ROWS)
            )
        else:  # a run's texts won't fit in a task, so its copies get their verdicts first
            by_first = [
                self.by(of_runs, "row", parts),
                self.by(self.only(read, COPY), "first", parts),
            ]
            of_runs = self.shuffle("copies in runs", by_first, parts, _follow_firsts)
        in_order = [self.map(read, _rows_by_span, span), self.map(of_runs, _by_span, span)]
        last, schema = partial(_verdicts, self.job), self.job.schema(VERDICT)
        return self.engine.shuffle("verdicts", in_order, self.input.rows // span + 1, last, schema)


def _only(job: Job, kinds: tuple[int, ...], table: pa.Table) -> Iterator[pa.Table]:
    yield of_kind(table, *kinds)


def _size(job: Job, table: pa.Table) -> Iterator[pa.Table]:
    with_text = of_kind(table, DISTINCT, PINNED, MATCH)
    yield pa.table({"rows": [len(table)], "bytes": [int(records.weights(job, with_text).sum())]})


def _size_of_kept_texts(job: Job, table: pa.Table) -> Iterator[pa.Table]:
    size = sum(int(records.text_sizes(table[name]).sum()) for name in job.names("kept_text"))
    yield pa.table({"rows": [len(table)], "bytes": [size]})


def _by(job: Job, name: str, parts: int, table: pa.Table) -> Iterator[pa.Table]:
    yield record(job, table, part=part_of(ints(table, name), parts))


def _by_hash(job: Job, parts: int, table: pa.Table) -> Iterator[pa.Table]:
    yield record(job, table, part=part_of(records.row_hashes(job, table), parts))


def _by_span(job: Job, span: int, table: pa.Table) -> Iterator[pa.Table]:
    yield record(job, table, part=ints(table, "row") // span)


def _rows_by_span(job: Job, span: int, table: pa.Table) -> Iterator[pa.Table]:
    first = table["first" if span >= RUN_ROWS else "row"]
    yield from _by_span(job, span, record(job, table.select(["row"]), kind=COPY, first=first))


def _copies(job: Job, table: pa.Table, firsts: Ids) -> pa.Table:
    """Of the rows that are not their own first."""
    is_copy = firsts != np.arange(len(table))
    rows = table.select(["row"]).filter(is_copy)
    return record(job, rows, kind=COPY, first=ints(table, "row")[firsts[is_copy]])


def _collapse_in_runs(job: Job, table: pa.Table) -> Iterator[pa.Table]:
    if not len(table):
        return
    keys = first_equal_rows(records.cells_of(job, table)) << 32 | ints(table, "row") // RUN_ROWS
    _, places, ranks = np.unique(keys, return_index=True, return_inverse=True)
    distinct = table.take(np.sort(places)) if len(places) < len(table) else table
    own = record(job, distinct, kind=DISTINCT, first=distinct["row"])
    yield pa.concat_tables([own, _copies(job, table, places[ranks])])


def _collapse_and_embed(job: Job, table: pa.Table) -> Iterator[pa.Table]:
    table = table.sort_by("row")
    firsts = first_equal_rows(records.cells_of(job, table))
    distinct, ids = numbered(firsts)
    rows, columns = embedded(job, table.take(distinct))
    is_blank = ~has_text(columns)[ids]
    yield rows.filter(~is_blank[distinct])
    yield _copies(job, table, np.where(is_blank, np.arange(len(table)), firsts))
    yield record(job, table.select(["row", "first"]).filter(is_blank), kind=BLANK, kept_row=-1)


def _into_buckets(job: Job, buckets: Buckets, table: pa.Table) -> Iterator[pa.Table]:
    schema = job.schema(_IN_A_BUCKET)
    for start in range(0, len(table), RUN_ROWS):
        places, tasks, kinds = buckets.tasks_of(job, piece := table[start : start + RUN_ROWS])
        kinds = np.where(ints(piece, "kind")[places] == PINNED, PINNED, kinds)
        yield shaped(schema, piece.select(schema.names[2:]).take(places), part=tasks, kind=kinds)


def _by_wording(job: Job, buckets: Buckets, table: pa.Table) -> Iterator[pa.Table]:
    if len(table):
        places, wordings = buckets.wordings_of(job, table)
        rows = table.select(["kind", "row", "key", *job.names()]).take(places)
        part = part_of(wordings, buckets.wording_tasks)
        yield shaped(job.schema(_OF_A_WORDING), rows, part=part, wording=wordings.view(np.int64))


def _ask_about_kept_rows(job: Job, parts: int, table: pa.Table) -> Iterator[pa.Table]:
    """Each part asks once of a kept row, so that one with a million matches makes no large task."""
    asking = part_of(ints(table, "row"), parts)
    kept, firsts = np.divmod(np.unique(ints(table, "kept_row") * parts + asking), parts)
    questions = pa.table({"kept_row": kept, "first": firsts})
    yield record(job, questions, kind=MATCH, part=part_of(kept, parts))
    yield record(job, table.select(["row"]), kind=MARK, part=asking)


def _find_loose(job: Job, parts: int, table: pa.Table) -> Iterator[pa.Table]:
    """Has the questions about some rows, and a mark for each of those that has a match itself."""
    questions = of_kind(table, MATCH)
    is_loose = np.isin(ints(questions, "kept_row"), ints(of_kind(table, MARK), "row"))
    kept, asking = (ints(questions, name)[is_loose] for name in ("kept_row", "first"))
    yield record(job, pa.table({"kept_row": kept}), kind=LOOSE, part=asking)
    followed = np.unique(kept)
    yield record(job, pa.table({"row": followed}), kind=MARK, part=part_of(followed, parts))


def _settle(job: Job, table: pa.Table) -> Iterator[pa.Table]:
    """Has the matches of some rows, their answers, and a mark for each that another row matches."""
    matches = of_kind(table, MATCH)
    is_loose = np.isin(ints(matches, "kept_row"), ints(of_kind(table, LOOSE), "kept_row"))
    drops = first_of_each(matches.filter(~is_loose), "row", "kept_row")
    yield record(job, drops, kind=FIRM)
    loose = first_of_each(matches.filter(is_loose), "row").select(["row", "key", *job.names()])
    unsettled = loose.filter(~np.isin(ints(loose, "row"), ints(drops, "row")))
    followed = drops.filter(np.isin(ints(drops, "row"), ints(of_kind(table, MARK), "row")))
    leaders = first_of_each(followed, "kept_row")
    texts = records.renamed(job, leaders, "kept_text", "text")
    pinned = record(job, leaders.select(["key"]), kind=PINNED, row=leaders["kept_row"], **texts)
    if len(again := pa.concat_tables([record(job, unsettled, kind=DISTINCT), pinned])):
        yield embedded(job, again)[0]


def _verdicts_of_copies(job: Job, copies: pa.Table, known: pa.Table) -> Iterator[pa.Table]:
    """A copy has the verdict of its first row, and if that has none, is dropped for it."""
    known, rows, firsts = known.sort_by("row"), ints(copies, "row"), ints(copies, "first")
    places = places_in(ints(known, "row"), firsts)
    own = np.where(firsts == rows, -1, firsts)
    kept = np.where(places < 0, own, np.append(ints(known, "kept_row"), 0)[places])
    scores = np.append(known["score"].to_numpy(), TOP_SCORE)[places]
    scores = np.where(kept < 0, np.nan, scores).astype(np.float32)
    texts = known.select(job.names("kept_text"))
    for at in records.pieces(job, known, np.arange(len(rows)), places, "kept_text"):
        taken = texts.take(pa.array(places[at], mask=places[at] < 0))
        yield record(job, taken, kind=FIRM, row=rows[at], kept_row=kept[at], score=scores[at])


def _follow_firsts(job: Job, table: pa.Table) -> Iterator[pa.Table]:
    known = of_kind(table, MATCH, FIRM, BLANK).select(job.schema(VERDICT).names)
    yield record(job, known, kind=FIRM)
    yield from _verdicts_of_copies(job, of_kind(table, COPY), known)


def _verdicts(job: Job, table: pa.Table) -> Iterator[pa.Table]:
    rows = of_kind(table, COPY).sort_by("row")
    for verdicts in _verdicts_of_copies(job, rows, of_kind(table, FIRM)):
        yield shaped(job.schema(VERDICT), verdicts)
