"""Write the best matches in FILE, or in a saved index, for each query.

Row numbers count rows of data, from 1.
"""

from __future__ import annotations

import os
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

import fastsim
from fastsim._search.corpus import Ids, Scores
from fastsim.cli._corpus import (
    InputTexts,
    SearchFlags,
    load_index,
    open_search,
    pieces,
    read_other,
    score_limit,
    texts_at,
)
from fastsim.cli._files import Files
from fastsim.cli._flags import at_least, text_argument
from fastsim.cli._messages import UsageError, counted
from fastsim.cli._options import flag
from fastsim.cli._scoring import as_printed, load_model
from fastsim.cli.tables._destination import naming_errors
from fastsim.cli.tables._paths import INDEX_SUFFIX, STDIN, is_index
from fastsim.cli.tables._writer import Writer


@dataclass(frozen=True, kw_only=True)
class Options(SearchFlags):
    query: tuple[str, ...] = flag(
        "--query",
        repeatable=True,
        excludes="queries",
        type=text_argument,
        metavar="TEXT",
        help="a text to look for; may be repeated",
    )
    queries: str | None = flag(
        "--queries",
        once=True,
        excludes="queries",
        metavar="QUERIES",
        help="a file of texts to look for; - for stdin",
    )
    query_column: str | None = flag(
        "--query-column", once=True, metavar="C", help="the text in QUERIES: name or number"
    )
    top_k: int = flag(
        "-k", "--top-k", type=at_least(1), default=10, metavar="K", help="default: 10"
    )
    min_score: float = flag(
        "--min-score", type=score_limit, default=0.0, metavar="X", help="leave out worse matches"
    )
    save_index: str | None = flag(
        "--save-index", metavar="INDEX.fsi", help="save the corpus, to pass as FILE next time"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.query or self.queries or self.save_index):
            raise UsageError("say what to look for, with --query TEXT or --queries FILE")
        if self.query_column and not self.queries:
            raise UsageError("--query-column needs --queries")
        if self.queries == STDIN and self.inputs in ((), (STDIN,)):
            raise UsageError("only one of FILE and --queries can be stdin")
        if self.save_index and not is_index(self.save_index):
            raise UsageError(f"--save-index needs a name that ends in {INDEX_SUFFIX}")


def run(options: Options) -> None:
    with Files(options) as files:
        files.protect(options.inputs or [STDIN])
        queries, reader = pa.array(options.query, pa.large_string()), None
        if options.queries:
            file = read_other(files, options.queries, "--query-column", options.query_column)
            queries, reader = file.texts, file.reader
        if len(options.inputs) == 1 and is_index(options.inputs[0]):
            corpus = load_index(options, options.inputs[0])
            model = corpus.model
        else:
            model = load_model(options, options.model or "default")
            corpus = InputTexts(files).texts
        if options.save_index:
            files.check_output()
            files.check_extra_output(options.save_index)
            corpus = _save_index(options, options.save_index, corpus, model)
        if not (options.query or options.queries):
            return
        writer = files.open_output(options, reader)
        with open_search(options, model, len(queries)) as search:
            indices, scores = search.top_k(queries, corpus, min(options.top_k, len(corpus) or 1))
        _write(writer, queries, corpus, indices, scores, options.min_score)
    options.report(
        f"searched {counted(len(corpus), 'row')} for {counted(len(queries), 'text')} "
        f"({search.method_used} method)"
    )


def _save_index(
    options: Options, path: str, corpus: pa.Array | fastsim.Index, model: fastsim.Model
) -> fastsim.Index:
    if not isinstance(corpus, fastsim.Index):
        corpus = fastsim.Index(corpus, model=model, workers=options.workers)
    with naming_errors(path):
        corpus.save(path)
    size = os.path.getsize(path) / 1e6
    options.report(f"saved {counted(len(corpus), 'row')} in {path} ({size:,.0f} MB)")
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
