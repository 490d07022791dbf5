"""Opens a file as the format that its first bytes, the user, or its name say it is."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import replace

from fastsim._reading.stream import Stream
from fastsim.cli.tables._delimited import DelimitedSource
from fastsim.cli.tables._options import FileError, ReadOptions
from fastsim.cli.tables._paths import Partition, format_of, suffix_of
from fastsim.cli.tables._records import TextFile
from fastsim.cli.tables._source import Source

_FORMAT_OF_MAGIC = {
    rb"PAR1\x15": "parquet",
    rb"PK\x03\x04": "xlsx",
    rb"ARROW1\0|\xff{4}(?s:...)\0": "arrow",
}
# A first line with no tab, which is an object or opens an array of them.
_LOOKS_LIKE_JSON = re.compile(r'\s*(?!.*\t)(\{".*\}\s*$|\[\s*\{\s*".*?"\s*:)', re.MULTILINE)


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
        if not source.dialect or source.dialect.delimiter:
            return False
    return True


def _source_of(
    stream: Stream, options: ReadOptions, notes: list[str], partition: Partition
) -> Source:
    if stream.match({rb"\x80[\2-\5][\x95c}\]]": True}):
        raise FileError(f"{stream.name}: this is a pickle, which can run code; save it as Parquet")
    format = stream.match(_FORMAT_OF_MAGIC) or options.format or format_of(stream.path)
    # Each format's library is imported only for its own files.
    if format in ("parquet", "arrow"):
        from fastsim.cli.tables._columnar import ColumnarSource

        return ColumnarSource(stream, format, options, partition)
    if format == "xlsx":
        from fastsim.cli.tables._xlsx import XlsxSource

        return XlsxSource(stream, options, notes)
    file = TextFile(stream, options, notes)
    is_open = not (options.format or options.delimiter)
    is_open = is_open and suffix_of(stream.path) not in (".tsv", ".csv")
    if format in ("jsonl", "json") or (is_open and _LOOKS_LIKE_JSON.match(file.sample)):
        from fastsim.cli.tables._jsonl import JsonSource

        return JsonSource(stream, file, options)
    return DelimitedSource(stream, file, format or "tsv", options, notes)
