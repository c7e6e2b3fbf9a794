"""The rows of a list or a table that a person has made, as text or as a workbook."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import python_calamine as calamine

from mwtsyn_spark.io.decoding import decode
from mwtsyn_spark.io.errors import InputError

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods, xls
# After a semicolon too: where that is the separator, a spreadsheet starts a cell there.
_FORMULA = r'(?="*[=+\-@])'
_UNGUARDED, _GUARDED = re.compile(f"(^|;){_FORMULA}"), re.compile(f"(^|;)'{_FORMULA}")
# The comma of "1,25-dihydroxyvitamin D" parts no cells.
_SEPARATORS = {"\t": "\t", ";": ";", "|": r"\|", ",": r"(?<!\d),|,(?!\d)"}
_REMARK = re.compile(r"#|sep=|\s*(#\s|```)", re.IGNORECASE)  # " #1 diabetes" is a term
_LONGEST_LINE = 20_000
TITLE_ROWS = 30

Cells = list[str]
Row = tuple[str, Cells]
"""Where the row is, as its reader would look for it, and its cells."""


def number(row: Row) -> int:
    return int(row[0].split()[1])


def as_text(cell: str) -> str:
    """A CSV cell that no spreadsheet will take for a formula. `sheets` undoes it."""
    return _UNGUARDED.sub(r"\1'", cell)


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOKS)


def typed_rows(data: bytes, name: str) -> list[Row]:
    """A list that may be typed by hand, with no header to go by. Of a workbook, the first sheet."""
    if is_workbook(data):
        return list(_workbook(data, name)[0])
    text = io.StringIO(decode(data, name), newline=None)
    lines = ["" if _REMARK.match(line) else line for line in text]
    for number, line in enumerate(lines, 1):
        if len(line) > _LONGEST_LINE:
            raise InputError(f"{name}, line {number} is far too long: is this a list of terms?")
    separator = _commonest_separator([line for line in lines if line.strip()])
    try:
        return list(_delimited(lines, name, separator, "line"))
    except InputError:  # a stray quote. Line by line, it cannot swallow the rest
        rows = (csv.reader([line], delimiter=separator, skipinitialspace=True) for line in lines)
        return [(f"line {at}", _cells(next(row, []))) for at, row in enumerate(rows, 1)]


def _commonest_separator(lines: list[str]) -> str:
    # Terms hold commas too, so a separator must be on most lines.
    for separator, pattern in _SEPARATORS.items():
        if 2 * sum(bool(re.search(pattern, line)) for line in lines) > len(lines):
            return separator
    return next((s for s in "\t;" if any(s in line for line in lines)), "\t")


def sheets(data: bytes, name: str, wanted: Callable[[Cells], bool]) -> list[Iterator[Row]]:
    """The sheets that have a wanted row near their top. Text has one at most."""
    found = []
    lines = [] if is_workbook(data) else list(io.StringIO(decode(data, name), newline=None))
    by_separator = [_delimited(lines, name, separator) for separator in ",;\t|"]
    for rows in _workbook(data, name) if is_workbook(data) else by_separator:
        top, rows = itertools.tee(rows)
        with suppress(InputError):  # with the wrong separator, quotes do not pair up
            if any(wanted(cells) for _, cells in itertools.islice(top, TITLE_ROWS)):
                found.append(rows)
    return found if is_workbook(data) else found[:1]


def _workbook(data: bytes, name: str) -> list[Iterator[Row]]:
    def rows(title: str) -> Iterator[Row]:
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        values = sheet.to_python(skip_empty_area=False)
        of = f" of {title}" if len(book.sheet_names) > 1 else ""
        return ((f"row {at}{of}", _cells(row)) for at, row in enumerate(values, 1))

    try:
        book = calamine.load_workbook(io.BytesIO(data))
        return list(map(rows, book.sheet_names))
    except calamine.CalamineError as error:
        raise InputError(f"Cannot read {name} as a workbook: {error}") from None


def _delimited(lines: list[str], name: str, separator: str, unit: str = "row") -> Iterator[Row]:
    # Strict, or one stray quote would swallow the rows below it.
    bare = (line.strip(" \n") + "\n" for line in lines)
    reader, at = csv.reader(bare, delimiter=separator, skipinitialspace=True, strict=True), 0
    try:
        for at, row in enumerate(reader, 1):
            yield f"{unit} {reader.line_num if unit == 'line' else at}", _cells(row)
    except csv.Error as error:
        raise InputError(f"{name}, {unit} {at + 1}: check its quotes ({error}).") from None


def _cells(row: Iterable[object]) -> Cells:
    texts = (f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip() for cell in row)
    return [_GUARDED.sub(r"\1", text) if "'" in text else text for text in texts]
