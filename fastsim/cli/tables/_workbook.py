"""The cells that an xlsx workbook really holds.

python-calamine reads an error or an uncomputed formula as a blank, so this uses openpyxl. It goes
below openpyxl's `iter_rows`, which makes a cell for every address that the sheet spans.
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS_MAX_SIZE
from openpyxl.utils import column_index_from_string
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser, _cast_number
from openpyxl.xml.constants import MAX_COLUMN, MAX_ROW, SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from fastsim.cli.tables._options import FileError

_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_NO_RESULT = "a formula that has no saved result; open and save the workbook to compute it"
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)["']""")
_PADDED = re.compile(r"00+(?:[- ]0+)*")  # A number format such as that of ZIP codes.
_MOST_EXPANSION, _UNPACKED_FREELY = 200, 32 << 20
_OTHER_ZIP_FILES = {
    "content.xml": "an OpenDocument file, such as .ods; save it as xlsx or CSV",
    "xl/workbook.bin": "a binary workbook (.xlsb); save it as xlsx",
    "word/document.xml": "a Word document, not a table",
}

# openpyxl warns of styles and extensions that it drops, and no value depends on those.
warnings.filterwarnings("ignore", module="openpyxl")


class Row(NamedTuple):
    """Values and faults by column, from 1. A row of blanks has no values."""

    number: int
    values: dict[int, Any]
    faults: dict[int, str]


class Merge(NamedTuple):
    """Merged cells, whose value is in the first column of the top row."""

    column: int
    top: int
    bottom: int


class Workbook(ExcelReader):
    def __init__(self, file: IO[bytes], name: str) -> None:
        super().__init__(file, read_only=True, data_only=True, keep_links=False)
        self._name, parts = name, self.valid_files
        what = next((what for part, what in _OTHER_ZIP_FILES.items() if part in parts), None)
        if what or "[Content_Types].xml" not in parts:
            raise FileError(f"{name}: this is {what or 'a zip archive; unpack it first'}")
        for part in self.archive.infolist():
            if part.file_size > max(_UNPACKED_FREELY, _MOST_EXPANSION * part.compress_size):
                raise FileError(
                    f"{name}: {part.filename} unpacks to over {_MOST_EXPANSION} times its size, "
                    f"the limit past {_UNPACKED_FREELY >> 20} MB"
                )
        markup = self.archive.read("xl/workbook.xml") if "xl/workbook.xml" in parts else b""
        if b"purl.oclc.org/ooxml" in markup:
            raise FileError(f"{name}: this is Strict Open XML; save it as a plain Excel workbook")
        # XlsxWriter stores 0 for each formula, and leaves this request to compute them.
        self.is_uncomputed = re.search(rb'fullCalcOnLoad="(1|true)"', markup) is not None
        self._masks: dict[int, str] = {}
        self.read()

    def read_strings(self) -> None:
        """openpyxl's own drops the `_x005F` that keeps `_x0020_` from being read as a space."""
        if part := self.package.find(SHARED_STRINGS):
            with self.archive.open(part.PartName[1:]) as source:
                for _, node in iterparse(source):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                        runs = [*node.iterfind("{*}t"), *node.iterfind("{*}r/{*}t")]
                        self.shared_strings.append("".join(run.text or "" for run in runs))
                        node.clear()

    def merges(self, sheet: Any) -> list[Merge]:
        """Those of several rows. They are listed after the rows, so this looks ahead."""
        found: set[tuple[bytes, bytes, bytes]] = set()
        tail = b""
        with sheet._get_source() as source:
            while chunk := source.read(1 << 20):
                found.update(_MERGE.findall(tail + chunk) if b"mergeCell" in tail + chunk else ())
                tail = chunk[-100:]
        merges = (Merge(column_index_from_string(c.decode()), int(t), int(b)) for c, t, b in found)
        return [merge for merge in merges if merge.top < merge.bottom]

    def _padded(self, number: int, style: int) -> int | str:
        """A code such as 00501 is a number whose format shows the zeros."""
        if style not in self._masks:
            styles, formats = self.wb._cell_styles, self.wb._number_formats
            own = styles[style].numFmtId - BUILTIN_FORMATS_MAX_SIZE if style < len(styles) else -1
            self._masks[style] = re.sub(r'[\\"]', "", formats[own]) if own >= 0 else ""
        mask = self._masks[style]
        if number < 0 or not _PADDED.fullmatch(mask) or len(str(number)) > mask.count("0"):
            return number
        return mask.replace("0", "{}").format(*str(number).zfill(mask.count("0")))

    def rows(self, sheet: Any) -> Iterator[Row]:
        book = self.wb
        formats = book.epoch, book._date_formats, book._timedelta_formats
        with sheet._get_source() as source:
            for number, cells in _Parser(source, self.shared_strings, True, *formats).parse():
                if number > MAX_ROW or any(cell["column"] > MAX_COLUMN for cell in cells):
                    limits = f"{MAX_ROW:,} rows and {MAX_COLUMN:,} columns"
                    raise FileError(f"{self._name}, row {number}: past xlsx's limit of {limits}")
                yield self._row(number, cells)

    def _row(self, number: int, cells: list[dict[str, Any]]) -> Row:
        values, faults = {}, {}
        for cell in cells:
            at, value = cell["column"], cell["value"]
            if cell.get("result") == "" or (cell.get("result") == "0" and self.is_uncomputed):
                value, faults[at] = f"={cell['formula']}", _NO_RESULT
            elif cell["data_type"] == "e":
                faults[at] = f"the error {value}"
            elif type(value) is int and cell["style_id"]:
                value = self._padded(value, cell["style_id"])
            if value is not None:
                values[at] = _ESCAPES.sub(_unescaped, value) if isinstance(value, str) else value
        while values and not str(values[next(reversed(values))]).strip():
            values.popitem()
        return Row(number, values, faults)


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> dict[str, Any]:
        """Also tells of formulas. One that gave "" has the type of text, and so is sound."""
        cell: dict[str, Any] = super().parse_cell(element)
        kind, result = element.get("t", "n"), element.findtext(VALUE_TAG)
        if kind == "n" and cell["data_type"] == "e":  # Its format is a date's, but it is no date.
            cell |= {"value": _cast_number(result), "data_type": "n"}
        is_unsure = kind == "n" or (result is None and kind != "inlineStr")
        if is_unsure and (formula := element.findtext(FORMULA_TAG)) is not None:
            cell |= {"formula": formula, "result": result or ""}
        return cell


def _unescaped(escapes: re.Match[str]) -> str:
    """`_xHHHH_` is a UTF-16 code unit (ECMA-376, ST_Xstring)."""
    return bytes.fromhex(re.sub("[_x]", "", escapes[0])).decode("utf-16-be", "replace")
