"""A term's synonyms from a finished run, or the reason why it has none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark.outputs import Run
from mwtsyn_spark.storage import Location
from mwtsyn_spark.text.terms import likeliest, readings

_SUGGESTIONS = 5


@dataclass
class Entry:
    typed: str
    term: str
    """The commonest spelling in the corpus, or the typed text if it is not one of its terms."""
    frequency: int
    status: str
    """Its status as a query, or: not in the corpus, under the frequency floor, not queried."""
    candidates: list[dict[str, Any]] = field(default_factory=list)
    """Its rows of the `candidates` table."""
    candidate_of: list[dict[str, Any]] = field(default_factory=list)
    """For a term without rows of its own, the best rows in which it is the candidate."""
    suggestions: list[str] = field(default_factory=list)


def lookup(output: Location, terms: str | Sequence[str]) -> list[Entry]:
    """One entry per term, however it is inflected or capitalised."""
    run = Run.open(output)
    return [_entry(run, text) for text in ([terms] if isinstance(terms, str) else terms)]


def _entry(run: Run, text: str) -> Entry:
    options = readings(text, run.lang)
    ids = pa.array([reading.id for reading in options], pa.int64())
    counted = run.read("term_counts", where=pc.field("term_id").isin(ids))
    frequency = dict(zip(*counted.to_pydict().values(), strict=True))
    asked = run.read("queries", where=pc.field("query_id").isin(ids)).to_pylist()
    # A query is always found as it was written, even in a list that is all in capitals.
    asked = [row for row in asked if row["query"] == text] or asked
    queried = {row["query_id"] for row in asked}
    is_verbatim = bool(asked) and asked[0]["query"] == text
    term_id = asked[0]["query_id"] if is_verbatim else likeliest(options, frequency, queried).id
    spelled = run.read("terms", ["term"], pc.field("term_id") == term_id)["term"].to_pylist()
    entry = Entry(text, spelled[0] if spelled else text, frequency.get(term_id, 0), "not queried")

    if query := next((row for row in asked if row["query_id"] == term_id), None):
        entry.status = query["status"]
        rows = run.read("candidates", where=pc.field("query") == query["query"])
        entry.candidates = rows.sort_by(
            [("method", "ascending"), ("rank", "ascending")]
        ).to_pylist()
    elif not spelled:
        entry.status = "under the frequency floor" if entry.frequency else "not in the corpus"
    if spelled and not entry.candidates:
        rows = run.read("candidates", where=pc.field("candidate_id") == term_id)
        best = rows.sort_by(
            [("rank", "ascending"), ("score", "descending"), ("query", "ascending")]
        )
        entry.candidate_of = best[: run.manifest["settings"]["ranking"]["top"]].to_pylist()
    if not spelled and not entry.candidates:
        entry.suggestions = _near(run, text)
    return entry


def _near(run: Run, text: str) -> list[str]:
    from rapidfuzz import fuzz, process  # only unknown terms pay for it

    terms = run.read("terms", ["term", "termhood"]).sort_by(
        [("termhood", "descending"), ("term", "ascending")]
    )
    lower = pc.utf8_lower(terms["term"]).to_pylist()
    found = process.extract(
        text.lower(), lower, scorer=fuzz.ratio, limit=_SUGGESTIONS, score_cutoff=65
    )
    return [terms["term"][row].as_py() for _, _, row in found]


def describe(entry: Entry) -> str:
    """The entry as `mwtsyn lookup` prints it."""
    seen = f"{entry.frequency:,} occurrence{'s' * (entry.frequency != 1)}"
    lines = [f"{entry.term} ({seen})" if entry.frequency else entry.term]
    if entry.status != "answered":
        lines[0] += f": {entry.status}."
    if entry.status in ("not queried", "under the frequency floor"):
        lines.append("  To rank its synonyms, list it in a file and run again with --queries FILE.")
    several = len({row["method"] for row in entry.candidates}) > 1
    for row in entry.candidates:
        if several and row["rank"] == 1:
            lines.append(f"  {row['method']}")
        lines.append(f"  {row['rank']:>3}  {row['candidate']:<40} {row['score']:.3f}")
    if entry.candidate_of:
        lines.append("  It is a candidate of:")
        lines += [
            f"       {row['query']:<40} rank {row['rank']}, {row['method']}"
            for row in entry.candidate_of
        ]
    if entry.suggestions:
        lines.append(f"  Near terms: {', '.join(entry.suggestions)}")
    return "\n".join(lines)
