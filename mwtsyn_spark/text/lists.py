"""Lists of terms and of pairs, as people save them."""

import csv
import io
import re

from mwtsyn_spark import storage
from mwtsyn_spark.errors import InputError
from mwtsyn_spark.text.characters import tidy, unaccent
from mwtsyn_spark.text.decoding import decode

MAX_BYTES = 64 << 20

_HEADING = re.compile(
    r"((source|target|preferred|main|english|french|list of|liste des?) )?"
    r"(termes?|terms?|quer(y|ies)|requetes?|synonyme?s?|variante?s?|candidate?s?|words?|mots?"
    r"|references?|acronyme?s?|source|target|mwts?)[ _]?[\dab]?( list)?:?"
)

Row = tuple[int, list[str]]


def read_terms(file: storage.Location) -> list[str]:
    """One term a line, or the first column of a table."""
    rows = _body(read_rows(file), file)
    return list(dict.fromkeys(cells[0] for _, cells in rows))


def read_pairs(file: storage.Location) -> list[tuple[str, str]]:
    """A term and one or more synonyms a line."""
    rows = _body(read_rows(file), file)
    # Lines of one cell above the first pair are a title.
    rows = rows[next((at for at, (_, cells) in enumerate(rows) if len(cells) > 1), 0) :]
    for line, cells in rows:
        if len(cells) < 2:
            raise InputError(
                f"{file}, line {line}: {cells[0]!r} has no synonym. "
                "Put a tab, a comma or a semicolon between a term and its synonym."
            )
    return list(dict.fromkeys((cells[0], other) for _, cells in rows for other in cells[1:]))


def read_rows(file: storage.Location) -> list[Row]:
    """Each line's number and its cells that are not empty. Comments and blank lines go."""
    data = storage.read_input(file)
    if len(data) > MAX_BYTES:
        raise InputError(f"{file} is over {MAX_BYTES >> 20} MB: too large for a list of terms.")
    lines = list(io.StringIO(decode(data, str(file)), newline=None))
    lines = ["" if line.lower().startswith(("#", "sep=")) else line for line in lines]
    delimiter = _delimiter([line for line in lines if line.strip()])
    rows = []
    for number, line in enumerate(lines, 1):
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        if kept := [cell for cell in map(tidy, cells) if cell]:
            rows.append((number, kept))
    return rows


def _delimiter(lines: list[str]) -> str:
    # Terms hold commas too ("1,25-dihydroxyvitamin D"), so a separator must be on most lines.
    for delimiter in "\t;|,":
        if 2 * sum(delimiter in line for line in lines) > len(lines):
            return delimiter
    return next((d for d in "\t;" if any(d in line for line in lines)), "\t")


def _body(rows: list[Row], file: storage.Location) -> list[Row]:
    """What follows the header, and any title above it."""
    for at, (_, cells) in enumerate(rows[:5]):
        named = [i for i, cell in enumerate(cells) if _HEADING.fullmatch(unaccent(cell.lower()))]
        if named and (at == 0 or len(named) >= min(2, len(cells))):
            rows = [(line, [row[i] for i in named if i < len(row)] or row) for line, row in rows]
            rows = rows[at + 1 :]
            break
    if not rows:
        raise InputError(f"{file} holds no terms.")
    # A list wholly in capitals says nothing about which of its words are acronyms.
    if len(rows) > 1 and "".join("".join(cells) for _, cells in rows).isupper():
        return [(line, [cell.lower() for cell in cells]) for line, cells in rows]
    return rows
