"""The main job."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial, reduce
from importlib.metadata import version
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from mwtsyn_spark import tables
from mwtsyn_spark.config import Config, load
from mwtsyn_spark.corpus import reports
from mwtsyn_spark.corpus.sources import list_files, listed_bytes
from mwtsyn_spark.errors import InputError
from mwtsyn_spark.masking import public
from mwtsyn_spark.outputs import DamagedTable, Run
from mwtsyn_spark.pipeline import losses
from mwtsyn_spark.pipeline.concepts import build_thesaurus, take_decisions
from mwtsyn_spark.pipeline.java import require_locale
from mwtsyn_spark.pipeline.methods import choose
from mwtsyn_spark.pipeline.progress import Progress
from mwtsyn_spark.pipeline.rankings import Rankings
from mwtsyn_spark.pipeline.retention import prune
from mwtsyn_spark.pipeline.session import Session, use_hadoop
from mwtsyn_spark.pipeline.stages import Stages
from mwtsyn_spark.pipeline.store import Facts, Store, Table, require_connector
from mwtsyn_spark.storage import Location, absolute, several
from mwtsyn_spark.text.lists import read_pairs, read_terms
from mwtsyn_spark.thesaurus.decision_files import DecisionFile, read_decision_files
from mwtsyn_spark.thesaurus.decisions import stored
from mwtsyn_spark.thesaurus.updates import check_statuses


def run(
    inputs: Location | Sequence[Location],
    output: Location,
    *,
    lang: str | None = None,
    queries: Location | None = None,
    references: Location | None = None,
    methods: str | Sequence[str] | None = None,
    top: int | None = None,
    decisions: Location | Sequence[Location] | None = None,
    config: Location | None = None,
    settings: Mapping[str, Any] | None = None,
    spark: SparkSession | None = None,
) -> Run:
    """Rank the synonyms of a corpus's terms, and publish the tables under `output`.

    The arguments are those of `mwtsyn run`; `settings` holds its `--set` pairs. A given session
    is used as it is and left running. Raises InputError for what the command exits with 2 on.
    """
    started = time.monotonic()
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
        store = stages.store
        lost_share = _check_against_latest(stages, asked, pairs, decided)
        published = _build(stages, Rankings(stages, rankers, asked, pairs))
        manifest = describe_corpus(stages, inputs)
        paths = {name: table.path for name, table in published.items()}
        ranked = Run(store.root, manifest | {"run_id": "under way", "tables": paths})
        known = take_decisions(store, ranked, decided)
        thesaurus, facts = build_thesaurus(store, ranked, known, store.published("latest"))
        manifest["thesaurus"] = facts
        for method in rankers.values():
            manifest |= method.describe(stages)
        manifest["inputs"] |= _describe_lists(
            queries=queries, references=references, decisions=decisions
        )
        manifest["counts"]["queries"] = published["queries"].facts["statuses"]
        manifest["counts"]["lost_share"] = lost_share
        manifest["timings"] = store.progress.seconds | {
            "total": round(time.monotonic() - started, 2)
        }
        return store.publish("latest", published | thesaurus, manifest)


def _check_against_latest(
    stages: Stages,
    asked: list[str] | None,
    pairs: list[tuple[str, str]],
    decided: list[DecisionFile],
) -> float:
    """Refuses now what would lose something later. Gives the share of the input that is lost."""
    store, config = stages.store, stages.config
    latest = store.published("latest")
    lost_share = losses.check_input(latest, listed_bytes(stages.files), config)
    if notice := losses.check_scope(latest, asked, [term for term, _ in pairs], config):
        store.progress.say(notice)
    kept = stored(store.root, latest)
    try:
        check_statuses(kept, decided, config.lang, latest)
    except DamagedTable:
        check_statuses(kept, decided, config.lang, None)
    return lost_share


def _describe_lists(**lists: Location | Sequence[Location] | None) -> Facts:
    paths = {name: [public(absolute(f)) for f in several(files)] for name, files in lists.items()}
    return {name: some[0] if len(some) == 1 else some for name, some in paths.items() if some}


@contextmanager
def open_stages(
    inputs: Location | Sequence[Location],
    output: Location,
    name: str,
    config: Config,
    spark: SparkSession | None,
    lists: Sequence[Location] = (),
) -> Iterator[Stages]:
    """The corpus's stages, for a job that will publish `name`. `lists` are no part of it."""
    require_locale(output, *several(inputs))
    require_connector(absolute(output))
    with Progress() as progress, closing(Session(spark, progress)) as session:
        store = Store(output, session, progress)
        store.published(name)  # refuses a later release's output, or a file that is not ours
        store.begin(name)
        try:
            files = list_files(several(inputs), store.root, config.corpus.base_url, lists)
            session.input_bytes = sum(file.size for file in files)
            yield Stages(store, files, config)
        except InputError:
            if not store.used:
                store.close()
            raise
        except Exception:
            _prune(store, config)  # the disk may be full of what is due to go
            raise
        store.close()
        _prune(store, config)


def _prune(store: Store, config: Config) -> None:
    try:
        prune(store.root, config.retention)
    except (OSError, InputError) as error:
        store.progress.say(f"Old runs could not be pruned: {error}")


def describe_corpus(stages: Stages, inputs: Location | Sequence[Location]) -> Facts:
    terms = stages.terms_table().facts
    return {
        "version": version("mwtsyn"),
        "settings": stages.config.model_dump(mode="json"),
        "inputs": {"paths": [public(absolute(path)) for path in several(inputs)]},
        "counts": {
            **reports.totals(stages.paragraphs().reports),
            "bytes": listed_bytes(stages.files),
            "files_read": stages.paragraphs().files_read,
            "dropped": stages.rejected().facts["reasons"],
            "sentences": stages.sentences().facts["rows"],
            "words": stages.words(),
            "word_floor": stages.vocabulary_table().facts["floor"],
            "rare_words": stages.vocabulary_table().facts["rare"],
            "terms": terms["rows"],
            "multiword_terms": terms["multiword"],
            "frequency_floor": terms["floor"],
            "wanted_frequency_floor": terms["wanted_floor"],
        },
    }


def _build(stages: Stages, rankings: Rankings) -> dict[str, Table]:
    stages.sentences()
    models = sorted({model for method in rankings.methods.values() for model in method.models})
    # Training holds one core for long, so the stages that do not need it run beside it.
    with stages.store.session.beside(
        [partial(stages.vectors_table, m) for m in models]
    ) as training:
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

    def build(_: Facts) -> Any:
        return (
            reduce(DataFrame.unionByName, map(store.frame, parts))
            if parts
            else tables.VECTORS.empty_table()
        )

    return store.table("vectors", [part.key for part in parts], build)
