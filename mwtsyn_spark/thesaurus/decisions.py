"""What people said of pairs of terms, and where an output folder keeps it.

Each file that a run is given adds one immutable file to OUT/decisions/. Nothing there is ever
rewritten, so runs that overlap cannot lose each other's decisions.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import pyarrow as pa

from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.store import schemas
from mwtsyn_spark.store.runs import DamagedTable, Run
from mwtsyn_spark.text.normaliser import normalise
from mwtsyn_spark.thesaurus import journal

FORMAT_VERSION = 1
ACCEPTED, REJECTED, UNDECIDED = "accepted", "rejected", "undecided"

Pair = tuple[int, int]


def pair(one: int, other: int) -> Pair:
    """Synonymy has no direction."""
    return (one, other) if one < other else (other, one)


@dataclass(frozen=True)
class Decision:
    term: str
    candidate: str
    decision: str
    """UNDECIDED withdraws an earlier decision."""
    decided: datetime
    written: datetime | None = field(default=None, compare=False)
    """The time in its row, which tells that row when it is given again."""
    status_since: datetime | None = field(default=None, compare=False)
    """In an exported sheet: the time of the decision that its reviewer was shown."""

    def key(self, lang: str) -> Pair:
        return pair(normalise(self.term, lang).id, normalise(self.candidate, lang).id)


def spellings(decisions: Iterable[Decision]) -> set[str]:
    return {text for decision in decisions for text in (decision.term, decision.candidate)}


def standing(decisions: Iterable[Decision], lang: str) -> dict[Pair, Decision]:
    """The newest on each pair, oldest first."""
    newest: dict[Pair, Decision] = {}
    for decision in sorted(dict.fromkeys(decisions), key=lambda decision: decision.decided):
        key = decision.key(lang)
        newest.pop(key, None)
        newest[key] = decision
    return newest


def stored(output: str, run: Run | None) -> list[Decision]:
    """Those of the folder, and of the run's table in case the folder has lost some."""
    folder = f"{output}/decisions"
    filed = _from_rows(journal.read(folder, schemas.DECISIONS.names[:5]), folder)
    with suppress(DamagedTable):
        return filed + (of_run(run) if run else [])
    return filed


def of_run(run: Run) -> list[Decision]:
    return _from_rows(run.read("decisions").to_pylist(), run.output)


def _from_rows(rows: list[dict[str, Any]], where: str) -> list[Decision]:
    for row in rows:
        check_version(row["format_version"], where)
    return [
        Decision(row["term"], row["candidate"], row["decision"], row["decided"], row.get("written"))
        for row in rows
    ]


def store(output: str, decisions: list[Decision]) -> None:
    written = pa.array([d.written for d in decisions], schemas.DECISIONS.field("decided").type)
    journal.append(f"{output}/decisions", to_table(decisions, {}).append_column("written", written))


def to_table(decisions: Iterable[Decision], ids: Mapping[str, int]) -> pa.Table:
    rows = [
        {
            **vars(decision),
            "format_version": FORMAT_VERSION,
            "term_id": ids.get(decision.term),
            "candidate_id": ids.get(decision.candidate),
        }
        for decision in decisions
    ]
    return pa.Table.from_pylist(rows, schemas.DECISIONS)


def check_version(version: float, where: str) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"{where} holds decisions in format {version:g}, and this release "
            f"reads up to {FORMAT_VERSION}. Upgrade mwtsyn."
        )
