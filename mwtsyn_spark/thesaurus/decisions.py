"""What people said of pairs of terms, and where an output folder keeps it.

Each file that a run is given adds one immutable file to OUT/decisions/. Nothing there is ever
rewritten, so runs that overlap cannot lose each other's decisions.
"""

import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

import pyarrow as pa
import pyarrow.parquet as pq

from mwtsyn_spark import storage, tables
from mwtsyn_spark.errors import InputError
from mwtsyn_spark.outputs import Run, dataset
from mwtsyn_spark.text.terms import normalise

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
    dated_by: Literal["row", "file", "command"] = "row"
    """Where a given decision got its time. A stored one has its own."""

    def key(self, lang: str) -> Pair:
        return pair(normalise(self.term, lang).id, normalise(self.candidate, lang).id)


@dataclass(frozen=True)
class Update:
    """What a file changes in the decisions that stand."""

    news: list[Decision]
    reversals: list[Decision]
    """Those of `news` that overturn a decision."""
    outdated: list[Decision]
    """Left out, because a later decision says otherwise."""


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


def update(kept: list[Decision], given: Iterable[Decision], lang: str) -> Update:
    before, result = standing(kept, lang), Update([], [], [])
    seen = {(decision.key(lang), decision.decision) for decision in dict.fromkeys(kept)}
    for key, decision in standing(given, lang).items():
        earlier = before.get(key)
        if earlier and earlier.decision == decision.decision:
            # Said again, it outranks what was said in between. A file's time moves with any copy.
            if decision.dated_by == "row" and decision.decided > earlier.decided:
                result.news.append(decision)
            continue
        is_replayed = decision.dated_by == "command" and (key, decision.decision) in seen
        if earlier and (is_replayed or earlier.decided > decision.decided):
            result.outdated.append(decision)
            continue
        if earlier and earlier.decided == decision.decided:
            # A downloaded row whose verdict was edited afterwards.
            decision = replace(decision, decided=datetime.now(UTC))
        result.news.append(replace(decision, dated_by="row"))
        if earlier and earlier.decision != UNDECIDED:
            result.reversals.append(decision)
    return result


def stored(output: str, run: Run | None) -> list[Decision]:
    """Those of the run's table, and those that other runs have stored since it was made."""
    names = sorted(entry.name for entry in storage.entries(f"{output}/decisions"))
    files = [f"{output}/decisions/{name}" for name in names if name.endswith(".parquet")]
    parts = [run.read("decisions")] if run else []
    parts += [dataset(file).to_table() for file in files]
    rows = [row for part in parts for row in part.to_pylist()]
    for row in rows:
        check_version(row["format_version"], f"{output}/decisions")
    return [
        Decision(row["term"], row["candidate"], row["decision"], row["decided"]) for row in rows
    ]


def store(output: str, decisions: list[Decision]) -> None:
    data = pa.BufferOutputStream()
    pq.write_table(to_table(decisions, {}), data)
    name = f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}-{uuid.uuid4().hex[:6]}.parquet"
    storage.write(f"{output}/decisions/{name}", data.getvalue().to_pybytes())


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
    return pa.Table.from_pylist(rows, tables.DECISIONS)


def check_version(version: float, where: str) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"{storage.public(where)} holds decisions in format {version:g}, and this release "
            f"reads up to {FORMAT_VERSION}. Upgrade mwtsyn."
        )
