"""The main job."""

import time
from collections.abc import Collection, Mapping, Sequence
from functools import partial, reduce
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from mwtsyn_spark.commands.summary import describe as describe
from mwtsyn_spark.config import load
from mwtsyn_spark.corpus.sources import listed_bytes
from mwtsyn_spark.io.locations import Location, Locations, several
from mwtsyn_spark.spark.java import require_locale
from mwtsyn_spark.spark.session import use_hadoop
from mwtsyn_spark.stages import losses
from mwtsyn_spark.stages.corpus_stages import Stages
from mwtsyn_spark.stages.jobs import describe_job, open_stages
from mwtsyn_spark.stages.methods import choose
from mwtsyn_spark.stages.rankings import Rankings
from mwtsyn_spark.stages.thesaurus_stages import build_thesaurus, take_decisions
from mwtsyn_spark.store import schemas
from mwtsyn_spark.store.runs import DamagedTable, Run
from mwtsyn_spark.store.tables import Facts, Store, Table
from mwtsyn_spark.text.lists import read_pairs, read_terms
from mwtsyn_spark.thesaurus.concept_ids import Register
from mwtsyn_spark.thesaurus.decision_files import DecisionFile, read_decision_files
from mwtsyn_spark.thesaurus.decisions import stored
from mwtsyn_spark.thesaurus.updates import check_statuses
from mwtsyn_spark.thesaurus.wording import resolve


def run(
    inputs: Locations,
    output: Location,
    *,
    lang: str | None = None,
    queries: Location | None = None,
    references: Location | None = None,
    methods: str | Sequence[str] | None = None,
    top: int | None = None,
    decisions: Locations | None = None,
    config: Location | None = None,
    settings: Mapping[str, Any] | None = None,
    spark: SparkSession | None = None,
) -> Run:
    """Rank the synonyms of a corpus's terms, and publish the tables under `output`.

    The arguments are those of `mwtsyn run`; `settings` holds its `--set` pairs. A given session
    is used as it is and left running. Raises InputError for what the command exits with 2 on.
    """
    started = time.monotonic()
    given = {"queries": queries, "references": references, "decisions": decisions}
    lists = [*filter(None, (queries, references, config)), *several(decisions)]
    require_locale(output, *lists)
    use_hadoop()
    flags = {"lang": lang, "ranking.methods": methods, "ranking.top": top}
    chosen = load(config, settings or {}, flags)
    rankers = choose(chosen.ranking.methods)
    for method in rankers.values():
        method.check(chosen)
    asked = read_terms(queries) if queries else None
    pairs = read_pairs(references) if references else []
    decided = read_decision_files(several(decisions), chosen.lang)
    with open_stages(inputs, output, "latest", chosen, spark, lists) as stages:
        store, rankings = stages.store, Rankings(stages, rankers, asked, pairs)
        lost_share = _check_against_latest(rankings, decided)
        published = _build(stages, rankings)
        manifest = describe_job(stages, inputs, **given)
        paths = {name: table.path for name, table in published.items()}
        ranked = Run(store.root, manifest | {"run_id": "under way", "tables": paths})
        known = take_decisions(store, ranked, decided)
        thesaurus, facts = build_thesaurus(store, ranked, known, store.published("latest"))
        manifest["thesaurus"] = facts
        for method in rankers.values():
            manifest |= method.describe(stages)
        manifest["counts"]["queries"] = published["queries"].facts["statuses"]
        manifest["counts"]["lost_share"] = lost_share
        manifest["timings"] = store.progress.timings(started)
        return store.publish("latest", published | thesaurus, manifest)


def _check_against_latest(rankings: Rankings, decided: list[DecisionFile]) -> float:
    """Refuses now what would lose something later. Gives the share of the input that is lost."""
    store, config, asked = rankings.store, rankings.stages.config, rankings.asked

    def queried(run: Run) -> Collection[int]:
        if asked is None:  # which takes the corpus's terms, and so Spark
            return list(rankings.queries().ids.tolist())
        return resolve(run, {*asked, *(term for term, _ in rankings.pairs)}).values()

    latest = store.published("latest")
    lost_share = losses.check_input(latest, listed_bytes(rankings.stages.files), config)
    if notice := losses.check_scope(latest, config, len(asked or ()), queried):
        store.progress.say(notice)
    Register(store.root, latest)  # refuses a damaged file of ids
    kept = stored(store.root, latest)
    try:
        check_statuses(kept, decided, config.lang, latest)
    except DamagedTable:
        check_statuses(kept, decided, config.lang, None)
    return lost_share


def _build(stages: Stages, rankings: Rankings) -> dict[str, Table]:
    stages.sentences()
    models = sorted({model for method in rankings.methods.values() for model in method.models})
    # Training holds one core for long, so the stages that do not need it run beside it.
    trainings = [partial(stages.vectors_table, model) for model in models]
    with stages.store.session.beside(trainings) as training:
        terms = stages.terms_table()
        for method in rankings.methods.values():
            method.inputs(stages)
        vectors = [future.result() for future in training]
    # This gives the cores work while the driver gathers what the ranking needs.
    with stages.store.session.beside([stages.cooccurrence]) as [counting]:
        candidates, cooccurrence = rankings.candidates(), counting.result()
    return {
        "candidates": candidates,
        "queries": rankings.statuses(),
        "terms": terms,
        "term_counts": stages.term_counts(),
        "vocabulary": stages.vocabulary_table(),
        "cooccurrence": cooccurrence,
        "vectors": _all_vectors(stages.store, vectors),
        "rejected": stages.rejected(),
        **(rankings.evaluation() if rankings.pairs else {}),
    }


def _all_vectors(store: Store, parts: list[Table]) -> Table:
    if len(parts) == 1:
        return parts[0]

    def build(_: Facts) -> DataFrame | pa.Table:
        frames = list(map(store.frame, parts))
        return reduce(DataFrame.unionByName, frames) if frames else schemas.VECTORS.empty_table()

    return store.table("vectors", [part.key for part in parts], build)
