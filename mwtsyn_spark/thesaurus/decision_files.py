"""A decisions file: the report's download, an edited export, or a list typed by hand."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime

from mwtsyn_spark import storage
from mwtsyn_spark.errors import InputError
from mwtsyn_spark.text.characters import tidy, unaccent
from mwtsyn_spark.text.terms import normalise
from mwtsyn_spark.thesaurus.decisions import (
    ACCEPTED,
    REJECTED,
    UNDECIDED,
    Decision,
    Pair,
    check_version,
)
from mwtsyn_spark.thesaurus.sheets import TITLE_ROWS, Cells, Row, is_workbook, sheets

MAX_BYTES = 512 << 20
_SHOWN_FAULTS = 10

_REQUIRED = ["term", "candidate", "decision"]
_ALIASES = {"query": "term", "terme": "term", "synonym": "candidate", "synonyme": "candidate"}
_VERDICTS = {
    word: verdict
    for verdict, words in {
        ACCEPTED: "accept accepted a yes y ok true 1 accepte accepter oui o vrai",
        REJECTED: "reject rejected r no n false 0 rejete rejeter refuse non faux",
        UNDECIDED: "undecided undo u",
    }.items()
    for word in words.split()
}

Table = Iterator[Row]
Record = dict[str, str]


def read_decisions(file: storage.Location, lang: str) -> list[Decision]:
    """All of them, or an InputError that names each row at fault."""
    data, now = storage.read_input(file), datetime.now(UTC)
    if len(data) > MAX_BYTES:
        raise InputError(f"{file} is over {MAX_BYTES >> 20} MB. Keep only the decided rows.")
    if not (tables := _tables(data, str(file))):
        raise InputError(f"{file} has no header with the columns term, candidate and decision.")
    faults = []
    said: dict[Pair, list[tuple[str, Decision]]] = defaultdict(list)
    for place, record in _decided(tables):
        try:
            decision = _decision(record, lang, now)
            said[decision.key(lang)].append((place, decision))
        except ValueError as error:
            faults.append(f"{place}: {error}")
    for rows in said.values():
        if len({decision.decision for _, decision in rows}) > 1:
            places = ", ".join(f"{decision.decision} in {place}" for place, decision in rows)
            faults.append(f"{rows[0][1].term!r} and {rows[0][1].candidate!r} are {places}.")
    if faults:
        more = [f"and {len(faults) - _SHOWN_FAULTS:,} more."] * (len(faults) > _SHOWN_FAULTS)
        raise InputError("\n  ".join([f"Cannot use {file}:", *faults[:_SHOWN_FAULTS], *more]))
    return [decision for rows in said.values() for _, decision in rows]


def holds_decisions(data: bytes) -> bool:
    """Even ones that `read_decisions` would refuse: they are someone's work too."""
    try:
        tables = _tables(data, "")
    except InputError:
        return is_workbook(data)  # one with a password, say
    try:
        return any(_decided(tables))
    except InputError:
        return True


def _tables(data: bytes, name: str) -> list[Table]:
    """Without a header, a table's columns are term, candidate and decision."""
    return sheets(data, name, lambda cells: bool(_header(cells)) or _is_bare_row(cells))


def _plain(cell: str) -> str:
    return unaccent(tidy(cell).lower())


def _header(cells: Cells) -> list[str] | None:
    if "cision" not in "".join(cells).lower():  # spares most rows the rest
        return None
    names = [_ALIASES.get(name, name).replace(" ", "_") for name in map(_plain, cells)]
    return names if set(_REQUIRED) <= set(names) else None


def _is_bare_row(cells: Cells) -> bool:
    # Not by "no" and the like: "nitric oxide, nitrogen monoxide, NO" is a Solr rule.
    return len(cells) >= 3 and bool(re.fullmatch("(accept|reject)(ed)?", cells[2].lower()))


def _decided(tables: list[Table]) -> Iterator[tuple[str, Record]]:
    for rows in tables:
        top, rows = itertools.tee(rows)
        has_header = any(_header(cells) for _, cells in itertools.islice(top, TITLE_ROWS))
        del top  # or it would keep every row
        names = [] if has_header else _REQUIRED
        for place, cells in rows:
            if header := _header(cells):  # files pasted end to end have several
                names = header
            elif (record := dict(zip(names, cells, strict=False))).get("decision"):
                yield place, record


def _decision(record: Record, lang: str, now: datetime) -> Decision:
    if (version := record.get("format_version", "")).isdecimal():
        check_version(int(version), "The file")
    verdict = _VERDICTS.get(_plain(record["decision"]))
    if not verdict:
        raise ValueError(
            f"{record['decision']!r} is no decision. Write accept, reject or undecided, "
            "or leave the cell empty."
        )
    term, candidate = (tidy(record.get(column, "")) for column in ("term", "candidate"))
    if not normalise(term, lang).keys or not normalise(candidate, lang).keys:
        raise ValueError(f"a decision needs two terms, not {term!r} and {candidate!r}.")
    return Decision(term, candidate, verdict, _time(record.get("decided", ""), now))


def _time(cell: str, now: datetime) -> datetime:
    try:
        time = datetime.fromisoformat(cell.upper()) if cell else now
    except ValueError:
        raise ValueError(
            f"{cell!r} is not a time like 2030-01-31T09:00:00Z. Empty the `decided` cell."
        ) from None
    # A clock that runs fast must not make a decision impossible to overturn.
    return min(time.replace(tzinfo=time.tzinfo or UTC), now).astimezone(UTC)
