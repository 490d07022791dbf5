"""Opens the writer that an output's name, the user, or the input calls for."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from typing import IO, Any, cast

from fastsim.cli.tables._destination import STDOUT, is_plain_file, open_destination
from fastsim.cli.tables._options import Dialect, FileError, WriteOptions
from fastsim.cli.tables._paths import compression_of, format_of, lying_suffix, suffix_of
from fastsim.cli.tables._text_writers import DelimitedWriter, JsonArrayWriter, JsonLinesWriter
from fastsim.cli.tables._writer import Writer

_USUAL_DIALECT = {"tsv": Dialect("\t", False), "csv": Dialect(",", True)}
_BINARY_FORMATS = ("parquet", "xlsx")
_TRUE_SUFFIXES = {
    "tsv": (".tsv", ".tab", ".txt"),
    "csv": (".csv", ".txt"),
    "jsonl": (".jsonl", ".ndjson", ".json", ".txt"),
    "json": (".json", ".txt"),
    "parquet": (".parquet", ".pq"),
    "xlsx": (".xlsx",),
}
_ANY_TABLE = tuple(dict.fromkeys(suffix for own in _TRUE_SUFFIXES.values() for suffix in own))


def output_format(path: str, options: WriteOptions, input_format: str = "tsv") -> str:
    suffix = suffix_of(path)
    true_suffixes = _TRUE_SUFFIXES.get(options.format or "", _ANY_TABLE)
    if complaint := lying_suffix(f"name{suffix}", true_suffixes):
        raise FileError(f"{path}: {complaint}")
    by_name = "json" if (suffix, input_format) == (".json", "json") else format_of(path)
    like_input = "csv" if input_format in (*_BINARY_FORMATS, "arrow") else input_format
    return options.format or by_name or like_input


@contextmanager
def open_writer(
    path: str,
    options: WriteOptions,
    *,
    input_format: str = "tsv",
    input_dialect: Dialect | None = None,
    workbook: Any = None,
) -> Iterator[Writer]:
    """A file appears at `path` only when the block ends without an error.

    `workbook` is the source of the input, if that is one workbook.
    """
    format = output_format(path, options, input_format)
    if format in _BINARY_FORMATS and path == STDOUT and sys.stdout.isatty():
        raise FileError(f"{format} is not for a terminal; name a file with -o")
    with ExitStack() as stack:
        file = unfinished = stack.enter_context(open_destination(path))
        if compression := compression_of(path):
            from xopen import xopen

            # At the usual levels, compressing would take longer than scoring.
            packing = xopen(file, "wb", compresslevel=1, threads=0, format=compression)
            file = stack.enter_context(packing)
        if format == "xlsx" and (compression or not is_plain_file(path)):
            # zipfile goes back over a file that claims to seek, as gzip and `>>` wrongly do.
            file = cast("IO[bytes]", SimpleNamespace(write=file.write, flush=file.flush))
        dialect = input_dialect if format == input_format else None
        if dialect and not dialect.delimiter and suffix_of(path) in (".tsv", ".tab"):
            dialect = None  # Plain lines become cells.
        writer = _writer_of(format, file, dialect, options, workbook)
        writer.unfinished_path = unfinished.name if is_plain_file(path) else ""
        try:
            yield writer
            writer.finish()
        except BaseException:
            writer.abandon()
            raise


def _writer_of(
    format: str, file: IO[bytes], dialect: Dialect | None, options: WriteOptions, workbook: Any
) -> Writer:
    if format == "parquet":
        from fastsim.cli.tables._parquet_writer import ParquetWriter

        return ParquetWriter(file)
    if format == "xlsx" and workbook:
        from fastsim.cli.tables._xlsx_copy import SameWorkbookWriter

        return SameWorkbookWriter(file, options, workbook)
    if format == "xlsx":
        from fastsim.cli.tables._xlsx_writer import XlsxWriter

        return XlsxWriter(file, options)
    if format in ("jsonl", "json"):
        return (JsonLinesWriter if format == "jsonl" else JsonArrayWriter)(file, options)
    return DelimitedWriter(file, dialect or _USUAL_DIALECT[format], options)
