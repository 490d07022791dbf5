"""A target for each table format. A file is refused with a FileError, or gives rows of valid text
that can be written again."""

import gzip
import io
import json
import zipfile
from contextlib import closing
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

from fastsim.cli.tables._options import FileError, ReadOptions, Spelling, WriteOptions
from fastsim.cli.tables._output import open_writer
from fastsim.cli.tables._reader import Reader
from tests.fuzz.target import Target

ROWS = [["text1", "text2"], ['A "café",\nnearby.', "A bar_x0020_."], ["It rains.", "It pours."]]
CSV = 'text1,text2\n"A ""café"",\nnearby.",A bar.\r\nA 5" nail.,A pin.\n'
TSV = 'text1\ttext2\n"A café."\tA bar.\nIt rains.\tIt pours.\n'
CHATS = [{"n": 1, "turns": [{"text": left}, {"text": right}]} for left, right in ROWS[1:]]
PATHS = ("turns.0.text", "turns.-1.text")
SHEET = "xl/worksheets/sheet1.xml"


def table(name, seeds, pack=bytes, **options):
    def run(data, folder):
        (folder / name).write_bytes(pack(data))
        try:
            with closing(
                Reader([str(folder / name)], ReadOptions(may_guess_encoding=True, **options))
            ) as reader:
                batch = reader.read_all(keep_bad_rows=True)
            with open_writer(str(folder / "out.jsonl"), WriteOptions()) as writer:
                writer.write(replace(batch, spelling=Spelling()))  # even if guessed
        except FileError:
            return False
        for texts in batch.texts:
            texts.validate(full=True)
            assert len(texts) == len(batch.table) == len(batch)
        return not batch.bad

    return Target(run, seeds)


def encoded(text):
    return [
        text.encode(),
        text.encode("cp1252"),
        text.encode("utf-16"),
        gzip.compress(text.encode()),
    ]


def parquet():
    pq.write_table(pa.Table.from_pylist(CHATS), file := io.BytesIO())
    return [file.getvalue()]


def arrow():
    chats, files = pa.Table.from_pylist(CHATS), [io.BytesIO(), io.BytesIO()]
    for new_writer, file in zip((pa.ipc.new_stream, pa.ipc.new_file), files, strict=True):
        with new_writer(file, chats.schema) as writer:
            writer.write_table(chats)
    return [file.getvalue() for file in files]


def workbook_parts():
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(ROWS):
            sheet.write_row(at, 0, [*row, "=1+1" if at else "sum"])
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


PARTS = workbook_parts()


def in_workbook(sheet):
    """Only the sheet's XML is fuzzed, since a changed zip just fails its checksum."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in (PARTS | {SHEET: sheet}).items():
            archive.writestr(name, data)
    return file.getvalue()


TARGETS = {
    "arrow": table("in.arrow", arrow, columns=PATHS),
    "csv": table("in.csv", lambda: encoded(CSV)),
    "json": table("in.json", lambda: encoded(json.dumps(CHATS, indent=1)), columns=PATHS),
    "jsonl": table("in.jsonl", lambda: encoded("\n".join(map(json.dumps, CHATS))), columns=PATHS),
    "parquet": table("in.parquet", parquet, columns=PATHS),
    "tsv": table("in.tsv", lambda: encoded(TSV)),
    "xlsx": table("in.xlsx", lambda: [PARTS[SHEET]], in_workbook),
}
