"""A term's synonyms from a finished run, or the reason why it has none."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow.compute as pc

from mwtsyn_spark.io.locations import Location
from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.store.schemas import SAME_THING
from mwtsyn_spark.text.normaliser import likeliest, readings
from mwtsyn_spark.thesaurus.decisions import UNDECIDED
from mwtsyn_spark.thesaurus.printing import count, percent, printable, short_source
from mwtsyn_spark.thesaurus.wording import frequencies

UNSURE = "no confident synonym"
_SUGGESTIONS = 5
_EXPLAINED = 3
"""Past this rank, only a synonym or an acronym gets more than one line."""
_NOTE = textwrap.TextWrapper(100, " " * 9, " " * 9, break_long_words=False, break_on_hyphens=False)

Row = dict[str, Any]


@dataclass
class Entry:
    typed: str
    term: str
    """The commonest spelling in the corpus, or the typed text if it is not one of its terms."""
    frequency: int
    status: str
    """Its status as a query, or: not in the corpus, under the frequency floor, not queried,
    no confident synonym."""
    synonyms: list[str] = field(default_factory=list)
    """The terms that share a concept with it."""
    decisions: dict[int, str] = field(default_factory=dict)
    """By the other term's id: accepted or rejected."""
    candidates: list[Row] = field(default_factory=list)
    """Its rows of the `candidates` table."""
    candidate_of: list[Row] = field(default_factory=list)
    """For a term without rows of its own, the best rows in which it is the candidate."""
    suggestions: list[str] = field(default_factory=list)


def lookup(output: Location, terms: str | Sequence[str], *, run: str | None = None) -> list[Entry]:
    """One entry per term, however it is inflected or capitalised. `run` starts a kept run's id."""
    opened = Run.open(output, run or "latest").checked()
    return [_entry(opened, text) for text in ([terms] if isinstance(terms, str) else terms)]


def _entry(run: Run, text: str) -> Entry:
    options = readings(text, run.lang)
    ids = [reading.id for reading in options]
    asked = _rows(run, "queries", "query_id", ids)
    # A query is always found as it was written, even in a list that is all in capitals.
    asked = [row for row in asked if row["query"] == text] or asked
    queried = {row["query_id"] for row in asked}
    terms = _rows(run, "terms", "term_id", ids, ["term_id", "term", "frequency"])
    spelled = {row["term_id"]: row["term"] for row in terms}
    frequency = {row["term_id"]: row["frequency"] for row in terms}
    if {ids[0], *queried} - spelled.keys():  # else no rarer reading can win: skip the huge table
        frequency = frequencies(run, ids)
    is_verbatim = bool(asked) and asked[0]["query"] == text
    term_id = asked[0]["query_id"] if is_verbatim else likeliest(options, frequency, queried).id
    is_term = term_id in spelled
    entry = Entry(text, spelled.get(term_id, text), frequency.get(term_id, 0), "not queried")
    entry.synonyms, entry.decisions = _synonyms(run, term_id), _decisions(run, term_id)

    if query := next((row for row in asked if row["query_id"] == term_id), None):
        rows = _rows(run, "candidates", "query", [query["query"]])
        entry.candidates = sorted(rows, key=lambda row: (row["method"], row["rank"]))
        unsure = not entry.synonyms and any(row["confidence"] is not None for row in rows)
        entry.status = UNSURE if unsure else query["status"]
    elif not is_term:
        entry.status = "under the frequency floor" if entry.frequency else "not in the corpus"
    if is_term and not entry.candidates:
        rows = _rows(run, "candidates", "candidate_id", [term_id])
        rows.sort(key=lambda r: (-(r["confidence"] or 0), r["rank"], -r["score"], r["query"]))
        entry.candidate_of = rows[: run.manifest["settings"]["ranking"]["top"]]
    if not is_term and not entry.candidates:
        entry.suggestions = _near(run, text)
    return entry


def _rows(
    run: Run, table: str, column: str, values: list[Any], columns: list[str] | None = None
) -> list[Row]:
    if not values:
        return []
    return list(run.read(table, columns, pc.field(column).isin(values)).to_pylist())


def _synonyms(run: Run, term_id: int) -> list[str]:
    own = [row["concept_id"] for row in _rows(run, "concepts", "term_id", [term_id])]
    members = _rows(run, "concepts", "concept_id", own)
    return sorted({row["term"] for row in members if row["term_id"] != term_id}, key=str.casefold)


def _decisions(run: Run, term_id: int) -> dict[int, str]:
    wanted = (pc.field("term_id") == term_id) | (pc.field("candidate_id") == term_id)
    rows = run.read("decisions", ["term_id", "candidate_id", "decision"], wanted).to_pydict()
    return {
        other if one == term_id else one: decision
        for one, other, decision in zip(*rows.values(), strict=True)
        if decision != UNDECIDED
    }


def _near(run: Run, text: str) -> list[str]:
    from rapidfuzz import fuzz, process  # only unknown terms pay for it

    length = pc.binary_length(pc.field("term"))
    alike = pc.abs(length - len(text)) <= 3 + len(text) // 4
    terms = run.read("terms", ["term", "termhood"], alike)
    lower = pc.utf8_lower(terms["term"]).to_pylist()
    found = process.extract(text.lower(), lower, scorer=fuzz.ratio, limit=None, score_cutoff=65)
    near = [
        (-score, -terms["termhood"][row].as_py(), terms["term"][row].as_py())
        for _, score, row in found
    ]
    return [term for *_, term in sorted(near)[:_SUGGESTIONS]]


def describe(entries: list[Entry]) -> str:
    return "\n\n".join(map(_describe, entries))


def _describe(entry: Entry) -> str:
    seen = f" ({count(entry.frequency, 'occurrence')})" if entry.frequency else ""
    status = "" if entry.status == "answered" else f": {entry.status}."
    lines = [printable(entry.term) + seen + status]
    if entry.synonyms:
        lines.append(f"  Synonyms: {printable('; '.join(entry.synonyms))}")
    if entry.status in ("not queried", "under the frequency floor"):
        lines.append("  To rank its synonyms, run with --queries FILE and another --output.")
    several = len({row["method"] for row in entry.candidates}) > 1
    for row in entry.candidates:
        if several and row["rank"] == 1:
            lines.append(f"  {row['method']}")
        lines += _candidate(row, entry.decisions.get(row["candidate_id"]))
    if entry.candidate_of:
        lines.append("  It is a candidate of:")
        lines += [
            _candidate_of(row, entry.decisions.get(row["query_id"])) for row in entry.candidate_of
        ]
    if entry.suggestions:
        lines.append(f"  Near terms: {', '.join(entry.suggestions)}")
    return "\n".join(lines)


def _candidate(row: Row, decision: str | None) -> list[str]:
    name = _name(row["candidate"], decision)
    if row["confidence"] is None:
        return [f"  {row['rank']:>3}  {name} {row['score']:.3f}"]
    line, reasons = f"  {row['rank']:>3}  {name} {_verdict(row)}", row["reasons"] or []
    if row["rank"] > _EXPLAINED and row["relation"] not in SAME_THING:
        return [f"{line}  {''.join(reasons[:1])}".rstrip()]
    notes = ["; ".join(reasons)]
    if sentence := row["evidence_sentence"]:
        notes.append(f'"{sentence}" ({short_source(row["evidence_source"])})')
    return [line, *(part for note in notes for part in _NOTE.wrap(printable(note)))]


def _candidate_of(row: Row, decision: str | None) -> str:
    how = row["method"] if row["confidence"] is None else _verdict(row)
    return f"       {_name(row['query'], decision)} rank {row['rank']}, {how}"


def _name(term: str, decision: str | None) -> str:
    return printable(f"{term} [{decision}]" if decision else term).ljust(40)


def _verdict(row: Row) -> str:
    return f"{row['relation']:<8} {percent(row['confidence']):>3}%"
