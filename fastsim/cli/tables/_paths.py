"""From what the user typed to a list of files, and what a file's name says about it."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias
from urllib.parse import unquote

from fastsim._reading.stream import STDIN as STDIN
from fastsim.cli.tables._options import FileError

REJECTS_SUFFIX = ".rejects.jsonl"
INDEX_SUFFIX = ".fsi"
Partition: TypeAlias = dict[str, str | None]

_SUFFIXES = {
    "tsv": (".tsv", ".tab", ".txt"),
    "csv": (".csv",),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "parquet": (".parquet", ".pq"),
    "xlsx": (".xlsx", ".xlsm"),
    "arrow": (".arrow", ".arrows", ".feather", ".ipc"),
}
_FORMAT_OF_SUFFIX = {suffix: format for format, own in _SUFFIXES.items() for suffix in own}
_COMPRESSION_OF_SUFFIX = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst", ".zstd": "zst"}
# People and programs expect a certain format of these. Any other suffix promises nothing.
_TELLING_SUFFIXES = {*_FORMAT_OF_SUFFIX, *_COMPRESSION_OF_SUFFIX} | set(
    """.7z .avro .bmp .br .db .doc .docx .duckdb .eps .fsi .fsl .fsm .fsr .gif .h5 .hdf5 .htm
    .html .joblib .jpeg .jpg .lz4 .npy .npz .ods .odt .onnx .orc .pdf .pickle .pkl .png .pptx .pt
    .rar .rtf .safetensors .sqlite .sqlite3 .svg .tar .tgz .tif .tiff .toml .vec .webp .xls
    .xlsb .xml .yaml .yml .zip""".split()
)
_TABLE_LOGS = {
    "_delta_log": "a Delta",
    ".hoodie": "a Hudi",
    "metadata/*.metadata.json": "an Iceberg",
}
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_NOTES = re.compile(
    r"\d*(readme|licen[sc]e|notice|copying|changelog)\b"
    r"|(dataset_info|dataset_dict|state)\.json$|cache-[0-9a-f]{16}.*\.arrow$",  # Hugging Face's
    re.IGNORECASE,
)


def compression_of(path: str) -> str | None:
    return _COMPRESSION_OF_SUFFIX.get(Path(path).suffix.lower())


def suffix_of(path: str) -> str:
    """The suffix under any compression suffix, in lower case."""
    return Path(Path(path).stem if compression_of(path) else path).suffix.lower()


def format_of(path: str) -> str | None:
    return _FORMAT_OF_SUFFIX.get(suffix_of(path))


def lying_suffix(path: str, true_suffixes: Sequence[str]) -> str | None:
    """A complaint, if `path` is named for another format than the one to be written."""
    suffix = Path(path).suffix.lower()
    if suffix in _TELLING_SUFFIXES and suffix not in true_suffixes:
        return f"can't write {suffix} here; use {' or '.join(true_suffixes)}"
    return None


def is_index(path: str) -> bool:
    return path.lower().endswith(INDEX_SUFFIX)


def expand(arguments: Iterable[str], notes: list[str]) -> list[str]:
    """Files stay in the order given; a folder or a glob gives its files in natural order."""
    paths: list[str] = []
    for argument in arguments:
        before = len(paths)
        if argument != STDIN and os.path.isdir(argument):
            paths += _outside_managed_tables(_shards(argument, notes), argument)
        elif argument == STDIN or os.path.exists(argument):
            paths.append(argument)
        elif matches := glob.glob(os.path.expanduser(argument), recursive=True):
            files = sorted(filter(os.path.isfile, matches), key=_natural_order)
            paths += _outside_managed_tables(files)
        else:
            raise FileError(f"{argument}: no such file")
        if len(paths) == before:
            raise FileError(f"{argument}: no files to read there")
    return paths


def common_root(arguments: Iterable[str]) -> str:
    root = os.path.commonpath([os.path.abspath(os.path.expanduser(a)) for a in arguments])
    return os.path.join(root, "")


def partition_of(path: str, root: str) -> Partition:
    """What folders such as `lang=en` say of a shard, from where its path leaves `root`."""
    parents = reversed(Path(os.path.abspath(path)).parents)
    below = (folder for folder in parents if not root.startswith(f"{folder}{os.sep}"))
    found = (re.fullmatch(r"(\w+)=(.*)", folder.name) for folder in below)
    return {m[1]: None if m[2] == _NO_PARTITION else unquote(m[2]) for m in found if m}


def _shards(folder: str, notes: list[str]) -> list[str]:
    shards: list[str] = []
    others: list[str] = []
    for parent, folders, names in os.walk(folder, onerror=_raise):
        # Spark and Hadoop leave _SUCCESS, _temporary and .crc files; Excel leaves ~$ locks.
        folders[:] = [name for name in folders if not name.startswith((".", "_"))]
        for name in names:
            path = os.path.join(parent, name)
            if name.startswith((".", "_", "~$")) or name.endswith(REJECTS_SUFFIX):
                continue
            is_data = format_of(name) or compression_of(name) or not Path(name).suffix
            (shards if is_data and not _NOTES.match(name) else others).append(path)
    if others:
        more = f" and {len(others) - 1} more" if len(others) > 1 else ""
        notes.append(f"left out {min(others)}{more}: not named as data")
    return sorted(shards, key=_natural_order)


def _outside_managed_tables(paths: list[str], *folders: str) -> list[str]:
    for folder in sorted({*map(Path, folders), *(up for p in paths for up in Path(p).parents)}):
        for log, what in _TABLE_LOGS.items():
            if next(folder.glob(log), None):
                raise FileError(
                    f"{folder}: {what} table keeps deleted and superseded rows in its files; "
                    "export it as Parquet"
                )
    return paths


def _raise(error: OSError) -> None:
    raise error


def _natural_order(path: str) -> list[tuple[str, int]]:
    """part-2 comes before part-10."""
    return [(text, int(digits or -1)) for text, digits in re.findall(r"(\D*)(\d*)", path)]
