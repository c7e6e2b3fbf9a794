"""`mwtsyn rollback`: make a kept run the latest again, under today's decisions."""

from contextlib import closing
from dataclasses import replace
from typing import Any

from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.io.locations import Location
from mwtsyn_spark.spark.progress import Progress
from mwtsyn_spark.spark.session import Session
from mwtsyn_spark.stages.thesaurus_stages import build_thesaurus
from mwtsyn_spark.store import publishing
from mwtsyn_spark.store.manifests import DamagedManifest
from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.store.tables import Store
from mwtsyn_spark.thesaurus import decisions
from mwtsyn_spark.thesaurus.concept_ids import Register


def rollback(output: Location, run: str | None = None) -> Run:
    """Restore the run whose id starts with `run`, or else the one before the latest."""
    try:
        latest = Run.open(output)
        decisions.stored(latest.output, latest)
    except DamagedManifest:
        if not run:  # naming one is the way out of that
            raise
        latest = None
    target = Run.open(output, run) if run else latest and latest.whole_previous()
    if not target:
        raise InputError(f"{output} keeps no run before the latest to go back to.")
    progress = Progress()
    store = Store(output, Session(None, progress), progress)
    store.begin("latest")
    with closing(store):
        for path in target.manifest["stages"]:
            store.claims.add(path.split("/")[1])
        for table in target.checked().manifest["tables"]:
            target.path(table)
        replaced = latest and latest.manifest.get("run_id")
        if latest and replaced == target.id:
            return replace(latest, unchanged=True)
        manifest = _under_todays_decisions(store, target, latest)
        manifest["rollback"] = publishing.stamp() | {"replaced": replaced}
        return publishing.publish(store.root, manifest, store.claims)


def _under_todays_decisions(store: Store, target: Run, latest: Run | None) -> dict[str, Any]:
    """Its manifest, with new concepts if anything has been decided since."""
    manifest = dict(target.manifest)
    own = decisions.of_run(target)
    known = own + decisions.stored(store.root, latest)
    if decisions.standing(known, target.lang) == decisions.standing(own, target.lang):
        Register(store.root, target).save(target.read("concepts"))
        return manifest
    tables, facts = build_thesaurus(store, target, known, target)
    paths = {name: table.path for name, table in tables.items()}
    stages = set(manifest["stages"]) - {manifest["tables"][name] for name in tables}
    return manifest | {
        "thesaurus": facts,
        "tables": manifest["tables"] | paths,
        "bytes": manifest.get("bytes", {}) | {name: table.size for name, table in tables.items()},
        "stages": sorted({*stages, *paths.values()}),
    }


def describe(run: Run) -> str:
    if run.overtaken:
        return f"Nothing was rolled back: run {run.id} was published meanwhile."
    if run.unchanged:
        return f"Run {run.id} is already the latest."
    return (
        f"Run {run.id} is the latest again, with every decision made since. Export it again, and "
        "mend the input or the settings before the next run."
    )
