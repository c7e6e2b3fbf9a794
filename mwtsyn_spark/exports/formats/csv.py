"""Pairs to review, as CSV."""

import csv
import io

from mwtsyn_spark.exports.exporter import Exported, Request
from mwtsyn_spark.exports.spreadsheets import COLUMNS, Row, export_pairs
from mwtsyn_spark.io import seals
from mwtsyn_spark.io.sheets import as_text

OPTIONS = ("top", "method")


def write(request: Request) -> Exported:
    return export_pairs(request, _encode)


def _encode(rows: list[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    # CSV has no remarks, so the seal takes a cell: the first row's, or else the header's.
    writer.writerow([*COLUMNS, "checksum" if rows else seals.PLACE])
    for at, row in enumerate(rows):
        cells = (as_text(cell) if isinstance(cell, str) else cell for cell in row.values())
        writer.writerow([*cells, "" if at else seals.PLACE])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents
