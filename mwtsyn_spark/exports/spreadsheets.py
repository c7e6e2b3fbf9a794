"""Pairs as the rows of a spreadsheet, with an empty `decision` column to fill in."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import pyarrow as pa

from mwtsyn_spark.exports.exporter import Exported, Request
from mwtsyn_spark.exports.suggestions import choose_method, suggestions
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.thesaurus.decisions import ACCEPTED, REJECTED, Pair, pair
from mwtsyn_spark.thesaurus.printing import count, printable, short_source
from mwtsyn_spark.thesaurus.synonyms import CONFIDENT, SUGGESTED, Thesaurus
from mwtsyn_spark.thesaurus.wording import Term, read_terms

MAX_ROWS = 1_048_575
_TOP = 5

# With the width of each in a workbook.
COLUMNS = {
    "term": 32,
    "candidate": 32,
    "decision": 12,
    "status": 11,
    "relation": 11,
    "confidence": 13,
    "rank": 7,
    "score": 8,
    "term_frequency": 10,
    "candidate_frequency": 10,
    "reasons": 45,
    "evidence": 60,
    "evidence_source": 25,
    "term_example": 60,
    "candidate_example": 60,
    "status_since": 30,
}

Row = dict[str, Any]


def export_pairs(request: Request, encode: Callable[[list[Row]], bytes]) -> Exported:
    run, top = request.thesaurus.run, _TOP if request.top is None else request.top
    rows = _pairs(request.thesaurus, choose_method(run, request.method), top, request.accepted_only)
    statuses = Counter(row["status"] for row in rows)
    counts = {status: statuses[status] for status in (ACCEPTED, REJECTED, CONFIDENT, SUGGESTED)}
    tally = ", ".join(f"{number:,} {status}" for status, number in counts.items())
    lines = [
        f"Wrote {count(len(rows), 'pair')} to {request.to}: {tally}.",
        "Write accept or reject in the `decision` column, then pass the file as --decisions.",
    ]
    if top < (kept := run.manifest["settings"]["ranking"]["top"]) and not request.accepted_only:
        lines.append(f"Suggestions stop at rank {top}. For all of them: --top {kept}.")
    return Exported(encode(rows), {"pairs": len(rows), **counts}, lines)


def _pairs(thesaurus: Thesaurus, method: str, top: int, accepted_only: bool) -> list[Row]:
    """Each pair once: the decided, the confident, and each term's best `top`."""
    listed = suggestions(thesaurus, method)
    keys = map(pair, listed["query_id"].to_pylist(), listed["candidate_id"].to_pylist())
    chosen: dict[Pair, int] = {}
    for at, (key, rank) in enumerate(zip(keys, listed["rank"].to_pylist(), strict=True)):
        status = thesaurus.status(key)
        if status == ACCEPTED or (not accepted_only and (status != SUGGESTED or rank <= top)):
            chosen.setdefault(key, at)
    if len(chosen) > MAX_ROWS:
        raise InputError(
            f"A spreadsheet holds {MAX_ROWS:,} rows, not {len(chosen):,}. Lower --top."
        )
    rows = listed.take(pa.array(chosen.values(), pa.int64())).to_pylist()
    names = {row[f"{side}_id"]: row[side] for row in rows for side in ("query", "candidate")}
    terms = read_terms(thesaurus.run, names)
    return [
        _row(row | _standing(thesaurus, key), terms[row["query_id"]], terms[row["candidate_id"]])
        for key, row in zip(chosen, rows, strict=True)
    ]


def _standing(thesaurus: Thesaurus, key: Pair) -> Row:
    # Stored decisions go in `status`, so that an old sheet handed back undoes no later decision.
    decision = thesaurus.decisions.get(key)
    since = decision and f"{decision.decided:%Y-%m-%dT%H:%M:%S.%fZ}"
    return {"status": thesaurus.status(key), "status_since": since}


def _row(row: Row, term: Term, candidate: Term) -> Row:
    cells = row | {
        "reasons": "; ".join(row["reasons"] or []),
        "evidence": row["evidence_sentence"],
        "evidence_source": short_source(row["evidence_source"] or ""),
    }
    for side, described in (("term", term), ("candidate", candidate)):
        cells[side] = described.text
        cells[f"{side}_frequency"] = described.frequency or None
        cells[f"{side}_example"] = described.examples[0]["sentence"] if described.examples else None
    return {name: _cell(cells.get(name)) for name in COLUMNS}


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return printable(value)
    return round(value, 3) if isinstance(value, float) else value
