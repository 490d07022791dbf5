"""Write the best matches in FILE, or in a saved index, for each query.

Row numbers count rows of data, from 1.
"""

from __future__ import annotations

import argparse
import os
from contextlib import ExitStack

import numpy as np
import pyarrow as pa

import fastsim
from fastsim._search.corpus import Ids, Scores
from fastsim.cli import _flags
from fastsim.cli._corpus import (
    TextFile,
    add_search_flags,
    load_index,
    open_search,
    pieces,
    read_other,
    score_limit,
    texts_at,
)
from fastsim.cli._files import files_in_use, open_output, protect, reporter
from fastsim.cli._messages import UsageError, counted
from fastsim.cli._scoring import as_printed, load_model
from fastsim.cli.tables._destination import STDOUT, check_destination, naming_errors
from fastsim.cli.tables._paths import INDEX_SUFFIX, STDIN, is_index
from fastsim.cli.tables._writer import Writer


def configure(parser: argparse.ArgumentParser) -> None:
    choose = parser.add_mutually_exclusive_group().add_argument
    choose(
        "--query",
        action="append",
        type=_flags.text_argument,
        metavar="TEXT",
        help="a text to look for; may be repeated",
    )
    choose("--queries", metavar="QUERIES", help="a file of texts to look for; - for stdin")
    add = parser.add_argument
    add("--query-column", metavar="C", help="the text in QUERIES: name or number")
    add("-k", "--top-k", type=_flags.at_least(1), default=10, metavar="K", help="default: 10")
    add("--min-score", type=score_limit, default=0.0, metavar="X", help="leave out worse matches")
    add("--save-index", metavar="INDEX.fsi", help="save the corpus, to pass as FILE next time")
    add_search_flags(parser)


def run(args: argparse.Namespace) -> None:
    _check_flags(args)
    protect(args, args.inputs or [STDIN])
    with ExitStack() as stack:
        queries, reader = pa.array(args.query or [], pa.large_string()), None
        if args.queries:
            file = read_other(stack, args, args.queries, "--query-column", args.query_column)
            queries, reader = file.texts, file.reader
        if len(args.inputs) == 1 and is_index(args.inputs[0]):
            corpus = load_index(args, args.inputs[0])
            model = corpus.model
        else:
            model = load_model(args, args.model or "default")
            corpus = TextFile(stack, args).texts
        if args.save_index:
            check_destination(args.output, files_in_use(args))
            corpus = _save_index(args, corpus, model)
        if not (args.query or args.queries):
            return
        writer = stack.enter_context(open_output(args, reader))
        with open_search(args, model, len(queries)) as search:
            indices, scores = search.top_k(queries, corpus, min(args.top_k, len(corpus) or 1))
        _write(writer, queries, corpus, indices, scores, args.min_score)
    reporter(args)(
        f"searched {counted(len(corpus), 'row')} for {counted(len(queries), 'text')} "
        f"({search.method_used} method)"
    )


def _check_flags(args: argparse.Namespace) -> None:
    if not (args.query or args.queries or args.save_index):
        raise UsageError("say what to look for, with --query TEXT or --queries FILE")
    if args.query_column and not args.queries:
        raise UsageError("--query-column needs --queries")
    if args.queries == STDIN and args.inputs in ([], [STDIN]):
        raise UsageError("only one of FILE and --queries can be stdin")
    if args.save_index and not is_index(args.save_index):
        raise UsageError(f"--save-index needs a name that ends in {INDEX_SUFFIX}")


def _save_index(
    args: argparse.Namespace, corpus: pa.Array | fastsim.Index, model: fastsim.Model
) -> fastsim.Index:
    check_destination(args.save_index, files_in_use(args) + [args.output] * (args.output != STDOUT))
    if not isinstance(corpus, fastsim.Index):
        corpus = fastsim.Index(corpus, model=model, workers=args.workers)
    with naming_errors(args.save_index):
        corpus.save(args.save_index)
    size = os.path.getsize(args.save_index) / 1e6
    reporter(args)(f"saved {counted(len(corpus), 'row')} in {args.save_index} ({size:,.0f} MB)")
    return corpus


def _write(
    writer: Writer,
    queries: pa.Array,
    corpus: pa.Array | fastsim.Index,
    indices: Ids,
    scores: Scores,
    min_score: float,
) -> None:
    for asked, ranks in pieces(*np.nonzero(as_printed(scores) >= min_score)):
        rows = indices[asked, ranks]
        columns = {
            "query_row": asked + 1,
            "query": texts_at(queries, asked),
            "rank": ranks + 1,
            "row": rows + 1,
            "text": texts_at(corpus, rows),
            "score": scores[asked, ranks],
        }
        writer.write(None, columns)
