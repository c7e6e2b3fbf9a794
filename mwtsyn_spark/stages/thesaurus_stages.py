"""The tables that depend on earlier runs: decisions and concepts. Neither takes a Spark job."""

from collections.abc import Sequence

import pyarrow as pa

from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.store.tables import Facts, Store, Table
from mwtsyn_spark.thesaurus import decisions, notices, updates
from mwtsyn_spark.thesaurus.concept_ids import Register
from mwtsyn_spark.thesaurus.decision_files import DecisionFile
from mwtsyn_spark.thesaurus.decisions import Decision
from mwtsyn_spark.thesaurus.synonyms import Thesaurus, to_table
from mwtsyn_spark.thesaurus.wording import resolve


def take_decisions(store: Store, draft: Run, given: Sequence[DecisionFile]) -> list[Decision]:
    """Store what is new in these files. Gives all that the output has ever been told."""
    kept = decisions.stored(store.root, store.published("latest"))
    update = updates.update(kept, given, draft.lang)
    if update.to_store:
        decisions.store(store.root, update.to_store)
    if given:
        store.progress.say("\n".join(notices.describe_update(given, update, draft)))
    return kept + update.to_store


def build_thesaurus(
    store: Store, ranked: Run, known: list[Decision], ids_from: Run | None
) -> tuple[dict[str, Table], Facts]:
    """The two tables, and the manifest's `thesaurus` entry."""

    def keep(name: str, rows: pa.Table) -> Table:
        # Named by its rows, so that an unchanged rerun finds it built.
        return store.table(name, rows.to_pylist(), lambda _: rows)

    standing = list(decisions.standing(known, ranked.lang).values())
    register = Register(store.root, ids_from)
    concepts = Thesaurus(ranked, standing).concepts(register)
    register.save(rows := to_table(concepts))
    decided = decisions.to_table(standing, resolve(ranked, decisions.spellings(standing)))
    tables = {"concepts": keep("concepts", rows), "decisions": keep("decisions", decided)}
    return tables, {"concepts": len(concepts), **notices.tally(standing)}
