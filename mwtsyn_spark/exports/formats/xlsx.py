"""Pairs to review, as a workbook."""

import io
import zipfile

import xlsxwriter

from mwtsyn_spark.exports.exporter import Exported, Request
from mwtsyn_spark.exports.spreadsheets import COLUMNS, MAX_ROWS, Row, export_pairs
from mwtsyn_spark.io import seals

OPTIONS = ("top", "method")


def write(request: Request) -> Exported:
    return export_pairs(request, _encode)


def _encode(rows: list[Row]) -> bytes:
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Pairs")
        to_fill, at = book.add_format({"bg_color": "#FFF8DC"}), list(COLUMNS).index("decision")
        for column, width in enumerate(COLUMNS.values()):
            sheet.set_column(column, column, width, to_fill if column == at else None)
        sheet.write_row(0, 0, COLUMNS, book.add_format({"bold": True, "bottom": 1}))
        for line, row in enumerate(rows, 1):
            for column, cell in enumerate(row.values()):
                # Never `write`, which makes formulas and links of some strings. Even
                # `write_string` takes <r>...</r> for its own markup.
                if cell and isinstance(cell, str):
                    sheet.write_string(line, column, f"{cell} " if cell.endswith("</r>") else cell)
                elif isinstance(cell, int | float):
                    sheet.write_number(line, column, cell)
        choices = {"validate": "list", "source": ["accept", "reject", "undecided"]}
        sheet.data_validation(1, at, MAX_ROWS, at, choices | {"show_error": False})
        sheet.autofilter(0, 0, len(rows), len(COLUMNS) - 1)
        sheet.freeze_panes(1, at + 1)
    with zipfile.ZipFile(data, "a") as archive:
        archive.comment = seals.PLACE.encode()
    return data.getvalue()
