"""A decisions file: the report's download, an edited export, or a list typed by hand."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from mwtsyn_spark.io import locations
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.io.sheets import TITLE_ROWS, Cells, Row, is_workbook, sheets
from mwtsyn_spark.languages.language import typed
from mwtsyn_spark.text.characters import folded, tidy
from mwtsyn_spark.text.normaliser import normalise
from mwtsyn_spark.thesaurus.decisions import (
    ACCEPTED,
    REJECTED,
    UNDECIDED,
    Decision,
    Pair,
    check_version,
)

MAX_BYTES = 512 << 20
_SHOWN_FAULTS = 10
_COPIED_TOGETHER = timedelta(minutes=1)

_REQUIRED = ["term", "candidate", "decision"]
_ALIASES = {
    "term": typed("term_column"),
    "candidate": typed("candidate_column"),
    "decision": r"decisions?([\W_].*)?",  # "decision (Anna)"
}
_VERDICTS = {verdict: re.compile(typed(verdict)) for verdict in (ACCEPTED, REJECTED, UNDECIDED)}

Table = Iterator[Row]
Record = dict[str, str]


@dataclass(frozen=True)
class DecisionFile:
    name: str
    decisions: list[Decision]
    statuses: dict[str, Decision]
    """By place, the undecided rows that say `accepted` or `rejected` under `status`."""


def read_decision_files(files: Sequence[locations.Location], lang: str) -> list[DecisionFile]:
    """Each whole, or an InputError that names each row at fault."""
    read, last = [], None
    for file in files:
        data, saved = locations.read_input(file), _saved(file)
        # Files that were copied together have times in any order, so the order given decides.
        if last and timedelta(0) <= last - saved < _COPIED_TOGETHER:
            saved = last + timedelta(microseconds=1)
        read.append(_read(data, str(file), lang, last := saved))
    return read


def _read(data: bytes, name: str, lang: str, saved: datetime) -> DecisionFile:
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is over {MAX_BYTES >> 20} MB. Keep only the decided rows.")
    if not (tables := _tables(data, name)):
        raise InputError(f"{name} has no header with the columns term, candidate and decision.")
    faults, statuses = [], {}
    said: dict[Pair, list[tuple[str, Decision]]] = defaultdict(list)
    for place, record in _records(tables, name):
        try:
            if _is_decided(record):
                decision = _decision(record, lang, saved)
                said[decision.key(lang)].append((place, decision))
            elif record.get("status") in (ACCEPTED, REJECTED):
                statuses[place] = _decision(record | {"decision": record["status"]}, lang, saved)
        except ValueError as error:
            faults.append(f"{place}: {error}")
    for rows in said.values():
        if len({decision.decision for _, decision in rows}) > 1:
            places = ", ".join(f"{decision.decision} in {place}" for place, decision in rows)
            faults.append(f"{rows[0][1].term!r} and {rows[0][1].candidate!r} are {places}.")
    if faults:
        raise refusal(name, faults)
    decisions = [decision for rows in said.values() for _, decision in rows]
    return DecisionFile(name, decisions, statuses)


def refusal(name: str, faults: list[str]) -> InputError:
    lines = [f"Cannot use {name}:", *faults[:_SHOWN_FAULTS]]
    if len(faults) > _SHOWN_FAULTS:
        lines.append(f"and {len(faults) - _SHOWN_FAULTS:,} more.")
    return InputError("\n  ".join(lines))


def holds_decisions(data: bytes) -> bool:
    """Even ones that a run would refuse: they are someone's work too."""
    try:
        tables = _tables(data, "")
    except InputError:
        return is_workbook(data)  # one with a password, say
    try:
        return any(_is_decided(record) for _, record in _records(tables, ""))
    except InputError:
        return True


def _saved(file: locations.Location) -> datetime:
    """Now, where nothing says when (on the web, or for a pipe) or a clock runs fast."""
    now = datetime.now(UTC)
    if locations.is_web(str(file)):
        return now
    info = locations.info(file)
    has_time = info.is_file and info.mtime_ns
    return min(now, datetime.fromtimestamp(info.mtime_ns / 1e9, UTC)) if has_time else now


def _tables(data: bytes, name: str) -> list[Table]:
    """Without a header, a table's columns are term, candidate and decision."""
    return sheets(data, name, lambda cells: bool(_header(cells)) or _is_bare_row(cells))


def _header(cells: Cells) -> list[str] | None:
    joined = "".join(cells).lower()
    if "cision" not in joined and "status" not in joined:  # spares most rows the rest
        return None
    names = [folded(cell).replace(" ", "_") for cell in cells]
    for column, aliases in _ALIASES.items():
        if column not in names:
            names = [column if re.fullmatch(aliases, name) else name for name in names]
    is_header = {"term", "candidate"} <= set(names) and {"decision", "status"} & set(names)
    return names if is_header else None


def _is_bare_row(cells: Cells) -> bool:
    # Not by "no" and the like: "nitric oxide, nitrogen monoxide, NO" is a Solr rule.
    return len(cells) >= 3 and bool(re.fullmatch("(accept|reject)(ed)?", cells[2].lower()))


def _records(tables: list[Table], name: str) -> Iterator[tuple[str, Record]]:
    for rows in tables:
        top, rows = itertools.tee(rows)
        has_header = any(_header(cells) for _, cells in itertools.islice(top, TITLE_ROWS))
        del top  # or it would keep every row
        names = [] if has_header else _REQUIRED
        for place, cells in rows:
            header = _header(cells)
            # Files pasted end to end have several. A pair can look like a loosely named one.
            if header and (not names or "decision" in map(folded, cells)):
                names = header
                if repeated := [c for c in (*_REQUIRED, "decided") if names.count(c) > 1]:
                    raise InputError(
                        f"{name}, {place}: more than one column is `{repeated[0]}`. Keep one."
                    )
                continue
            yield place, dict(itertools.zip_longest(names, cells[: len(names)], fillvalue=""))


def _is_decided(record: Record) -> bool:
    return bool(record.get("decision") or _misplaced(record, "decision" in record))


def _misplaced(record: Record, has_decision: bool) -> list[str]:
    """The columns beside `decision` in which someone typed a verdict."""
    # An export writes these two itself.
    exported = {("status", ACCEPTED), ("status", REJECTED)} if has_decision else set()
    return [
        column
        for column, cell in record.items()
        if column.startswith(("status", "decision"))
        and (column, cell) not in exported
        and _verdict(cell)
    ]


def _decision(record: Record, lang: str, saved: datetime) -> Decision:
    if (version := record.get("format_version", "")).isdecimal():
        check_version(int(version), "The file")
    if not record.get("decision"):
        columns = " or ".join(f"`{column}`" for column in _misplaced(record, False))
        raise ValueError(f"a verdict in {columns} is not read. Move it to a `decision` column.")
    verdict = _verdict(record["decision"])
    if not verdict:
        raise ValueError(
            f"{record['decision']!r} is no decision. Write accept, reject or undecided, "
            "or leave the cell empty."
        )
    term, candidate = (tidy(record.get(column, "")) for column in ("term", "candidate"))
    if not normalise(term, lang).keys or not normalise(candidate, lang).keys:
        raise ValueError(f"a decision needs two terms, not {term!r} and {candidate!r}.")
    written = _time(record["decided"]) if record.get("decided") else None
    # A clock that runs fast must not make a decision impossible to overturn.
    decided = written if written and written <= datetime.now(UTC) else saved
    since = None
    with suppress(ValueError):  # empty, or rewritten by a spreadsheet
        since = _time(record.get("status_since", ""))
    return Decision(term, candidate, verdict, decided, written, since)


@lru_cache(256)
def _verdict(cell: str) -> str | None:
    return next((name for name, words in _VERDICTS.items() if words.fullmatch(folded(cell))), None)


def _time(cell: str) -> datetime:
    try:
        time = datetime.fromisoformat(cell.upper())
    except ValueError:
        raise ValueError(
            f"{cell!r} is not a time like 2030-01-31T09:00:00Z. Empty the `decided` cell."
        ) from None
    return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
