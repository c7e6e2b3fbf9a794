"""The pairs that a person is shown, in a spreadsheet or in the report."""

import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.io.locations import Locations, several
from mwtsyn_spark.store import schemas
from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.thesaurus.decision_files import read_decision_files
from mwtsyn_spark.thesaurus.decisions import UNDECIDED, Decision, pair, stored
from mwtsyn_spark.thesaurus.notices import describe_update
from mwtsyn_spark.thesaurus.synonyms import Thesaurus
from mwtsyn_spark.thesaurus.updates import check_statuses, update


def choose_method(run: Run, name: str | None) -> str:
    methods: list[str] = run.manifest["settings"]["ranking"]["methods"]
    if name and name not in methods:
        raise InputError(f"The run has no method {name!r}. It has: {', '.join(methods)}.")
    return name or ("fusion" if "fusion" in methods else methods[0])


def with_decisions(run: Run, files: Locations | None) -> tuple[list[Decision], list[str]]:
    """The stored decisions with those of these files laid over them, and what to say of that."""
    kept, given = stored(run.output, run), read_decision_files(several(files), run.lang)
    check_statuses(kept, given, run.lang, run)
    changes = update(kept, given, run.lang)
    notices = describe_update(given, changes, run)
    if changes.news:
        notices.append("Only a run stores decisions. To keep them: mwtsyn run --decisions.")
    return kept + changes.news, notices


def suggestions(thesaurus: Thesaurus, method: str) -> pa.Table:
    """Rows of `candidates`, each term's together. The surest term comes first, and its surest pair.

    A pair that is accepted, rejected or confident but not in the method's lists gets a row
    without a rank, so that every decision can be seen and undone.
    """
    run = thesaurus.run
    rows = run.read("candidates", schemas.CANDIDATES.names, pc.field("method") == method)
    rows = pa.concat_tables([rows.cast(schemas.CANDIDATES), _unlisted(thesaurus, rows)])
    asked = run.read("queries", ["query_id"])["query_id"]
    best = rows.group_by("query_id").aggregate([("confidence", "max")])
    order = pa.table(
        {
            "best": best["confidence_max"].take(pc.index_in(rows["query_id"], best["query_id"])),
            "asked": pc.index_in(rows["query_id"], asked),
            **{name: rows[name] for name in ("query_id", "confidence", "rank", "candidate")},
        }
    )
    keys = [
        (name, "descending" if name in ("best", "confidence") else "ascending")
        for name in order.column_names
    ]
    return _once(rows.take(pc.sort_indices(order, keys)))


def _once(rows: pa.Table) -> pa.Table:
    """A term that was queried under two spellings has its list twice."""
    pairs = rows.select(["query_id", "candidate_id"])
    numbered = pairs.append_column("row", pa.array(range(len(rows)), pa.int64()))
    first = numbered.group_by(pairs.column_names).aggregate([("row", "min")])
    return rows if len(first) == len(rows) else rows.take(first["row_min"].sort())


def _unlisted(thesaurus: Thesaurus, rows: pa.Table) -> pa.Table:
    listed = set(map(pair, rows["query_id"].to_pylist(), rows["candidate_id"].to_pylist()))
    ids, names = thesaurus.ids, thesaurus.names
    wanted = {key: key for key in thesaurus.links} | {
        key: (ids[decision.term], ids[decision.candidate])
        for key, decision in thesaurus.decisions.items()
        if decision.decision != UNDECIDED
    }
    unlisted = [
        {"query_id": one, "query": names[one], "candidate_id": other, "candidate": names[other]}
        for key, (one, other) in wanted.items()
        if key not in listed
    ]
    return pa.Table.from_pylist(unlisted, schemas.CANDIDATES)
