from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest
import xlwt

from tools.errors import CitecrewError
from tools.tables.options import ReadOptions


@pytest.fixture
def workbook(tmp_path):
    def save(edit=lambda sheet: None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        edit(sheet)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_every_sheet_is_a_table_and_cells_keep_their_types(read_all, workbook):
    orders = [
        ["day", "size", "paid"],
        [date(2024, 1, 2), 1.234, True],
        [datetime.fromisoformat("2024-01-03T09"), 2, False],
    ]
    path = workbook(About=[["Read me"], ["Some words"]], Empty=[], Orders=orders)
    first, last = read_all(path)
    assert first.table.head == [["2024-01-02", 1.234, True], ["2024-01-03T09:00:00", 2, False]]
    assert (first.table.variable, first.notes, last.table.name) == ("orders", "", "About")


def test_older_and_open_formats_are_read(read, tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for place, value in enumerate(["city", "n", "Hull", 3]):
        sheet.write(*divmod(place, 2), value)
    book.save(tmp_path / "old.xls")
    pd.DataFrame({"city": ["Hull"], "n": [3]}).to_excel(tmp_path / "open.ods", index=False)
    for name in ("old.xls", "open.ods"):
        table = read(tmp_path / name).table
        assert (table.name, table.head) == (name[:-4], [["Hull", 3]])


def test_merged_labels_repeat_and_merged_amounts_do_not(read, workbook):
    rows = [
        ["Sales report"],
        ["Region", "City", "Sales", None, "Rent"],
        [None, None, "Q1", "Q2"],
        ["North", "Leeds", 1, 2, 500],
        [None, "York", 3, 4],
    ]

    def merge(sheet):
        for span in ("A1:E1", "A2:A3", "B2:B3", "C2:D2", "E2:E3", "A4:A5", "E4:E5"):
            sheet.merge_cells(span)

    seen = read(workbook(merge, Sales=rows))
    assert seen.names == ["Region", "City", "Sales Q1", "Sales Q2", "Rent"]
    assert (seen["Region"], seen["Rent"]) == (["North", "North"], [500, None])


def test_hidden_rows_errors_and_unsaved_formulas_are_noted(read, workbook):
    rows = [
        ["item", "n"],
        ["a", 1],
        ["b", 2],
        ["c", "#N/A"],
        ["d", "=B2*2"],
        ["Total", "=SUM(B2:B5)"],
    ]
    seen = read(workbook(lambda sheet: setattr(sheet.row_dimensions[3], "hidden", True), S=rows))
    assert seen["n"] == [1, 2, None, None]
    for note in ("hidden in the sheet are included: 3", "“#N/A”", "no saved value", "B5"):
        assert note in seen.notes


def test_cell_formats_carry_percent_currency_and_leading_zeros(read, workbook):
    def style(sheet):
        formats = {"A": "00000", "B": "0.0%", "C": '"$"#,##0.00'}
        for row in (2, 3):
            for letter, pattern in formats.items():
                sheet[f"{letter}{row}"].number_format = pattern
        sheet["D2"].number_format, sheet["D3"].number_format = "[$€-407] 0", "[$£-809]0"

    rows = [["zip", "margin", "cost", "fee"], [810, 0.123, -1.234, 1], [20000, 1, 5, 2]]
    seen = read(workbook(style, S=rows))
    assert seen.table.head == [["00810", 0.123, -1.234, 1, "€"], ["20000", 1, 5, 2, "£"]]
    assert (seen.column("margin").format.percent, seen.column("cost").format.prefix) == (True, "$")


def test_a_unit_line_changes_how_amounts_are_shown_but_not_the_cells(read, workbook):
    rows = [
        ["Results (in $000s)"],
        [],
        ["Unit", "Revenue", "Employees"],
        ["A", 120, 4],
        ["B", 80, 9],
    ]
    seen = read(workbook(S=rows))
    revenue = seen.column("Revenue")
    assert (revenue.sum, revenue.format.prefix, revenue.format.suffix) == (200, "$", " thousand")
    assert seen.column("Employees").format.suffix == ""


def test_tables_side_by_side_are_read_apart_but_a_spacer_divides_nothing(read_all, workbook):
    pair = [["city", "n", None, "item", "cost"], ["Hull", 1, None, "pen", 5], ["York", 2]]
    spaced = [["city", "plan", None, "actual", "gap"], ["Hull", 1, None, 4, 3]]
    tables = read_all(workbook(Pair=pair, Spaced=spaced))
    assert [seen.names for seen in tables] == [
        ["city", "n"],
        ["item", "cost"],
        ["city", "plan", "actual", "gap"],
    ]


def test_monthly_sheets_are_stacked_without_their_totals(read_all, workbook):
    def month(n):
        return [["item", "sales"], ["pen", n], ["ink", 2 * n], ["Total", 3 * n]]

    path = workbook(Jan=month(1), Feb=month(10), Budget=month(100))
    stack, budget = read_all(path)
    assert (stack["sheet"], stack["sales"]) == (["Jan", "Jan", "Feb", "Feb"], [1, 2, 10, 20])
    assert budget.table.name == "Budget"
    assert len(read_all(path, options={"book": ReadOptions(reshape=False)})) == 3


@pytest.mark.parametrize(
    ("header", "first"),
    [(["Jan", "Feb", "Mar"], "Jan"), ([date(2024, month, 1) for month in (1, 2, 3)], "2024-01-01")],
)
def test_months_across_the_columns_also_come_as_rows(read_all, workbook, header, first):
    rows = [["item", *header, "Total"], ["pen", 1, 2, 3, 6], ["ink", 4, 5, 6.5, 15.5]]
    wide, long = read_all(workbook(Sales=rows))
    assert (wide.table.rows, long.table.derived_from) == (2, "sales")
    assert (long.table.head[0], long.column("value").sum) == (["pen", first, 1], 21.5)


def test_a_stray_cell_in_the_far_corner_is_refused_before_it_fills_memory(read, workbook):
    with pytest.raises(CitecrewError, match="stray cells"):
        read(workbook(lambda sheet: sheet.cell(1_000_000, 4000, "x"), S=[["a"], [1]]))


@pytest.mark.parametrize("total", [8273344.21000001, 8273344.20999999])
def test_a_note_quotes_a_total_without_its_rounding_drift(read, workbook, total):
    rows = [["item", "amount"], ["Rent", 8000000], ["Fuel", 273344.21], ["Total", total]]
    assert "“Total | 8273344.21”" in read(workbook(Sales=rows)).notes
