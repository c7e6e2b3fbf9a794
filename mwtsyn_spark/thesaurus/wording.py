"""A run's terms as people read and write them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.text.normaliser import likeliest, readings

_MAX_SPELLINGS = 4
_USUAL_SHARE = 0.05


@dataclass(frozen=True)
class Term:
    text: str
    frequency: int = 0
    """0 for a term that the run does not hold, such as a query under the frequency floor."""
    spellings: list[str] = field(default_factory=list)
    """The usual ones, commonest first."""
    examples: list[dict[str, str]] = field(default_factory=list)


def read_terms(run: Run, names: Mapping[int, str]) -> dict[int, Term]:
    """The terms with these ids. One that the run lacks goes by its given name."""
    wanted = pc.field("term_id").isin(pa.array(list(names), pa.int64()))
    rows = run.read("terms", ["term_id", "term", "frequency", "forms", "examples"], wanted)
    known = {
        row["term_id"]: Term(row["term"], row["frequency"], _usual(row), row["examples"])
        for row in rows.to_pylist()
    }
    return {key: known.get(key) or Term(name, spellings=[name]) for key, name in names.items()}


def _usual(row: dict[str, Any]) -> list[str]:
    enough = _USUAL_SHARE * row["frequency"]
    forms = [form["form"] for form in row["forms"] if form["count"] >= enough]
    return distinct([row["term"], *forms])[:_MAX_SPELLINGS]


def distinct(spellings: Iterable[str]) -> list[str]:
    """The first of those that differ only in case."""
    first: dict[str, str] = {}
    for spelling in spellings:
        first.setdefault(spelling.casefold(), spelling)
    return list(first.values())


def spelled(run: Run, spellings: Collection[str]) -> dict[str, int]:
    """The ids of the terms and queries that the run spells exactly so."""
    ids: dict[str, int] = {}
    for table, name in (("queries", "query"), ("terms", "term")) if spellings else ():
        wanted = pc.field(name).isin(pa.array(list(spellings), pa.string()))
        rows = run.read(table, [name, f"{name}_id"], wanted).to_pydict().values()
        ids.update(zip(*rows, strict=True))
    return ids


def frequencies(run: Run, ids: Collection[int]) -> dict[int, int]:
    """Of those that occur in the corpus, even under the frequency floor."""
    if not ids:
        return {}
    wanted = pc.field("term_id").isin(pa.array(list(ids), pa.int64()))
    return dict(zip(*run.read("term_counts", where=wanted).to_pydict().values(), strict=True))


def resolve(run: Run, spellings: Collection[str]) -> dict[str, int]:
    """Each spelling's id, whether or not the corpus still writes it so, or holds it at all."""
    ids = spelled(run, spellings)
    options = {text: readings(text, run.lang) for text in spellings if text not in ids}
    frequency = frequencies(run, [reading.id for some in options.values() for reading in some])
    for text, some in options.items():
        # As written if the corpus has it: a decision on "aids" must not drift to AIDS.
        ids[text] = (some[0] if some[0].id in frequency else likeliest(some, frequency)).id
    return ids
