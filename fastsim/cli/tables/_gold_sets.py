"""Reads labelled pairs: gold files, folders of them, and SemEval's input and gs files."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._columns import is_number
from fastsim.cli.tables._formats import are_plain_lines, open_source
from fastsim.cli.tables._gold import parse_gold
from fastsim.cli.tables._names import is_known_name
from fastsim.cli.tables._options import FileError, ReadOptions
from fastsim.cli.tables._paths import STDIN, compression_of, expand
from fastsim.cli.tables._reader import Reader
from fastsim.cli.tables._rejects import Rejects

_SEMEVAL_NAME = re.compile(r"(.*)\.(input|gs)\.(.+\..+)")
Report = Callable[[str], None]


def read_gold_sets(
    inputs: Sequence[str],
    options: ReadOptions,
    *,
    rejects: Rejects | None = None,
    report: Report = lambda message: None,
) -> dict[str, Batch]:
    """One batch for each file, by a short name. Rows with no gold score are left out."""
    options = replace(options, needs_gold=True, other_columns=False, holds_rows=True)
    if options.gold and _are_sides(inputs, options) and _holds_only_numbers(options.gold):
        inputs, options = [*inputs, options.gold], replace(options, gold=None, parallel=True)
    if options.parallel or (_are_sides(inputs[:-1], options) and _holds_only_numbers(inputs[-1])):
        found = [(inputs[0], _read(inputs, replace(options, parallel=True), rejects, report))]
    else:
        found = []
        for texts, labels in _sources(inputs, options, report):
            if labels is None:
                found.append((texts, _read([texts], options, rejects, report)))
            else:
                found.append((texts, _read_with_labels(texts, labels, options, rejects, report)))
    if not found:
        raise FileError(f"{inputs[0]}: no file there has gold scores")
    sets = {}
    for name, (path, batch) in zip(_short_names([p for p, _ in found]), found, strict=True):
        assert batch.gold is not None
        sets[name] = batch.take(~np.isnan(batch.gold))
        if not len(sets[name]):
            raise FileError(f"{'stdin' if path == STDIN else path}: no pair has a gold score")
        if unlabelled := len(batch) - len(sets[name]):
            report(f"{name}: left out {unlabelled:,} of {len(batch):,} rows with no gold score")
    return sets


def _are_sides(paths: Sequence[str], options: ReadOptions) -> bool:
    """Whether these are two files of one text a line."""
    if len(paths) != 2 or any(map(_holds_only_numbers, paths)):
        return False
    return options.parallel or are_plain_lines(paths, options)


def _read(
    paths: Sequence[str], options: ReadOptions, rejects: Rejects | None, report: Report
) -> Batch:
    with closing(Reader(paths, options, rejects=rejects, report=report)) as reader:
        return reader.read_all()


def _sources(
    inputs: Sequence[str], options: ReadOptions, report: Report
) -> Iterator[tuple[str, str | None]]:
    """Each file of pairs, with its file of labels if it has one."""
    notes: list[str] = []
    paths = list(dict.fromkeys(expand(inputs, notes)))
    for note in notes:
        report(note)
    if options.gold and len(paths) == 1 and _holds_only_numbers(options.gold):
        yield paths[0], options.gold
        return
    if paths == list(inputs) and len(paths) == 2:
        for texts, labels in (paths, paths[::-1]):
            if _holds_only_numbers(labels) and not _holds_only_numbers(texts):
                yield texts, labels
                return
    for path in paths:
        partner = semeval_partner(path)
        holds_labels = ".gs." in os.path.basename(path)
        if partner is None or options.gold:
            yield path, None
        elif not os.path.exists(partner):
            if len(paths) == 1:
                raise FileError(f"{path} needs {partner}, which is missing")
            report(f"left out {path}: there is no {os.path.basename(partner)}")
        elif not holds_labels:
            yield path, partner
        elif partner not in paths:
            yield partner, path


def semeval_partner(path: str) -> str | None:
    """The name of an input file's gs file, and the other way round."""
    folder, name = os.path.split(path)
    if not (match := _SEMEVAL_NAME.fullmatch(name)):
        return None
    other = "gs" if match[2] == "input" else "input"
    return os.path.join(folder, f"{match[1]}.{other}.{match[3]}")


def _holds_only_numbers(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        source = open_source(path, ReadOptions(text_count=1, header=False), [])
    except FileError:
        return False
    source.close()
    rows = source.head.rows
    return sum(len(row) == 1 and is_number(row[0]) for row in rows) > len(rows) / 2


def _read_with_labels(
    texts: str, labels: str, options: ReadOptions, rejects: Rejects | None, report: Report
) -> Batch:
    """Rows are matched by position, so blank and bad ones keep their places until then."""
    unlabelled = replace(options, needs_gold=False, gold=None, keep_blank_rows=True)
    if _SEMEVAL_NAME.fullmatch(os.path.basename(texts)):
        columns = options.columns or ("1", "2")
        unlabelled = replace(unlabelled, columns=columns, header=bool(options.header))
    with closing(Reader([texts], unlabelled, rejects=rejects, report=report)) as reader:
        pairs = reader.read_all(keep_bad_rows=True)
        gold = _read_labels(labels, options)
        rows = len(pairs)
        while rows > len(gold) and not any(text[rows - 1].as_py() for text in pairs.texts):
            rows -= 1
        if rows > len(gold) or not np.isnan(gold[rows:]).all():
            raise FileError(f"{texts} has {len(pairs):,} rows, but {labels} has {len(gold):,}")
        report(f"{texts}: gold from {labels}")
        return reader.handle_bad_rows(replace(pairs.take(np.arange(rows)), gold=gold[:rows]))


def _read_labels(path: str, options: ReadOptions) -> NDArray[np.float64]:
    as_lines = ReadOptions(text_count=1, header=False, keep_blank_rows=True, format="tsv")
    lines = _read([path], replace(as_lines, encoding=options.encoding), None, lambda message: None)
    gold, faults = parse_gold(lines.texts[0])
    has_header = 0 in faults and is_known_name(lines.texts[0][0].as_py())
    for at, reason in list(faults.items())[has_header:]:
        raise FileError(f"{lines.place(at)}: {reason}")
    return gold[int(has_header) :]


def _short_names(paths: list[str]) -> list[str]:
    """File names without their suffixes, with as much of the folders as tells them apart."""
    stems = ["stdin" if path == STDIN else _stem(path) for path in paths]
    if len(set(stems)) == len(stems):
        return stems
    folders = [os.path.dirname(os.path.abspath(path)) for path in paths]
    shared = os.path.commonpath(folders)
    names = [
        os.path.relpath(os.path.join(folder, stem), shared)
        for folder, stem in zip(folders, stems, strict=True)
    ]
    return names if len(set(names)) == len(names) else paths


def _stem(path: str) -> str:
    name = os.path.basename(path)
    if match := _SEMEVAL_NAME.fullmatch(name):
        name = match[3]
    for _ in range(2 if compression_of(name) else 1):
        name = os.path.splitext(name)[0]
    return name
