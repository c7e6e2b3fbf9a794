"""The tables that depend on earlier runs: decisions and concepts. Neither takes a Spark job."""

import pyarrow as pa

from mwtsyn_spark import tables
from mwtsyn_spark.config import Config
from mwtsyn_spark.outputs import Run
from mwtsyn_spark.pipeline.fingerprints import code_version, fingerprint
from mwtsyn_spark.pipeline.store import Facts, Store, Table
from mwtsyn_spark.thesaurus import decisions, notices
from mwtsyn_spark.thesaurus.decisions import Decision
from mwtsyn_spark.thesaurus.terms import resolve
from mwtsyn_spark.thesaurus.thesaurus import Thesaurus, to_table


def build_thesaurus(
    store: Store, ranked: dict[str, Table], config: Config, given: list[Decision] | None
) -> tuple[dict[str, Table], Facts]:
    """The two tables, and the manifest's `thesaurus` entry. Stores the given decisions."""
    paths = {name: table.path for name, table in ranked.items()}
    draft = Run(store.root, {"settings": config.model_dump(mode="json"), "tables": paths})
    previous, before = _latest(store)
    kept = decisions.stored(store.root, previous)
    update = decisions.update(kept, given or [], config.lang)
    if update.news:
        decisions.store(store.root, update.news)
    if given is not None:
        store.progress.say("\n".join(notices.describe_update(given, update, draft)))
    standing = list(decisions.standing(kept + update.news, config.lang).values())
    code = code_version("thesaurus")
    decided = store.table(
        "decisions",
        (standing, ranked["queries"].key, code),
        lambda _: decisions.to_table(standing, resolve(draft, decisions.spellings(standing))),
    )

    def build(facts: Facts) -> pa.Table:
        concepts = Thesaurus(draft, standing).concepts(before)
        facts["concepts"] = len(concepts)
        return to_table(concepts)

    inputs = fingerprint(ranked["candidates"].key, decided.key, config.thesaurus, code)
    ids_from = _ids_from(previous, inputs)
    concepts = store.table("concepts", (inputs, ids_from), build)
    return {"concepts": concepts, "decisions": decided}, {
        "concepts": concepts.facts["concepts"],
        **notices.tally(standing),
        "inputs": inputs,
        "ids_from": ids_from,
    }


def _latest(store: Store) -> tuple[Run | None, pa.Table]:
    """The last published run and its concepts, unless someone has removed its tables."""
    if run := store.published("latest"):
        try:
            run.read("decisions", ["term"])
            return run, run.read("concepts", tables.CONCEPTS.names)
        except (KeyError, FileNotFoundError, pa.ArrowInvalid):
            store.progress.say("The last run's concepts are gone, so concept ids start afresh.")
    return None, tables.CONCEPTS.empty_table()


def _ids_from(previous: Run | None, inputs: str) -> str | None:
    """The concepts table that gives the ids.

    From the same inputs a table would give itself back, so its own source is named again and
    an unchanged rerun finds it built.
    """
    if previous is None:
        return None
    before = previous.manifest["thesaurus"]
    return (
        before["ids_from"]
        if before["inputs"] == inputs
        else previous.manifest["tables"]["concepts"]
    )
