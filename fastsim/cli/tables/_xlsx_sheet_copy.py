"""Copies the XML of one sheet, a row at a time: less some rows, and with some more cells."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from typing import IO, Any

from lxml import etree
from openpyxl.formula.translate import Translator
from openpyxl.utils import column_index_from_string, get_column_letter
from openpyxl.xml.constants import SHEET_MAIN_NS, XML_NS

from fastsim.cli.tables._workbook import Merge
from fastsim.cli.tables._xlsx_references import RowShift

MAIN = f"{{{SHEET_MAIN_NS}}}"
Element = Any


class SheetCopy:
    """`is_own` says that the rows go from this sheet. In others only formulas change."""

    def __init__(self, shift: RowShift, *, is_own: bool, is_uncomputed: bool) -> None:
        self._shift, self._is_own, self._is_uncomputed = shift, is_own, is_uncomputed
        self._declared: list[bytes] = []
        self.frozen_formulas = self.stale_formulas = 0
        #: The shared strings of the kept and of the dropped rows.
        self.kept_strings: set[str] = set()
        self.dropped_strings: set[str] = set()
        self._shared: dict[str, Translator] = {}
        self._merges: dict[int, list[Merge]] = {}
        self._arriving: dict[int, dict[int, Element]] = {}

    def copy_rows(
        self,
        source: IO[bytes],
        target: IO[bytes],
        merges: Sequence[Merge] = (),
        added: Mapping[int, Sequence[Any]] = {},
        first_added_column: int = 0,
    ) -> Element:
        """Writes the rows to `target`, and gives the rest of the sheet."""
        for merge in merges:
            self._merges.setdefault(merge.top, []).append(merge)
        events = etree.iterparse(source, tag=MAIN + "row", resolve_entities=False)
        for number, row in self._rows(events):
            cells = self._cells(row, number)
            if self._is_own and self._shift.drops(number):
                self._drop(cells, number)
                continue
            cells |= self._arriving.pop(number, {})
            for column, value in enumerate(added.get(number, ()), first_added_column):
                # A new heading looks like the one before it.
                style = cells.get(column - 1, {}).get("s") if number == next(iter(added)) else None
                cells[column] = _new_cell(value, style)
            target.write(self._markup(row, number, cells))
        return events.root

    def _rows(self, events: Any) -> Iterator[tuple[int, Element]]:
        """With the blank rows that a merged cell's value moves to."""
        number = 0
        for _, row in events:
            number = int(row.get("r", number + 1))
            for blank in sorted(at for at in self._arriving if at < number):
                yield blank, etree.Element(row.tag, nsmap=row.nsmap)
            self._declared = self._declared or [
                (f' xmlns:{prefix}="{uri}"' if prefix else f' xmlns="{uri}"').encode()
                for prefix, uri in row.getparent().nsmap.items()
            ]
            yield number, row
            row.clear()
            while row.getprevious() is not None:
                del row.getparent()[0]
        for blank in sorted(self._arriving):
            yield blank, etree.Element(row.tag, nsmap=row.nsmap)

    def _cells(self, row: Element, number: int) -> dict[int, Element]:
        """By column. Shared formulas are spelt out, since the row that has their text may go."""
        cells, column = {}, 0
        for cell in row.iterchildren(MAIN + "c"):
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            cells[column] = cell
        for formula in row.iter(MAIN + "f") if self._shift.dropped else ():
            if formula.get("t") == "shared":
                column = next(at for at, cell in cells.items() if cell is formula.getparent())
                place = f"{get_column_letter(column)}{number}"
                if formula.text:
                    self._shared[formula.get("si")] = Translator(f"={formula.text}", place)
                formula.text = self._shared[formula.get("si")].translate_formula(place)[1:]
                formula.attrib.clear()
        return cells

    def _drop(self, cells: dict[int, Element], number: int) -> None:
        self.dropped_strings.update(_strings(cells))
        for merge in self._merges.get(number, ()):
            kept = (at for at in range(number, merge.bottom + 1) if not self._shift.drops(at))
            if merge.column in cells and (heir := next(kept, None)):
                self._arriving.setdefault(heir, {})[merge.column] = deepcopy(cells[merge.column])

    def _markup(self, row: Element, number: int, cells: dict[int, Element]) -> bytes:
        self.kept_strings.update(_strings(cells))
        number = self._shift.row(number) if self._is_own else number
        row.set("r", str(number))
        row.attrib.pop("spans", None)
        for column, cell in cells.items():
            cell.set("r", f"{get_column_letter(column)}{number}")
        if list(row) != (in_order := [cells[column] for column in sorted(cells)]):
            row[:] = in_order
        for formula in list(row.iter(MAIN + "f")) if self._shift.dropped else ():
            self._move(formula)
        markup: bytes = etree.tostring(row, encoding="utf-8", with_tail=False)
        start, end = markup.split(b">", 1)
        for declaration in self._declared:  # The sheet's first tag has them.
            start = start.replace(declaration, b"")
        return start + b">" + end

    def _move(self, formula: Element) -> None:
        """Where a spreadsheet would show #REF!, the saved result stays in place of the formula."""
        cell, result = formula.getparent(), formula.getparent().find(MAIN + "v")
        moved = self._shift.formula(formula.text or "", in_sheet=self._is_own)
        formula.text = moved.text
        if self._is_own and formula.get("ref"):
            formula.set("ref", self._shift.area(formula.get("ref")))
        saved = cell.findtext(MAIN + "v")
        if moved.is_broken and saved and not (saved == "0" and self._is_uncomputed):
            cell.remove(formula)
            self.frozen_formulas += 1
        elif moved.is_stale:
            self.stale_formulas += 1
            if result is not None:
                cell.remove(result)


def _strings(cells: dict[int, Element]) -> Iterator[str]:
    return (cell.findtext(MAIN + "v") for cell in cells.values() if cell.get("t") == "s")


def _new_cell(value: Any, style: str | None) -> Element:
    cell = etree.Element(MAIN + "c", {"s": style} if style else {})
    if isinstance(value, str):
        cell.set("t", "inlineStr")
        text = etree.SubElement(etree.SubElement(cell, MAIN + "is"), MAIN + "t")
        text.set(f"{{{XML_NS}}}space", "preserve")
        text.text = value
    elif value is not None:
        cell.set("t", "b" if isinstance(value, bool) else "n")
        etree.SubElement(cell, MAIN + "v").text = str(value + 0)
    return cell
