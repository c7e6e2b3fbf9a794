"""Lists of terms and of pairs, as people save them. A term stays as typed, but for its spaces."""

import csv
import io
import re
from collections.abc import Iterator

from mwtsyn_spark import storage
from mwtsyn_spark.errors import InputError
from mwtsyn_spark.text.characters import tidy, unaccent
from mwtsyn_spark.text.decoding import decode

MAX_BYTES = 64 << 20

_LONGEST_LINE = 20_000
_HEADING = re.compile(
    r"((source|target|preferred|main|english|french|list of|liste des?)[ _])?"
    r"((?P<term>termes?|terms?|quer(y|ies)|requetes?|words?|mots?|source|mwts?)"
    r"|synonyme?s?|variante?s?|candidate?s?|references?|acronyme?s?|target)[ _]?[\dab]?( list)?:?"
)
_TITLE = re.compile(r".*(:|\b(terms|termes|queries|requetes))")
# The comma of "1,25-dihydroxyvitamin D" parts no cells.
_SEPARATORS = {"\t": "\t", ";": ";", "|": r"\|", ",": r"(?<!\d),|,(?!\d)"}

Row = tuple[int, list[str]]
"""A line's number and its cells."""


def read_terms(file: storage.Location) -> list[str]:
    """One term a line, the first column of a table, or one line of terms."""
    header, rows = _split_header(read_rows(file), file, columns=1)
    if not header and len(rows) == 1:
        return list(dict.fromkeys(rows[0][1]))
    if not header and _TITLE.fullmatch(_plain(rows[0][1][0])):
        rows = rows[1:]
    return list(dict.fromkeys(cells[0] for _, cells in rows))


def read_pairs(file: storage.Location) -> list[tuple[str, str]]:
    """A term and one or more synonyms a line."""
    header, rows = _split_header(read_rows(file), file, columns=2)
    if not header:  # then lines of one cell above the first pair are a title
        rows = rows[next((at for at, (_, cells) in enumerate(rows) if len(cells) > 1), 0) :]
    for line, cells in rows:
        if len(cells) < 2:
            raise InputError(
                f"{file}, line {line}: {cells[0]!r} has no synonym. "
                "Put a tab, a comma or a semicolon between a term and its synonym."
            )
    return list(dict.fromkeys((cells[0], other) for _, cells in rows for other in cells[1:]))


def read_rows(file: storage.Location) -> list[Row]:
    """Without comments and blank lines."""
    data = storage.read_input(file)
    if len(data) > MAX_BYTES:
        raise InputError(f"{file} is over {MAX_BYTES >> 20} MB: too large for a list of terms.")
    lines = list(io.StringIO(decode(data, str(file)), newline=None))
    lines = ["" if line.lower().startswith(("#", "sep=", "```")) else line for line in lines]
    for number, line in enumerate(lines, 1):
        if len(line) > _LONGEST_LINE:
            raise InputError(f"{file}, line {number} is far too long: is this a list of terms?")
    rows = (
        (number, [" ".join(cell.split()) if tidy(cell) else "" for cell in cells])
        for number, cells in _parse(lines, _separator([line for line in lines if line.strip()]))
    )
    return [(number, cells) for number, cells in rows if any(cells)]


def _parse(lines: list[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return iter([(reader.line_num, cells) for cells in reader])
    except csv.Error:
        # Typed by hand: read line by line, so that a stray quote cannot swallow the rest.
        cells = (csv.reader([line], reader.dialect, strict=False) for line in lines)
        return enumerate((next(row, []) for row in cells), 1)


def _separator(lines: list[str]) -> str:
    # Terms hold commas too, so a separator must be on most lines.
    for separator, pattern in _SEPARATORS.items():
        if 2 * sum(bool(re.search(pattern, line)) for line in lines) > len(lines):
            return separator
    return next((s for s in "\t;" if any(s in line for line in lines)), "\t")


def _split_header(rows: list[Row], file: storage.Location, columns: int) -> tuple[bool, list[Row]]:
    """Whether there is a header, and the rows under it, each with its terms and nothing else."""
    wanted, has_header = None, False
    for at, (_, cells) in enumerate(rows[:5]):
        names = {
            i: name for i, cell in enumerate(cells) if (name := _HEADING.fullmatch(_plain(cell)))
        }
        above = (sum(map(bool, cells)) for _, cells in rows[:at])
        # Only a title may stand above a header. In one column, it must look like one.
        is_titled = all(n == 1 for n in above) and (len(names) > 1 or _ends_title(rows, at))
        if names and (at == 0 or is_titled):
            if len(names) >= columns:
                wanted = sorted(names, key=lambda i: not names[i]["term"])
            rows, has_header = rows[at + 1 :], True
            break
    body = [(line, _terms(cells, wanted)) for line, cells in rows]
    if not (body := [(line, cells) for line, cells in body if cells]):
        raise InputError(f"{file} holds no terms.")
    return has_header, body


def _ends_title(rows: list[Row], at: int) -> bool:
    is_second = at == 1 and _plain(rows[1][1][0]).startswith(("term", "quer", "requete"))
    return is_second or rows[at][0] - rows[at - 1][0] > 1


def _terms(cells: list[str], wanted: list[int] | None) -> list[str]:
    cells = [cells[i] for i in wanted if i < len(cells)] if wanted else cells
    # Beside words, a cell without letters is a row number or a score.
    return [cell for cell in cells if any(map(str.isalpha, cell))] or list(filter(None, cells))


def _plain(cell: str) -> str:
    return unaccent(tidy(cell).lower())
