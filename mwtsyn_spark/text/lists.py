"""Lists of terms and of pairs, as people save them. A term stays as typed, but for its spaces."""

import re

from mwtsyn_spark.io import locations
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.io.sheets import Row, number, typed_rows
from mwtsyn_spark.languages.language import typed
from mwtsyn_spark.text.characters import folded, tidy

MAX_BYTES = 64 << 20

_HEADING = re.compile(
    rf"({typed('header_prefix')}[ _])?((?P<term>{typed('term_header')})|{typed('synonym_header')})"
    r"[ _]?[\dab]?( list)?:?"
)
_TITLE = re.compile(rf".*(:|\b{typed('title_ending')})")


def read_terms(file: locations.Location) -> list[str]:
    """One term a line, the first column of a table, or one line of terms."""
    header, rows = _split_header(read_rows(file), file, columns=1)
    if not header and len(rows) == 1:
        return list(dict.fromkeys(rows[0][1]))
    if not header and _TITLE.fullmatch(folded(rows[0][1][0])):
        rows = rows[1:]
    return list(dict.fromkeys(cells[0] for _, cells in rows))


def read_pairs(file: locations.Location) -> list[tuple[str, str]]:
    """A term and one or more synonyms a line."""
    header, rows = _split_header(read_rows(file), file, columns=2)
    if not header:  # then lines of one cell above the first pair are a title
        rows = rows[next((at for at, (_, cells) in enumerate(rows) if len(cells) > 1), 0) :]
    for line, cells in rows:
        if len(cells) < 2:
            raise InputError(
                f"{file}, {line}: {cells[0]!r} has no synonym. "
                "Put a tab, a comma or a semicolon between a term and its synonym."
            )
    return list(dict.fromkeys((cells[0], other) for _, cells in rows for other in cells[1:]))


def read_rows(file: locations.Location) -> list[Row]:
    """Without comments and blank lines."""
    data = locations.read_input(file)
    if len(data) > MAX_BYTES:
        raise InputError(f"{file} is over {MAX_BYTES >> 20} MB: too large for a list of terms.")
    return [
        (place, [" ".join(cell.split()) if tidy(cell) else "" for cell in cells])
        for place, cells in typed_rows(data, str(file))
        if any(map(tidy, cells))
    ]


def _split_header(
    rows: list[Row], file: locations.Location, columns: int
) -> tuple[bool, list[Row]]:
    """Whether there is a header, and the rows under it, each with its terms and nothing else."""
    wanted, has_header = None, False
    for at, (_, cells) in enumerate(rows[:5]):
        names = {
            i: name for i, cell in enumerate(cells) if (name := _HEADING.fullmatch(folded(cell)))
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
    is_second = at == 1 and re.match(typed("lone_header"), folded(rows[1][1][0]))
    return bool(is_second) or number(rows[at]) - number(rows[at - 1]) > 1


def _terms(cells: list[str], wanted: list[int] | None) -> list[str]:
    cells = [cells[i] for i in wanted if i < len(cells)] if wanted else cells
    # Beside words, a cell without letters is a row number or a score.
    return [cell for cell in cells if any(map(str.isalpha, cell))] or list(filter(None, cells))
