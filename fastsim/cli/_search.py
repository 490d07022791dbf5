"""Write the best matches in FILE, or in a saved index, for each query; or change a saved index.

Row numbers count rows of data, from 1.
"""

from __future__ import annotations

import argparse
import os
import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

import fastsim
from fastsim._engine.texts import as_batch
from fastsim._retrieval.retriever import Retrieved, retriever_of
from fastsim._search.rows import DistinctRows
from fastsim._search.run import SearchRun
from fastsim.cli._corpus import (
    add_search_flags,
    load_index,
    open_search,
    other_read_options,
    pieces,
    start_run,
    texts_at,
)
from fastsim.cli._files import Files
from fastsim.cli._flags import (
    add_output_flags,
    add_text_flags,
    at_least,
    score_limit,
    text_argument,
    text_options,
)
from fastsim.cli._input_texts import InputTexts, Wanted, free_name
from fastsim.cli._messages import UsageError, counted
from fastsim.cli._parser import Once, Options
from fastsim.cli._scoring import DECIMALS, as_printed, load_model
from fastsim.cli.tables._arrays import from_numpy, from_strings
from fastsim.cli.tables._destination import naming_errors
from fastsim.cli.tables._options import Caution
from fastsim.cli.tables._paths import INDEX_SUFFIX, STDIN, is_index
from fastsim.cli.tables._reader import Reader
from fastsim.cli.tables._writer import Writer, spelt_like

USUAL_K = 10


def _row_ranges(text: str) -> list[range]:
    parts = [re.fullmatch(r" *(\d+)(?:-(\d+))? *", part) for part in text.split(",")]
    spans = [range(int(part[1]), int(part[2] or part[1]) + 1) for part in parts if part]
    if len(spans) < len(parts) or not all(span and span[0] > 0 for span in spans):
        raise argparse.ArgumentTypeError(f"expected row numbers from 1, as in 3,7-9; got {text!r}")
    return spans


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_search_flags(parser)
    add_text_flags(parser)
    add_output_flags(parser)
    queries = parser.add_mutually_exclusive_group()
    queries.add_argument(
        "--query",
        action="append",
        default=[],
        type=text_argument,
        metavar="TEXT",
        help="a text to look for; may be repeated",
    )
    queries.add_argument(
        "--queries", action=Once, metavar="QUERIES", help="a file of texts to look for; - for stdin"
    )
    parser.add_argument(
        "--query-column", action=Once, metavar="C", help="the text in QUERIES: name or number"
    )
    parser.add_argument(
        "-k", dest="top_k", type=at_least(1), metavar="K", help=f"default: {USUAL_K}"
    )
    parser.add_argument(
        "--min-score", type=score_limit, default=0.0, metavar="X", help="leave out worse matches"
    )
    parser.add_argument(
        "--relevance",
        action="store_true",
        help="rank by relevance, from 0 to 1, and show the passage that matched",
    )
    parser.add_argument(
        "--one-to-one",
        action="store_true",
        help="give each query at most one row, and each row at most one query",
    )
    parser.add_argument(
        "--keep-columns",
        action="store_true",
        help="also write the other columns of QUERIES and FILE, and keep FILE's in a saved index",
    )
    index = parser.add_argument_group("index")
    index.add_argument(
        "--save-index", metavar="INDEX.fsi", help="save the corpus, to pass as FILE next time"
    )
    index.add_argument(
        "--add",
        action="append",
        default=[],
        metavar="NEW",
        help="add this file's rows to the index FILE, and save it; may be repeated",
    )
    index.add_argument(
        "--remove",
        action="append",
        default=[],
        type=_row_ranges,
        metavar="ROWS",
        help="remove rows such as 3,7-9 from the index FILE, and save it; may be repeated",
    )


def _settle(options: Options) -> None:
    """Adds the options that follow from the flags."""
    inputs = options.inputs
    options.index = inputs[0] if len(inputs) == 1 and is_index(inputs[0]) else None
    options.changes_index = bool(options.add or options.remove)
    options.wanted = "columns" if options.keep_columns else "texts"


def _check(options: Options) -> None:
    if not (options.query or options.queries or options.save_index or options.changes_index):
        raise UsageError("say what to look for, with --query TEXT or --queries FILE")
    if options.query_column and not options.queries:
        raise UsageError("--query-column needs --queries")
    if [*(options.inputs or [STDIN]), options.queries, *options.add].count(STDIN) > 1:
        raise UsageError("only one of FILE, --queries and --add can be stdin")
    if options.save_index and not is_index(options.save_index):
        raise UsageError(f"--save-index needs a name that ends in {INDEX_SUFFIX}")
    if options.changes_index and not options.index:
        raise UsageError("--add and --remove change a saved index; name one as FILE")
    if options.one_to_one and options.top_k not in (None, 1):
        raise UsageError("--one-to-one gives each query one match; drop -k")
    if options.relevance and (options.one_to_one or options.method != "auto" or options.synonyms):
        raise UsageError("--relevance has one method; drop --one-to-one, --method and --synonyms")
    if options.relevance and options.model and not (options.save_index or options.index):
        raise UsageError("--relevance uses no model; drop --model")
    if options.relevance and options.min_score > 1:
        raise UsageError("with --relevance, --min-score is from 0 to 1")


class Side(NamedTuple):
    """The queries or the corpus, with the columns that go into the output beside their texts."""

    rows: DistinctRows
    other_columns: pa.Table | None = None


def run(options: Options) -> None:
    _settle(options)
    _check(options)
    with Files(options, text_options(options)) as files:
        files.protect([*(options.inputs or [STDIN]), *options.add])
        index = load_index(options, options.index) if options.index else None
        model = load_model(options, options.model or "default") if index is None else index.model
        run = start_run(options, model)
        queries, reader = _read_queries(options, files, run)
        if index is None:
            file = InputTexts(files, run, options.wanted).read()
            corpus = Side(file.rows.scorable(), file.other_columns)
            if options.save_index:
                index = fastsim.Index([], model=model)
                index._add_rows(*corpus)
                index._column = file.reader.text_name
        if index is not None:
            corpus = _update_index(options, files, run, index)
        if not (options.query or options.queries):
            return
        writer = files.open_output(options, reader)
        k = min(options.top_k or USUAL_K, len(corpus.rows.ids) or 1)
        if options.relevance:
            found, method = _most_relevant(queries.rows, corpus.rows, k, run.workers), "relevance"
        else:
            searched = corpus.rows if index is None else index
            found, method = _most_alike(options, model, queries.rows, searched, k)
        matched = _write(writer, queries, corpus, found, options.min_score)
    asked = len(queries.rows.ids)
    options.report(
        f"searched {counted(len(corpus.rows.ids), 'row')} for {counted(asked, 'text')} "
        f"({method} method)" + f"; {asked - matched:,} got no match" * (matched < asked)
    )


def _most_alike(
    options: Options,
    model: fastsim.Model,
    queries: DistinctRows,
    corpus: DistinctRows | fastsim.Index,
    k: int,
) -> tuple[Retrieved, str]:
    # Scores are compared with the limit as they are printed.
    cutoff = max(options.min_score - 10**-DECIMALS, 0)
    with open_search(options, model) as search:
        if options.one_to_one:
            rows, scores = search.one_to_one(queries, corpus, cutoff)
            rows, scores = rows[:, None], scores[:, None]
        else:
            rows, scores = search.top_k(queries, corpus, k, cutoff)
    return Retrieved(rows, scores, None), search.method_used or "exact"


def _most_relevant(queries: DistinctRows, corpus: DistinctRows, k: int, workers: int) -> Retrieved:
    texts = queries.columns[0].texts
    asked = as_batch([texts[at] if at >= 0 else None for at in queries.ids.tolist()])
    return retriever_of(corpus, workers).find(asked, k, workers, lenient=True, passages=True)


def _read_queries(options: Options, files: Files, run: SearchRun) -> tuple[Side, Reader | None]:
    if options.queries is None:
        return Side(DistinctRows.read(run, [as_batch(options.query)], "raise", "left")), None
    columns = (options.query_column,) if options.query_column else ()
    how = other_read_options(files, options.queries, "--query-column", columns)
    file = InputTexts(files, run, options.wanted, [options.queries], how).read()
    return Side(file.rows, file.other_columns), file.reader


def _update_index(options: Options, files: Files, run: SearchRun, index: fastsim.Index) -> Side:
    """Changes and saves it as the flags say. Nothing is saved unless every change succeeds."""
    path = options.save_index or (options.index if options.changes_index else None)
    if path is not None:
        files.check_output()
        if not (options.index and os.path.realpath(path) == os.path.realpath(options.index)):
            files.check_extra_output(path)
        notes = [
            *_remove(options, index),
            *(_add(options, files, run, index, p) for p in options.add),
        ]
        with naming_errors(path):
            index.save(path)
        held, size = counted(len(index._state.rows.rows), "text"), os.path.getsize(path) / 1e6
        for note in (*notes, f"saved {held} in {path} ({size:,.0f} MB)"):
            options.report(note)
    rows, carried = index._state
    if options.keep_columns and options.index and carried is None:
        options.report(
            Caution(f"{options.index} holds no other columns; build it with --keep-columns")
        )
    return Side(rows, carried.table if carried and options.keep_columns else None)


def _remove(options: Options, index: fastsim.Index) -> list[str]:
    spans = [span for listed in options.remove for span in listed]
    if not spans:
        return []
    if (last := max(span[-1] for span in spans)) > len(index):
        raise ValueError(f"{options.index} has no row {last}; its last is {len(index)}")
    before = len(index._state.rows.rows)
    index.remove(np.concatenate([np.arange(span.start, span.stop) for span in spans]) - 1)
    return [f"removed {counted(before - len(index._state.rows.rows), 'text')}"]


def _add(options: Options, files: Files, run: SearchRun, index: fastsim.Index, path: str) -> str:
    wanted: Wanted = options.wanted if index._state.carried is None else "columns"
    how = replace(files.how, preferred_column=index._column)
    file = InputTexts(files, run, wanted, [path], how).read()
    carried, columns = index._state.carried, file.other_columns
    if carried is not None and columns is not None:
        columns = spelt_like(columns, carried.table.schema)
    rows = index._add_rows(file.rows.scorable(), columns) + 1
    return f"added {path} as rows {rows[0]} to {rows[-1]}" if len(rows) else f"{path} has no rows"


def _write(writer: Writer, queries: Side, corpus: Side, found: Retrieved, min_score: float) -> int:
    """Gives the number of queries that got a match."""
    indices, scores, passages = found
    is_shown = as_printed(scores) >= min_score
    for asked, ranks in pieces(*np.nonzero(is_shown)):
        rows = indices[asked, ranks]
        columns = {
            "query_row": asked + 1,
            "query": texts_at(queries.rows, asked),
            "rank": ranks + 1,
            "row": rows + 1,
            "text": texts_at(corpus.rows, rows),
            "score": scores[asked, ranks],
        }
        if passages is not None:
            columns["passage"] = from_strings(passages[asked, ranks].tolist())
        for prefix, (_, table), positions in (("query_", queries, asked), ("", corpus, rows)):
            if table is not None:
                taken = table.take(from_numpy(positions))
                for name, cells in zip(taken.column_names, taken.columns, strict=True):
                    columns[free_name(prefix + name, columns)] = cells
        writer.write(None, columns)
    return int(is_shown.any(axis=1).sum())
