"""The rows of a table that a person has edited, as text or as a workbook."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

import python_calamine as calamine

from mwtsyn_spark.errors import InputError
from mwtsyn_spark.text.decoding import decode

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods, xls
# After a semicolon too: where that is the separator, a spreadsheet starts a cell there.
_FORMULA = r'(?="*[=+\-@])'
_UNGUARDED, _GUARDED = re.compile(f"(^|;){_FORMULA}"), re.compile(f"(^|;)'{_FORMULA}")
TITLE_ROWS = 30

Cells = list[str]
Row = tuple[str, Cells]
"""Where the row is, as its reader would look for it, and its cells."""


def as_text(cell: str) -> str:
    """A CSV cell that no spreadsheet will take for a formula. `sheets` undoes it."""
    return _UNGUARDED.sub(r"\1'", cell)


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOKS)


def sheets(data: bytes, name: str, wanted: Callable[[Cells], bool]) -> list[Iterator[Row]]:
    """The sheets that have a wanted row near their top. Text has one at most."""
    found = []
    for rows in (
        _workbook(data, name) if is_workbook(data) else _delimited(decode(data, name), name)
    ):
        top, rows = itertools.tee(rows)
        with suppress(InputError):  # with the wrong separator, quotes do not pair up
            if any(wanted(cells) for _, cells in itertools.islice(top, TITLE_ROWS)):
                found.append(rows)
    return found if is_workbook(data) else found[:1]


def _workbook(data: bytes, name: str) -> list[Iterator[Row]]:
    def rows(title: str, values: list[list[Any]]) -> Iterator[Row]:
        sheet = f" of {title}" if len(book.sheet_names) > 1 else ""
        return ((f"row {at}{sheet}", _cells(row)) for at, row in enumerate(values, 1))

    try:
        book = calamine.load_workbook(io.BytesIO(data))
        return [
            rows(
                title,
                book.get_sheet_by_name(title, load_merged_cells=False).to_python(
                    skip_empty_area=False
                ),
            )
            for title in book.sheet_names
        ]
    except calamine.CalamineError as error:
        raise InputError(f"Cannot read {name} as a workbook: {error}") from None


def _delimited(text: str, name: str) -> Iterator[Iterator[Row]]:
    """The text as each separator would have it."""

    def rows(delimiter: str) -> Iterator[Row]:
        lines, at = (line.strip(" \n") + "\n" for line in io.StringIO(text, newline=None)), 0
        # Strict, or one stray quote would swallow the decisions below it.
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for at, row in enumerate(reader, 1):
                yield f"row {at}", _cells(row)
        except csv.Error as error:
            raise InputError(f"{name}, row {at + 1}: check its quotes ({error}).") from None

    return map(rows, ",;\t|")


def _cells(row: Iterable[object]) -> Cells:
    texts = (f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip() for cell in row)
    return [_GUARDED.sub(r"\1", text) if "'" in text else text for text in texts]
