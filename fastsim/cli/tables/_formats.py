"""Opens a file as the format that its first bytes, the user, or its name say it is."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace

from fastsim.cli.tables._delimited import DelimitedSource
from fastsim.cli.tables._options import FileError, ReadOptions
from fastsim.cli.tables._paths import Partition, format_of, suffix_of
from fastsim.cli.tables._records import TextFile
from fastsim.cli.tables._source import Source
from fastsim.cli.tables._stream import Stream

_FORMAT_OF_MAGIC = {b"PAR1\x15": "parquet", b"PK\x03\x04": "xlsx"}
_UNREAD_MAGIC = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file; save it as plain xlsx",
    b"\xfd7zXZ\x00": "compressed with xz; unpack it, or use gzip or zstd",
    b"BZh91AY&": "compressed with bzip2; unpack it, or use gzip or zstd",
    b"ARROW1\x00": "an Arrow or Feather file; save it as Parquet",
    b"%PDF-": "a PDF, not a table",
}


def open_source(
    path: str, options: ReadOptions, notes: list[str], partition: Partition | None = None
) -> Source:
    stream = Stream(path)
    try:
        return _source_of(stream, options, notes, partition or {})
    except BaseException:
        stream.close()
        raise


def are_plain_lines(paths: Iterable[str], options: ReadOptions) -> bool:
    """Whether all are files of one text a line. A pipe can't be looked into, so it is not."""
    options = replace(options, text_count=1, needs_gold=False, columns=None, header=False)
    for path in paths:
        if not os.path.isfile(path):
            return False
        source = open_source(path, options, [])
        source.close()
        if not isinstance(source, DelimitedSource) or source.dialect.delimiter is not None:
            return False
    return True


def _source_of(
    stream: Stream, options: ReadOptions, notes: list[str], partition: Partition
) -> Source:
    for magic, what in _UNREAD_MAGIC.items():
        if stream.start.startswith(magic):
            raise FileError(f"{stream.name}: this is {what}")
    by_magic = next((f for m, f in _FORMAT_OF_MAGIC.items() if stream.start.startswith(m)), None)
    format = by_magic or options.format or format_of(stream.path)
    # Each format's library is imported only for its own files.
    if format == "parquet":
        from fastsim.cli.tables._parquet import ParquetSource

        return ParquetSource(stream, partition)
    if format == "xlsx":
        from fastsim.cli.tables._xlsx import XlsxSource

        return XlsxSource(stream, options, notes)
    file = TextFile(stream, options, notes)
    is_open = not (options.format or options.delimiter) and suffix_of(stream.path) != ".tsv"
    if format == "jsonl" or (is_open and format != "csv" and _starts_with_object(file.sample)):
        from fastsim.cli.tables._jsonl import JsonLinesSource

        return JsonLinesSource(stream, file, options)
    return DelimitedSource(stream, file, format or "tsv", options, notes)


def _starts_with_object(sample: str) -> bool:
    line = sample.lstrip().partition("\n")[0].rstrip()
    return line.startswith('{"') and line.endswith("}") and "\t" not in line
