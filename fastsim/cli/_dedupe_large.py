"""`dedupe` of rows that don't fit in memory: on disk, or on Ray."""

from __future__ import annotations

import argparse
import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import fastsim
from fastsim._engine.runtime import available_memory, resolve_workers
from fastsim._engine.texts import as_batch
from fastsim._large.buckets import USUAL_TASK_BYTES
from fastsim._large.dedupe import INPUT, VERDICT, find_duplicates
from fastsim._large.disk import DiskEngine
from fastsim._large.on_ray import RayEngine, in_order, ray_session
from fastsim._large.records import Job, ints, shaped
from fastsim._search.arrays import TOP_SCORE, Ids
from fastsim.cli._files import Files
from fastsim.cli._input_texts import InputTexts
from fastsim.cli._messages import UsageError, counted
from fastsim.cli._parser import Once, Options
from fastsim.cli._progress import progress, share_done
from fastsim.cli._review import SHOWN_PAIRS, Drop, drop_lines, text_name
from fastsim.cli._work_folder import WorkFolder, work_folder, work_path
from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._writer import Writer
from fastsim.integrations._scorer import SentModel

#: Takes a batch, its row numbers, and the row that each is dropped for or -1.
WriteRows: TypeAlias = Callable[[Batch, Ids, Ids], None]

# What the process takes before it holds a row: libraries, the model, and the reader's buffers.
OWN_BYTES, LEAST_MEMORY = 400 << 20, 450 << 20
_UNITS = "KMGT"
# The options that a resumed run must share with the one before it.
_DECIDING = {
    name: "--" + name.replace("_", "-")
    for name in ("memory", "columns", "by", "threshold", "whole_texts", "method")
}


def add_large_flags(parser: argparse.ArgumentParser) -> None:
    large = parser.add_argument_group("more rows than memory holds")
    large.add_argument(
        "--memory",
        type=_size,
        metavar="SIZE",
        help="such as 2G: keep to it by working on disk (default: most of what is free)",
    )
    large.add_argument(
        "--work-dir", action=Once, metavar="DIR", help="for the work files (default: beside OUT)"
    )
    large.add_argument(
        "--resume", action="store_true", help="go on from the work of a run that was stopped"
    )
    large.add_argument(
        "--engine",
        choices=("local", "ray"),
        default="local",
        help="ray: run on the cluster that RAY_ADDRESS names, or else start one on this machine",
    )


def _size(text: str) -> int:
    found = re.fullmatch(rf"(\d+(?:\.\d+)?) ?([{_UNITS}])(?:I?B)?", text.upper())
    if not found:
        raise argparse.ArgumentTypeError(f"expected a size such as 800M or 2G, got {text!r}")
    if (size := int(float(found[1]) * 1024 ** (_UNITS.index(found[2]) + 1))) < LEAST_MEMORY:
        raise argparse.ArgumentTypeError(f"the least is {LEAST_MEMORY >> 20}M, got {text!r}")
    return size


def check_large_flags(options: Options) -> None:
    given = {"--memory": options.memory, "--work-dir": options.work_dir, "--resume": options.resume}
    given["--engine ray"] = options.engine == "ray"
    for flag in (flag for flag, value in given.items() if value):
        if options.leaks or options.contained:
            raise UsageError(f"drop {flag}: with --leaks or --contained, FILE is never held whole")
        if options.method == "exact":
            raise UsageError(f"{flag} can't go with --method exact, which holds all rows in memory")
        if options.pairs:
            raise UsageError(f"{flag} can't go with --pairs; use --groups or --dropped instead")
        if options.against:
            raise UsageError(
                f"{flag} can't go with --against, which holds both files in memory; "
                "run it on parts of FILE, or add --leaks or --contained, which hold only OTHER"
            )
    if options.engine == "ray" and (options.resume or options.work_dir):
        raise UsageError("Ray keeps and retries its own work; drop --resume and --work-dir")
    if options.resume and work_path(options) is None:
        raise UsageError("--resume needs -o FILE or --work-dir, to know where the work is")


def bytes_for_rows(options: Options) -> float:
    """The most that rows may take in memory, before the work goes to the disk or to Ray."""
    if options.pairs or options.against or options.method == "exact":
        return np.inf
    has_work = options.resume and (path := work_path(options)) is not None and path.exists()
    return -1 if has_work or options.engine == "ray" else _budget(options)


def _budget(options: Options) -> int:
    """What is free has the process's own memory taken off already."""
    if options.memory:
        return int(options.memory - OWN_BYTES)
    return max(int(0.7 * available_memory()) - OWN_BYTES // 2, LEAST_MEMORY - OWN_BYTES)


def dedupe_large(
    files: Files, file: InputTexts, model: fastsim.Model, write: WriteRows, dropped: Writer | None
) -> list[str]:
    """Reads the rest of the file, and gives the lines that the run ends with."""
    options = files.options
    is_local = options.engine == "local"
    job = Job(
        SentModel(model),
        columns=files.how.text_count,
        task_bytes=int(_budget(options) / 1.5),
        has_key=options.by is not None,
        threshold=options.threshold,
        whole_texts=options.whole_texts,
        method=options.method,
        workers=resolve_workers(options.workers) if is_local else 1,
        on_error="nan",  # the reader has dealt with bad rows
    )
    count, doubtful = 0, list[Drop]()
    with (_on_disk if is_local else _on_ray)(options, file, job) as verdicts:
        options.report("stage: write")
        for batch, found in _beside_their_rows(options, file, job, verdicts):
            write(batch, ints(found, "row"), ints(found, "kept_row"))
            drops = _drops(job, batch, found)
            count += len(drops)
            doubtful = _least_similar(job, drops, doubtful)
            if dropped is not None:
                dropped.write(None, _review_columns(job, drops))
        files.close()  # the work stays until the output is safe
    verb = "found" if options.groups else "dropped"
    summary = f"{verb} {counted(count, 'duplicate')} in {counted(len(file), 'row')} (in buckets)"
    return [summary, *drop_lines(doubtful)]


def _tables(file: InputTexts, job: Job) -> Iterator[pa.Table]:
    done = 0
    for texts, keys in file.all_texts():
        rows = pa.table({"row": done + np.arange(len(texts[0]))})
        yield shaped(
            job.schema(INPUT), rows, key=keys, **dict(zip(job.names(), texts, strict=True))
        )
        done += len(rows)


@contextmanager
def _on_disk(options: Options, file: InputTexts, job: Job) -> Iterator[Iterator[pa.Table]]:
    with work_folder(options) as work:
        yield _run_in(work, options, file, job)


def _run_in(work: WorkFolder, options: Options, file: InputTexts, job: Job) -> Iterator[pa.Table]:
    options.report(f"the rows don't fit in memory, so the work goes through {work.path}")
    # What is free differs from run to run, and the tasks of a resumed one must stay as they were.
    job = replace(job, task_bytes=work.noted.get("task_bytes", job.task_bytes))
    sizes = [os.path.getsize(path) for path in file.reader.paths if os.path.isfile(path)]
    work.agree(model=job.model().signature, input_size=sizes, task_bytes=job.task_bytes)
    work.agree(**{f"setting of {flag}": vars(options)[name] for name, flag in _DECIDING.items()})

    @contextmanager
    def stage(name: str) -> Iterator[Callable[[float], None]]:
        options.report(f"stage: {name}")
        with share_done(options) as show:
            yield show

    def read() -> Iterator[pa.Table]:
        with progress(options, file.reader, unit="rows") as advance:
            for table in _tables(file, job):
                yield table
                advance(len(table))
        work.agree(input=file.digest())

    engine = DiskEngine(work.path, min(job.task_bytes, USUAL_TASK_BYTES) // 4, stage)
    options.report("stage: read")
    if engine.has_stored("read"):
        # Only to see that it is the same input, and to report its bad rows again.
        deque(read(), 0)

    return engine.read(find_duplicates(engine, job, read))


@contextmanager
def _on_ray(options: Options, file: InputTexts, job: Job) -> Iterator[Iterator[pa.Table]]:
    with ray_session(resolve_workers(options.workers)) as ray:
        engine = RayEngine(lambda name: options.report(f"stage: {name}"))
        rows = ray.data.from_arrow_refs([ray.put(table) for table in _tables(file, job)])
        try:
            yield engine.read(find_duplicates(engine, job, in_order(rows)))
        except ray.exceptions.RayError as error:
            raise OSError(f"Ray failed: {str(error).strip().splitlines()[-1]}") from error


def _beside_their_rows(
    options: Options, file: InputTexts, job: Job, verdicts: Iterator[pa.Table]
) -> Iterator[tuple[Batch, pa.Table]]:
    held, start = job.schema(VERDICT).empty_table(), 0
    with progress(options, total=len(file), unit="rows") as advance:
        for batch, rows in file.batches():
            end = int(rows.max(initial=start - 1)) + 1
            while start + len(held) < end:
                held = pa.concat_tables([held, next(verdicts)])
            found = held.take(rows - start)
            assert np.array_equal(ints(found, "row"), rows)
            yield batch, found
            advance(end - start)
            held, start = held[end - start :], end


def _drops(job: Job, batch: Batch, verdicts: pa.Table) -> pa.Table:
    texts = dict(zip(job.names(), batch.texts, strict=True))
    both = shaped(job.schema(f"{VERDICT} text"), verdicts, **texts)
    return both.filter(ints(both, "kept_row") >= 0)


def _texts(job: Job, drops: pa.Table) -> Iterator[tuple[pa.Array, pa.Array]]:
    """Each column's texts, and those of the kept rows."""
    for own, kept in zip(job.names(), job.names("kept_text"), strict=True):
        texts = drops[own].combine_chunks().fill_null("")
        yield texts, pc.coalesce(drops[kept].combine_chunks(), texts)


def _review_columns(job: Job, drops: pa.Table) -> dict[str, Any]:
    columns: dict[str, Any] = {name: ints(drops, name) + 1 for name in ("row", "kept_row")}
    for at, (texts, kept) in enumerate(_texts(job, drops)):
        columns |= {text_name(at): texts, f"kept_{text_name(at)}": kept}
    return columns | {"score": drops["score"].to_numpy()}


def _least_similar(job: Job, drops: pa.Table, so_far: list[Drop]) -> list[Drop]:
    """Each score once, since the copies of a row share theirs."""
    scores = drops["score"].to_numpy()
    lowest = np.unique(scores, return_index=True)[1][:SHOWN_PAIRS]
    for at in lowest[scores[lowest] < TOP_SCORE]:
        drop = drops.take([at])
        own, kept = ([*map(as_batch, side)] for side in zip(*_texts(job, drop), strict=True))
        if all(other.score != scores[at] for other in so_far):
            rows = ints(drop, "row")[0], ints(drop, "kept_row")[0]
            so_far.append(Drop(scores[at], *rows, own, kept))
    return sorted(so_far, key=lambda drop: drop.score)[:SHOWN_PAIRS]
