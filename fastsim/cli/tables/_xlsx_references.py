"""Where cell references point once some rows of a sheet are gone."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from openpyxl.xml.constants import MAX_ROW

_CELL = r"\$?[A-Z]{1,3}\$?\d+"
# Strings, quoted names and tables' columns match too, so that nothing in them is taken for a cell.
_REFERENCE = re.compile(
    r"(?<![\w.$])(?:(?P<sheet>'(?:[^']|'')+'|(?:\[\d+\])?[\w.]+)!)?"
    rf"(?P<area>{_CELL}(?::{_CELL})?|\$?\d+:\$?\d+)(?![\w(.!\[])"
    r"""|"[^"]*"|'[^']*'|\[[^\]]*\]"""
)


class Formula(NamedTuple):
    text: str
    #: A range in it lost rows, so its saved result is out of date.
    is_stale: bool
    #: A cell or range in it is gone.
    is_broken: bool


class RowShift:
    def __init__(self, sheet: str, dropped: list[int]) -> None:
        """`dropped` holds row numbers in order."""
        self.sheet, self.dropped, self._is_dropped = sheet, dropped, set(dropped)

    def drops(self, row: int) -> bool:
        return row in self._is_dropped

    def row(self, row: int) -> int:
        """A dropped row gives the place of the next that is kept."""
        return row - bisect_left(self.dropped, row)

    def area(self, area: str) -> str:
        """Such as B2 or $A$1:$C$9; empty if all its rows are gone."""
        if not (rows := _rows(area)):
            return area
        first, last = self.row(rows[0]), rows[-1]
        last -= 0 if last == MAX_ROW else bisect_right(self.dropped, last)
        return _with_rows(area, first, last) if first <= last else ""

    def areas(self, areas: str) -> str:
        return " ".join(filter(None, map(self.area, areas.split())))

    def formula(self, text: str, *, in_sheet: bool, is_rule: bool = False) -> Formula:
        """A rule is written for the first cell that it covers, and passes to the next."""
        is_stale = is_broken = False

        def moved(match: re.Match[str]) -> str:
            nonlocal is_stale, is_broken
            sheet, area = match["sheet"], match["area"]
            name = sheet and sheet.strip("'").replace("''", "'").casefold()
            if not area or not (name == self.sheet.casefold() if sheet else in_sheet):
                return match[0]
            new, rows = self.area(area), _rows(area)
            if not new and is_rule and not re.search(r"\$\d", area):
                new = _with_rows(area, *map(self.row, rows))
            is_stale |= bisect_left(self.dropped, rows[0]) < bisect_right(self.dropped, rows[-1])
            is_broken |= not new
            return match[0].removesuffix(area) + (new or "#REF!")

        text = _REFERENCE.sub(moved, text)
        return Formula(text, is_stale, is_broken)


def _rows(area: str) -> list[int]:
    return sorted(map(int, re.findall(r"\d+", area)))


def _with_rows(area: str, *rows: int) -> str:
    numbers = iter(rows)
    return re.sub(r"\d+", lambda _: str(next(numbers)), area)
