"""Writes a workbook again, less some rows of one sheet and with columns added to it.

openpyxl would lose the charts, the pictures and each formula's result. So the parts of the file
are copied, and only what names a row is changed.
"""

from __future__ import annotations

import re
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from typing import IO, Any
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

import pyarrow as pa
from lxml import etree
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.xml.constants import MAX_COLUMN, REL_NS, SHARED_STRINGS, XLSM, XLSX

from fastsim.cli.tables._batch import Batch
from fastsim.cli.tables._options import FileError, WriteOptions
from fastsim.cli.tables._xlsx import XlsxSource
from fastsim.cli.tables._xlsx_references import RowShift
from fastsim.cli.tables._xlsx_sheet_copy import MAIN, Element, SheetCopy
from fastsim.cli.tables._xlsx_writer import XlsxWriter, cell_text

# Excel builds its chain of formulas again, and opens no .xlsx that holds macros.
_LEFT_OUT = re.compile(r"calcChain\.xml$|vbaProject")
_NAMES_CELLS = re.compile(r"/charts/chart[^/]*\.xml$|/pivotCacheDefinition[^/]*\.xml$")
_FORMULA_TAGS = ("{*}f", "{*}formula", "{*}formula1", "{*}formula2", "{*}definedName")
# A chart's copies of its cells, which would keep the dropped rows.
_CHART_CACHES = ("{*}numCache", "{*}strCache", "{*}multiLvlStrCache")
_ROWS_GO_HERE = "fastsim-rows"


class SameWorkbookWriter(XlsxWriter):
    """Output that is not the input's own rows, such as a list of pairs, gets a new workbook."""

    def __init__(self, file: IO[bytes], options: WriteOptions, source: XlsxSource) -> None:
        super().__init__(file, options)
        self._source, self._is_copy = source, False
        self._kept: dict[int, list[Any]] = {}

    def _start(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        has_room_for_names = self._source.header_row or not self._options.header
        self._is_copy = batch is not None and bool(has_room_for_names)
        self._added_names = [cell_text(name, "the header") for name in added]
        if not self._is_copy:
            super()._start(batch, added)

    def _write(self, batch: Batch | None, added: Mapping[str, pa.Array]) -> None:
        if batch is None or not self._is_copy:
            return super()._write(batch, added)
        columns = [self._added_values(name, column) for name, column in added.items()]
        for at, (number, *values) in enumerate(zip(batch.lines.tolist(), *columns, strict=True)):
            if number <= next(reversed(self._kept), 0):
                raise ValueError("a workbook's rows must be written once each, in order")
            self._kept[number] = [
                value
                if isinstance(value, int | float | None)
                else cell_text(value, batch.place(at))
                for value in values
            ]

    def finish(self) -> None:
        if not self._is_copy:
            return super().finish()
        if self._source.last_column + len(self._added_names) > MAX_COLUMN:
            raise FileError(f"xlsx holds at most {MAX_COLUMN:,} columns; write .csv or .parquet")
        with _Copy(self._source, self._kept, self._added_names) as copy:
            with self._source.reading():
                copy.edit()
            copy.write(self._file)
        self.notes += copy.notes


class _Copy(ExitStack):
    def __init__(self, source: XlsxSource, kept: dict[int, list[Any]], names: list[str]) -> None:
        super().__init__()
        self._source, self._book, self._names = source, source.book, names
        dropped = [number for number in source.data_rows if number not in kept]
        self._shift = RowShift(source.sheet.title, dropped)
        self._added = {source.header_row: names, **kept}
        self._parts: dict[str, Element] = {}
        self._rows: dict[str, IO[bytes]] = {}
        self.notes: list[str] = []

    def _part(self, name: str) -> Element:
        """A part's XML, to be changed."""
        if name not in self._parts:
            parser = etree.XMLParser(resolve_entities=False, recover=name.endswith(".vml"))
            self._parts[name] = etree.fromstring(self._book.archive.read(name), parser)
        return self._parts[name]

    def edit(self) -> None:
        own, parts = self._source.sheet, self._book.valid_files
        sheets = self._book.wb.worksheets if self._shift.dropped else [own]
        copies = [self._copy_sheet(sheet) for sheet in sheets]
        self._edit_own_sheet(own._worksheet_path)
        workbook = self._book.parser.workbook_part_name
        for name in (workbook, *filter(_NAMES_CELLS.search, parts)):
            self._move_formulas(self._part(name), in_sheet=False)
        if any(copy.stale_formulas for copy in copies):
            for settings in self._part(workbook).iter(MAIN + "calcPr"):
                settings.set("calcId", "0")  # Excel computes again what an older one saved.
        self._clear_strings(copies)
        for listing in ("[Content_Types].xml", get_rels_path(workbook)):
            for entry in list(self._part(listing)):
                if _LEFT_OUT.search(entry.get("PartName") or entry.get("Target", "")):
                    _remove(entry)
                elif entry.get("ContentType") == XLSM:
                    entry.set("ContentType", XLSX)
                    self.notes.append("left out the macros, which .xlsx can't hold")
        if frozen := sum(copy.frozen_formulas for copy in copies):
            self.notes.append(
                f"formulas that kept only their value, since a row they used is gone: {frozen:,}"
            )

    def _copy_sheet(self, sheet: Any) -> SheetCopy:
        name, is_own = sheet._worksheet_path, sheet is self._source.sheet
        copy = SheetCopy(self._shift, is_own=is_own, is_uncomputed=self._book.is_uncomputed)
        own = (self._source.merges, self._added, self._source.last_column + 1) if is_own else ()
        self._rows[name] = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        with self._book.archive.open(name) as source:
            root = self._parts[name] = copy.copy_rows(source, self._rows[name], *own)
        root.find(MAIN + "sheetData")[:] = [etree.Comment(_ROWS_GO_HERE)]
        self._move_formulas(root, in_sheet=is_own)
        return copy

    def _move_formulas(self, root: Element, *, in_sheet: bool) -> None:
        """Those outside cells: of rules, names, links, charts and pivot tables."""
        for element in list(root.iter(*_FORMULA_TAGS)):
            moved = self._shift.formula(element.text or "", in_sheet=in_sheet, is_rule=True)
            element.text = moved.text
            for cache in list(element.itersiblings(*_CHART_CACHES)) if moved.is_stale else ():
                _remove(cache)
        for link in root.iterfind(".//{*}hyperlink[@location]"):
            if not link.get(f"{{{REL_NS}}}id"):
                link.set(
                    "location",
                    self._shift.formula(link.get("location"), in_sheet=in_sheet, is_rule=True).text,
                )
        for pivot in root.iterfind(".//{*}worksheetSource[@ref]"):
            if pivot.get("sheet") == self._shift.sheet:
                pivot.set("ref", self._shift.area(pivot.get("ref")))
        if self._shift.dropped and root.find(".//{*}worksheetSource") is not None:
            root.set("refreshOnLoad", "1")  # A pivot table counts its own copy of the rows.

    def _edit_own_sheet(self, name: str) -> None:
        """With the tables, comments and pictures that lie on it."""
        sheet, links = self._part(name), get_rels_path(name)
        self._move_areas(sheet)
        for page_break in sheet.iterfind("{*}rowBreaks/{*}brk[@id]"):  # Its id is the row above it.
            page_break.set("id", str(self._shift.row(int(page_break.get("id")) + 1) - 1))
        if links not in self._book.valid_files:
            return
        used = {link.get(f"{{{REL_NS}}}id") for link in sheet.iter(MAIN + "hyperlink")}
        for link in list(self._part(links)):
            if link.get("Type", "").endswith("/hyperlink") and link.get("Id") not in used:
                _remove(link)
        for link in get_dependents(self._book.archive, links):
            kind = link.Type.rpartition("/")[2]
            if kind in ("table", "comments", "threadedComment"):
                self._move_areas(self._part(link.target))
            elif kind in ("drawing", "vmlDrawing"):
                self._move_shapes(self._part(link.target))

    def _move_areas(self, root: Element) -> None:
        for element in list(root.iter("{*}*")):
            tag = etree.QName(element).localname
            key = next((key for key in ("ref", "sqref") if element.get(key)), None)
            if tag == "sqref":
                element.text = self._shift.areas(element.text)
                if not element.text:
                    _remove(element.getparent())
            elif tag in ("table", "autoFilter", "dimension") and key:
                self._resize_table(element, tag)
            elif key and tag != "selection":
                element.set(key, area := self._shift.areas(element.get(key)))
                if not area or (tag == "mergeCell" and len(set(area.split(":"))) == 1):
                    _remove(element)

    def _resize_table(self, table: Element, tag: str) -> None:
        """It takes in the added columns, or sorting it would part them from their rows."""
        left, top, right, bottom = range_boundaries(self._shift.area(table.get("ref")) or "A1")
        if None in (left, top):
            return
        is_ours = top == self._source.header_row and right == self._source.last_column
        if is_ours or tag == "dimension":
            right += len(self._names)
            for columns in table.iterfind(MAIN + "tableColumns"):
                first = max(int(column.get("id")) for column in columns) + 1
                for number, name in enumerate(self._names, first):
                    etree.SubElement(columns, MAIN + "tableColumn", id=str(number), name=name)
                columns.set("count", str(len(columns)))
        bottom = max(bottom, top + (tag != "dimension"))  # A table needs a row under its header.
        table.set("ref", f"{get_column_letter(left)}{top}:{get_column_letter(right)}{bottom}")

    def _move_shapes(self, drawing: Element) -> None:
        """A note or picture that lies within dropped rows goes with them. Rows count from 0."""
        for shape in list(drawing):
            corners = list(shape.iter("{*}row", "{*}Row"))
            rows = [int(corner.text) + 1 for corner in corners]
            is_chart = shape.find(".//{*}graphicFrame") is not None
            if rows and not is_chart and not self._shift.area(f"{min(rows)}:{max(rows)}"):
                drawing.remove(shape)
            for corner, row in zip(corners, rows, strict=True):
                corner.text = str(self._shift.row(row) - 1)
            for box in shape.iter("{*}Anchor") if rows else ():  # Where a note opens.
                edges, rise = (
                    list(map(int, box.text.split(","))),
                    rows[0] - self._shift.row(rows[0]),
                )
                edges[2::4] = (max(edge - rise, 0) for edge in edges[2::4])
                box.text = ", ".join(map(str, edges))

    def _clear_strings(self, copies: list[SheetCopy]) -> None:
        """The dropped rows' texts must not stay in the file, unseen."""
        unused = set().union(*(copy.dropped_strings for copy in copies))
        if unused := unused.difference(*(copy.kept_strings for copy in copies)):
            strings = self._part(self._book.package.find(SHARED_STRINGS).PartName[1:])
            strings.attrib.pop("count", None)
            for number, item in enumerate(strings.iterfind(MAIN + "si")):
                if str(number) in unused:
                    item[:] = [etree.Element(MAIN + "t")]

    def write(self, file: IO[bytes]) -> None:
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            for part in self._book.archive.infolist():
                if not _LEFT_OUT.search(name := part.filename):
                    size = self._rows[name].tell() if name in self._rows else part.file_size
                    with archive.open(name, "w", force_zip64=2 * size > ZIP64_LIMIT) as target:
                        self._write_part(name, target)

    def _write_part(self, name: str, target: IO[bytes]) -> None:
        if name not in self._parts:
            with self._source.reading():
                data = self._book.archive.read(name)
            target.write(data)
            return
        markup = etree.tostring(self._parts[name], encoding="UTF-8", xml_declaration=True)
        start, _, end = markup.partition(f"<!--{_ROWS_GO_HERE}-->".encode())
        target.write(start)
        if rows := self._rows.get(name):
            rows.seek(0)
            shutil.copyfileobj(rows, target)
        target.write(end)


def _remove(element: Element) -> None:
    """With its list, if that may not be empty."""
    parent = element.getparent()
    parent.remove(element)
    if parent.get("count"):
        parent.set("count", str(len(parent)))
    may_be_empty = parent.getparent() is None or parent.tag == MAIN + "commentList"
    if not len(parent) and not may_be_empty:
        _remove(parent)
