"""The grid job: the paper's methods over many models, scored against a reference list."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from mwtsyn_spark.commands.grid_summary import describe as describe
from mwtsyn_spark.config import Config, load
from mwtsyn_spark.evaluation import averages, plot, protocols
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.io.locations import Location, Locations
from mwtsyn_spark.spark.session import use_hadoop
from mwtsyn_spark.stages import grid_cells
from mwtsyn_spark.stages.jobs import describe_job, open_stages
from mwtsyn_spark.stages.methods import Method, choose
from mwtsyn_spark.stages.paper_stages import MODELS, on_vectors
from mwtsyn_spark.stages.rankings import Rankings
from mwtsyn_spark.store import schemas
from mwtsyn_spark.store.fingerprints import code_version
from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.store.tables import Facts, Table
from mwtsyn_spark.text.lists import read_pairs

IN_TABLES = ("dictionary", "semi-comp-mi-cos", "semi-comp-lo-cos", "semi-comp-llr-jac", *MODELS)


def grid(
    inputs: Locations,
    output: Location,
    *,
    references: Location,
    lang: str | None = None,
    methods: str | Sequence[str] | None = None,
    config: Location | None = None,
    settings: Mapping[str, Any] | None = None,
    spark: SparkSession | None = None,
) -> Run:
    """Train the cells that `output` lacks, score every method, and publish `grid.json`.

    The arguments are those of `mwtsyn grid`. Raises JobError, which names them, if cells fail.
    """
    started = time.monotonic()
    use_hadoop()
    chosen = load(config, settings or {}, {"lang": lang, "grid.methods": methods})
    rankers, skipped = _methods(chosen)
    cells = grid_cells.plan({MODELS[name] for name in rankers if name in MODELS}, chosen)
    pairs = read_pairs(references)
    lists = [references, config] if config else [references]
    with open_stages(inputs, output, "grid", chosen, spark, lists) as stages:
        store = stages.store
        ranks = _reference_ranks(Rankings(stages, rankers, None, pairs), cells)

        def figures(name: str, schema: pa.Schema) -> Table:
            return store.table(
                name, ranks.key, lambda _: averages.figures(store.read(ranks), schema)
            )

        published = {
            "metrics": figures("grid_metrics", schemas.GRID_METRICS),
            "means": figures("grid_means", schemas.GRID_MEANS),
            "reference_ranks": ranks,
        }
        files = {"plot.svg": plot.svg(plot.draw(store.read(published["means"])))} if cells else {}
        manifest = describe_job(stages, inputs, references=references) | {"skipped": skipped}
        manifest["counts"] |= {"cells": len(cells), "pairs": len(pairs)}
        manifest["timings"] = store.progress.timings(started)
        return store.publish("grid", published, manifest, files)


def _methods(config: Config) -> tuple[dict[str, Method], dict[str, str]]:
    """Those to run, and why a default one cannot be. One that the user asked for must run."""
    usable, skipped = {}, {}
    for name, method in choose(config.grid.methods or IN_TABLES).items():
        if not method.in_paper:
            raise InputError(
                f"The grid compares the paper's methods. Score {name} with `run --references`."
            )
        try:
            method.check(config)
            usable[name] = method
        except InputError as error:
            if config.grid.methods or config.dictionary.path:
                raise
            skipped[name] = str(error)
    return usable, skipped


def _reference_ranks(rankings: Rankings, cells: list[grid_cells.Cell]) -> Table:
    stages, methods = rankings.stages, rankings.methods

    def counted() -> Any:
        return stages.terms_table().key, {name: m.inputs(stages) for name, m in methods.items()}

    vectors = grid_cells.train(stages, cells, meanwhile=counted)

    def build(_: Facts) -> DataFrame:
        groups = [
            [({"method": name}, method.maker(stages, rankings.references().queries))]
            for name, method in methods.items()
            if name not in MODELS
        ]
        groups += [
            [
                ({"method": name, **cell._asdict()}, on_vectors(stages, name, table))
                for name in methods
                if MODELS.get(name) == cell.model
            ]
            for cell, table in vectors.items()
        ]
        both = [rankings.protocol(name) for name in protocols.NAMES]
        return protocols.evaluate(stages.store.session.spark, groups, both)

    inputs = (
        counted(),
        [table.key for table in vectors.values()],
        rankings.pairs,
        stages.config.evaluation,
        code_version("ranking", "paper", "evaluation"),
    )
    return stages.store.table("grid_ranks", inputs, build)
