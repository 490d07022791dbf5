import datetime
import zipfile

import openpyxl
import pyarrow as pa
import pytest
import xlsxwriter

from fastsim.cli.tables._options import FileError, WriteOptions
from fastsim.cli.tables._output import open_writer

TABLE = [["text1", "text2"], ["a", "b"]]


def workbook(name, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(name)
    return name


def edited(name, *replacements):
    with zipfile.ZipFile(name) as source, zipfile.ZipFile("edited.xlsx", "w") as target:
        for part in source.namelist():
            data = source.read(part)
            for old, new in replacements:
                data = data.replace(old.encode(), new.encode())
            target.writestr(part, data)
    return "edited.xlsx"


def with_rows(markup):
    return edited(workbook("a.xlsx", Data=TABLE), ("</sheetData>", f"{markup}</sheetData>"))


def test_a_sheet_with_a_title_a_margin_and_blank_rows(read):
    rows = [
        [None, "Report"],
        [],
        [None, "Text 1", "Text 2"],
        [None, "007", 12],
        [],
        [None, "a", "b"],
    ]
    found = read(workbook("a.xlsx", Data=rows, Empty=[]))
    assert (found.texts, found.lines) == ([("007", "12"), ("a", "b")], [4, 6])


def test_several_sheets_name_the_flag(read):
    workbook("a.xlsx", One=[["a b", "c d"]], Two=[["e f", "g h"]])
    with pytest.raises(FileError, match="--sheet from 'One', 'Two'"):
        read("a.xlsx")
    assert read("a.xlsx", sheet="two").texts == read("a.xlsx", sheet="2").texts == [("e f", "g h")]


@pytest.mark.parametrize(("cell", "reason"), [("=A2", "no saved result"), ("#REF!", "#REF!")])
def test_a_cell_without_a_value_is_not_read_as_text(read, cell, reason):
    with pytest.raises(FileError, match=f"row 3: 'text2' holds .*{reason}"):
        read(workbook("a.xlsx", Data=[["text1", "text2"], ["a", "b"], ["c", cell]]))


def test_saved_formula_results_are_read_whatever_range_the_sheet_states(read):
    name = with_rows(
        '<row r="3"><c r="A3"><f>1+1</f><v>2</v></c><c t="str"><f>""</f><v/></c></row>'
    )
    assert read(name).texts == [("a", "b"), ("2", "")]


def test_the_zero_that_stands_in_for_an_uncomputed_formula_is_a_bad_row(read):
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([*TABLE, ["c", "=A2"], ["d", 0]]):
            sheet.write_row(at, 0, row)
    with pytest.raises(FileError, match="row 3: 'text2' holds a formula that has no saved result"):
        read("a.xlsx")
    assert read("a.xlsx", on_error="skip").texts == [("a", "b"), ("d", "0")]
    assert read(edited("a.xlsx", (' fullCalcOnLoad="1"', ""))).texts[1] == ("c", "0")


def test_far_cells_cost_nothing_for_their_addresses(read):
    numbers = range(3, 1_048_576, 500)
    row = '<row r="{0}"><c r="A{0}"><v>1</v></c><c r="XFD{0}" s="0"/></row>'
    found = read(with_rows("".join(map(row.format, numbers))), columns=("text1", "text2"))
    assert (found.lines, found.names) == ([2, *numbers], TABLE[0])


def test_a_far_value_is_one_more_column(read):
    found = read(with_rows('<row r="3"><c r="A3"><v>1</v></c><c r="XFD3"><v>7</v></c></row>'))
    assert found.batch.table.column(2).to_pylist() == ["", "7"]


@pytest.mark.parametrize("row", ['<row r="4000000000"/>', '<row r="3"><c r="XFE3"/></row>'])
def test_an_address_past_excels_limits_is_refused(read, row):
    with pytest.raises(FileError, match="past xlsx's limit of 1,048,576 rows and 16,384 columns"):
        read(with_rows(row), keep_blank_rows=True)


def test_rows_that_the_file_omits_are_blank_rows(read):
    name = with_rows('<row r="5"><c r="A5"><v>1</v></c></row>')
    assert "2 blank rows" in read(name).notes[-1]
    assert read(name, keep_blank_rows=True).lines == [2, 3, 4, 5]


def test_strict_open_xml_is_called_by_its_name(read):
    spaces = "schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"
    with pytest.raises(FileError, match="this is Strict Open XML; save it as"):
        read(edited(workbook("a.xlsx", Data=TABLE), spaces))


def test_text_in_several_fonts_is_read_whole(read):
    with xlsxwriter.Workbook("a.xlsx") as book:
        bold = book.add_format({"bold": True})
        book.add_worksheet().write_rich_string(0, 0, "It is ", bold, "not", " late.")
    assert read("a.xlsx", text_count=1).texts == [("It is not late.",)]


def test_escapes_are_read_as_a_spreadsheet_reads_them(read):
    with xlsxwriter.Workbook("a.xlsx") as book:
        book.add_worksheet().write_row(0, 0, ["Order_x0020_Date is.", "A bell\a and a FACE."])
    name = edited("a.xlsx", (" FACE", "_x0020__xD83D__xDE42_"))
    assert read(name).texts == [("Order_x0020_Date is.", "A bell\a and a 🙂.")]


def test_escapes_and_early_dates_are_written_as_a_spreadsheet_reads_them(read):
    texts = ["Order_x0020_Date", "_x005F_x0041_", "_x0041\x01"]
    days = [datetime.date(1815, 6, 18), datetime.date(1899, 12, 31), datetime.date(1900, 1, 1)]
    with open_writer("o.xlsx", WriteOptions()) as writer:
        writer.write(None, {"text1": texts, "text2": pa.array(days)})
    assert read("o.xlsx").texts == list(zip(texts, map(str, days), strict=True))
    rows = list(openpyxl.load_workbook("o.xlsx").active.values)
    assert rows[1] == ("Order_x005F_x0020_Date", "1815-06-18")


def test_an_early_date_from_libreoffice_is_read(read):
    name = workbook("a.xlsx", Data=[TABLE[0], ["a", datetime.date(1815, 6, 18)]])
    assert read(name).texts == [("a", "1815-06-18")]
