"""Writes book.xlsx, which WorkbookTest reads."""
from datetime import date, datetime

from openpyxl import Workbook
from openpyxl.utils.datetime import CALENDAR_MAC_1904

book = Workbook()
book.epoch = CALENDAR_MAC_1904
book.active.title = "Notes"
book.active.append(["Made in", 2024])
days = book.create_sheet("Days")
for row in ([], [None, "when", "a", "b"], [None, date(2024, 2, 1), 3, "4"],
            [None, date(2023, 12, 31), 1234.5678], [None, datetime(2024, 1, 31, 8, 30), 0.125, "#N/A"]):
    days.append(row)
days["B3"].number_format = "mm-dd-yy"
days["C3"].number_format = '0 "days"'
days["C4"].number_format = "#,##0.0;[Red]-#,##0.0"
days["C5"].number_format = "0%"
formulas = book.create_sheet("Formulas")
for row in (["a", "b"], [1, 2], ["=A2+1", 4], [5, 6]):
    formulas.append(row)
book.save("book.xlsx")
