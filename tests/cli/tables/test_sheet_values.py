"""A workbook's cells keep their types beside matches."""

import datetime

import openpyxl
import pytest

CELLS = [
    datetime.datetime(2024, 3, 1),
    datetime.datetime(2024, 3, 1, 9, 30, 5, 250_000),
    datetime.time(9, 30),
    datetime.timedelta(hours=2),
    datetime.timedelta(days=1, hours=12),
    True,
    False,
    1.5,
    "2024-03-01",
    "TRUE",
    'say "so" ',
]


@pytest.mark.parametrize(
    "command",
    [
        "search a.xlsx --column text --query parcel -k 20 --keep-columns",
        "link a.xlsx a.xlsx --on text",
    ],
)
def test_a_column_of_mixed_types(run, command):
    book = openpyxl.Workbook()
    book.active.append(["text", "value"])
    for at, cell in enumerate(CELLS):
        book.active.append([f"Parcel {1000 + 37 * at} has come.", cell])
    book.save("a.xlsx")
    assert run(*command.split(), "-o", "o.xlsx").status == 0
    names, *rows = openpyxl.load_workbook("o.xlsx").active.values
    columns = [at for at, name in enumerate(names) if "value" in name]
    assert columns
    for at in columns:
        assert {repr(row[at]) for row in rows} == set(map(repr, CELLS))
