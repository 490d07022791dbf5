"""A workbook that is written to a workbook is the same one, less the dropped rows."""

import datetime
import zipfile

import openpyxl
import pytest
import xlsxwriter

from fastsim.cli.tables import _workbook
from fastsim.cli.tables._options import FileError
from fastsim.cli.tables._xlsx_references import RowShift
from tests.cli.tables.test_xlsx import TABLE, edited, with_rows, workbook

TEXTS = ["My order is late.", "My order is late!", "Close my account.", "The app froze."]


def deduped(run, name, *flags):
    outcome = run("dedupe", name, "--column", "text", "-o", "o.xlsx", *flags)
    assert outcome.status == 0, outcome
    return openpyxl.load_workbook("o.xlsx")


def part(name):
    with zipfile.ZipFile("o.xlsx") as archive:
        return archive.read(name).decode()


@pytest.fixture
def tickets(run):
    """Row 4 is a duplicate of row 3."""
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet, totals = book.add_worksheet("My tickets"), book.add_worksheet("Totals")
        postcode, day = (book.add_format({"num_format": f}) for f in ("00000", "dd/mm/yyyy"))
        sheet.write("A1", "Spring")
        headers = [{"header": name} for name in ("zip", "text", "day", "link", "twice")]
        sheet.add_table("A2:E6", {"columns": headers})
        for row, text in enumerate(TEXTS, 3):
            sheet.write(f"A{row}", 500 + row, postcode)
            sheet.write(f"B{row}", text)
            sheet.write(f"C{row}", datetime.date(2024, 3, row), day)
            sheet.write_url(f"D{row}", f"https://example.com/{row}", string="open")
            sheet.write_formula(f"E{row}", f"=A{row}*2", value=2 * (500 + row))
            sheet.write_comment(f"B{row}", f"note {row}")
        sheet.set_column("E:E", options={"hidden": True})
        sheet.set_row(5, options={"hidden": True})
        sheet.conditional_format("A4:A6", {"type": "formula", "criteria": "=$A4>1", "format": day})
        sheet.data_validation("C4", {"validate": "list", "source": ["a"]})
        book.define_name("zips", "='My tickets'!$A$3:$A$6")
        for at, area in enumerate(["A3:A6", "A6", "A4"]):
            totals.write_formula(at, 0, f"=SUM('My tickets'!{area})+B6", value=7 + at)
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "='My tickets'!$A$3:$A$6"})
        totals.insert_chart("C1", chart)
    return "a.xlsx"


def test_the_kept_rows_look_as_they_did(run, tickets):
    sheet = deduped(run, tickets)["My tickets"]
    assert [cell.value for cell in sheet["A"]] == ["Spring", "zip", 503, 505, 506]
    assert (sheet["A4"].number_format, sheet["C4"].number_format) == ("00000", "dd/mm/yyyy")
    assert [c.hyperlink.target[-1] for c in sheet["D"] if c.hyperlink] == ["3", "5", "6"]
    assert [c.comment.text[-1] for c in sheet["B"] if c.comment] == ["3", "5", "6"]
    assert sheet.column_dimensions["E"].hidden
    assert [number for number, row in sheet.row_dimensions.items() if row.hidden] == [5]
    assert sheet.tables["Table1"].ref == "A2:E5"
    (rule,) = sheet.conditional_formatting
    assert (rule.sqref, rule.rules[0].formula) == ("A4:A5", ["$A4>1"])
    assert "dataValidation" not in part("xl/worksheets/sheet1.xml")


def test_formulas_names_and_charts_follow_their_rows(run, tickets):
    book = deduped(run, tickets)
    assert book["My tickets"]["E5"].value == "=A5*2"
    sums = ["=SUM('My tickets'!A3:A5)+B6", "=SUM('My tickets'!A5)+B6", 9]
    assert [cell.value for cell in book["Totals"]["A"]] == sums
    assert book.defined_names["zips"].value in part("xl/charts/chart1.xml")
    assert book.defined_names["zips"].value == "'My tickets'!$A$3:$A$5"
    results = openpyxl.load_workbook("o.xlsx", data_only=True)
    assert results["My tickets"]["E5"].value == 1012
    assert [cell.value for cell in results["Totals"]["A"]] == [None, 8, 9]


def test_nothing_of_a_dropped_row_stays_in_the_file(run, tickets):
    deduped(run, tickets)
    everything = "".join(map(part, zipfile.ZipFile("o.xlsx").namelist()))
    assert [word for word in (TEXTS[1], "note 4", "example.com/4") if word in everything] == []


def test_a_chart_forgets_the_dropped_rows_and_a_page_break_moves_up(run):
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet, chart = book.add_worksheet("S"), book.add_chart({"type": "bar"})
        sheet.write_column("A1", ["text", *TEXTS])
        sheet.write_column("B1", ["n", 1, 2, 3, 4])
        chart.add_series({"name": "=S!$B$1", "categories": "=S!$A$2:$A$5", "values": "=S!B2:B5"})
        sheet.insert_chart("D1", chart)
        sheet.set_h_pagebreaks([2, 4])
    assert [page.id for page in deduped(run, "a.xlsx").active.row_breaks.brk] == [2, 3]
    assert TEXTS[1] not in part("xl/charts/chart1.xml")
    assert "<c:v>n</c:v>" in part("xl/charts/chart1.xml")


def test_a_pivot_table_is_counted_again(run, tickets):
    name = "xl/pivotCache/pivotCacheDefinition1.xml"
    source = '<cacheSource><worksheetSource ref="A2:E6" sheet="My tickets"/></cacheSource>'
    with zipfile.ZipFile(tickets, "a") as archive:
        archive.writestr(name, f"<pivotCacheDefinition>{source}</pivotCacheDefinition>")
    deduped(run, tickets)
    assert 'refreshOnLoad="1"' in part(name) and 'ref="A2:E5"' in part(name)


def test_an_added_column_joins_the_table(run, tickets):
    sheet = deduped(run, tickets, "--groups")["My tickets"]
    assert [cell.value for cell in sheet["F"]] == [None, "group", 1, 1, 3, 4]
    table = sheet.tables["Table1"]
    assert (table.ref, table.autoFilter.ref, table.column_names[-1]) == ("A2:F6", "A2:F6", "group")


def test_a_list_of_pairs_is_a_new_workbook(run, tickets):
    assert next(deduped(run, tickets, "--pairs").active.values)[:2] == ("row_a", "row_b")


@pytest.mark.parametrize(
    "command", ["search a.xlsx --column text --query order --keep-columns", "link a.xlsx"]
)
def test_numbers_stay_numbers_in_a_new_workbook(run, command):
    book, amounts = openpyxl.Workbook(), [12.34567, "007", 5, None]
    for row in [("text", "amount"), *zip(TEXTS, amounts, strict=True)]:
        book.active.append(row)
    book.save("a.xlsx")
    assert run(*command.split(), "-o", "o.xlsx").status == 0
    names, *rows = openpyxl.load_workbook("o.xlsx").active.values
    assert {row[names.index("amount")] for row in rows} == set(amounts)


def test_a_code_keeps_its_zeros_in_csv(run, tickets):
    assert "\n00503,My order is late.,2024-03-03," in run("dedupe", tickets, "--column", "text").out


def test_a_merged_cell_belongs_to_each_of_its_rows(run):
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["team", "Sales"])
        sheet.write_column("B1", ["text", *TEXTS])
        sheet.merge_range("A3:A5", "Support")
    lines = run("dedupe", "a.xlsx", "--column", "text").out.splitlines()
    assert [line.split(",")[0] for line in lines] == ["team", "Sales", "Support", "Support"]
    sheet = deduped(run, "a.xlsx").active
    assert (sheet["A3"].value, str(sheet.merged_cells)) == ("Support", "A3:A4")


def test_a_shared_formula_outlives_the_row_that_holds_it(run):
    name = workbook("a.xlsx", Data=[["text", "n"], [TEXTS[0], 1], [TEXTS[1], 2], [TEXTS[2], 3]])
    first, later = '<f t="shared" ref="B3:B4" si="0">LEN(A3)</f>', '<f t="shared" si="0"/>'
    name = edited(name, ("<v>2", f"{first}<v>2"), ("<v>3", f"{later}<v>3"))
    assert deduped(run, name).active["B3"].value == "=LEN(A3)"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('A9&"A9"&LOG10(A$9)', 'A8&"A9"&LOG10(A$8)'),
        ("SUM(A:A,2:9,A3:B1048576)", "SUM(A:A,2:8,A3:B1048576)"),
        ("Other!A9+data!A9+'Q9 x'!A9:B9+[1]Data!A9", "Other!A9+data!A8+'Q9 x'!A9:B9+[1]Data!A9"),
        ("Sales[Q9]+rate_A9+1E9+A3", "Sales[Q9]+rate_A9+1E9+#REF!"),
    ],
)
def test_only_references_to_the_sheet_move(formula, expected):
    assert RowShift("Data", [3]).formula(formula, in_sheet=True).text == expected


def test_the_sheet_that_has_the_column_is_read(run):
    workbook("a.xlsx", Notes=[["Exported on Monday"]], Data=[["id", "text"], [1, TEXTS[0]]])
    assert run("dedupe", "a.xlsx", "--column", "text").out == f"id,text\n1,{TEXTS[0]}\n"


@pytest.mark.filterwarnings("ignore:Cell B2")
def test_a_number_that_is_formatted_as_a_date_but_is_none(read):
    name = workbook("a.xlsx", Data=[TABLE[0], ["a", datetime.date(2024, 1, 31)]])
    assert read(edited(name, (">45322<", ">20240131<"))).texts == [("a", "20240131")]


def test_a_text_formula_with_no_result_is_a_bad_row(read):
    with pytest.raises(FileError, match="row 3: 'text1' holds a formula that has no saved result"):
        read(with_rows('<row r="3"><c r="A3" t="str"><f>A2</f></c></row>'))


def test_a_part_that_unpacks_too_far_is_refused(read, monkeypatch):
    monkeypatch.setattr(_workbook, "_UNPACKED_FREELY", 1 << 16)
    with zipfile.ZipFile(workbook("a.xlsx", Data=TABLE), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/more.xml", " " * (1 << 20))
    with pytest.raises(FileError, match="xl/more.xml unpacks to over 200 times"):
        read("a.xlsx")
