"""Opens the writer that an output's name, the user, or the input calls for."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO, Any, cast

import pyarrow as pa

from fastsim.cli.tables._destination import STDOUT, is_plain_file, open_destination
from fastsim.cli.tables._options import Dialect, FileError, WriteOptions
from fastsim.cli.tables._paths import compression_of, format_of, lying_suffix, suffix_of
from fastsim.cli.tables._text_writers import DelimitedWriter, JsonLinesWriter
from fastsim.cli.tables._writer import Writer

_USUAL_DIALECT = {"tsv": Dialect("\t", False), "csv": Dialect(",", True)}
_BINARY_FORMATS = ("parquet", "xlsx")
_TRUE_SUFFIXES = {
    "tsv": (".tsv", ".tab", ".txt"),
    "csv": (".csv", ".txt"),
    "jsonl": (".jsonl", ".ndjson", ".json", ".txt"),
    "parquet": (".parquet", ".pq"),
    "xlsx": (".xlsx",),
}
_ANY_TABLE = list(dict.fromkeys(suffix for own in _TRUE_SUFFIXES.values() for suffix in own))
_GZIP_LEVEL = 1


def output_format(path: str, options: WriteOptions, input_format: str = "tsv") -> str:
    like_input = "csv" if input_format in _BINARY_FORMATS else input_format
    suffixes = _TRUE_SUFFIXES[options.format] if options.format else _ANY_TABLE
    if complaint := lying_suffix(f"name{suffix_of(path)}", suffixes):
        raise FileError(f"{path}: {complaint}")
    return options.format or format_of(path) or like_input


@contextmanager
def open_writer(
    path: str,
    options: WriteOptions,
    *,
    input_format: str = "tsv",
    input_dialect: Dialect | None = None,
) -> Iterator[Writer]:
    """A file appears at `path` only when the block ends without an error."""
    format = output_format(path, options, input_format)
    if format in _BINARY_FORMATS and path == STDOUT and sys.stdout.isatty():
        raise FileError(f"{format} is not for a terminal; name a file with -o")
    with ExitStack() as stack:
        file = unfinished = stack.enter_context(open_destination(path))
        if compression := compression_of(path):
            file = stack.enter_context(_compressing(file, compression))
        if format == "xlsx" and (compression or not is_plain_file(path)):
            # zipfile goes back over a file that claims to seek, as gzip and `>>` wrongly do.
            file = cast("IO[bytes]", _KeptOpen(file))
        dialect = input_dialect if format == input_format else None
        writer = _writer_of(format, file, dialect, options)
        writer.unfinished_path = str(getattr(unfinished, "name", ""))
        try:
            yield writer
            writer.finish()
        except BaseException:
            writer.abandon()
            raise


def _writer_of(
    format: str, file: IO[bytes], dialect: Dialect | None, options: WriteOptions
) -> Writer:
    if format == "parquet":
        from fastsim.cli.tables._parquet_writer import ParquetWriter

        return ParquetWriter(file)
    if format == "xlsx":
        from fastsim.cli.tables._xlsx_writer import XlsxWriter

        return XlsxWriter(file, options)
    if format == "jsonl":
        return JsonLinesWriter(file, options)
    return DelimitedWriter(file, dialect or _USUAL_DIALECT[format], options)


class _KeptOpen:
    """A file that can't seek, and stays open until it is put in place though PyArrow closes it."""

    closed = False

    def __init__(self, file: IO[bytes]) -> None:
        self.write, self.flush = file.write, file.flush

    def close(self) -> None:
        self.closed = True


@contextmanager
def _compressing(file: IO[bytes], compression: str) -> Iterator[Any]:
    stream: Any
    if compression == "gzip":
        # With zlib, compressing would take half as long as scoring.
        from isal.igzip import IGzipFile

        # No name or time: equal runs, equal bytes.
        stream = IGzipFile("", "wb", _GZIP_LEVEL, file, mtime=0)
    else:
        stream = pa.CompressedOutputStream(pa.PythonFile(_KeptOpen(file), "w"), compression)
    try:
        yield stream
    except BaseException:
        with suppress(OSError):
            stream.close()
        raise
    stream.close()
