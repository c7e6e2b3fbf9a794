"""The stages behind `fusion`, and what it is given from them."""

from functools import partial
from typing import Any

import numpy as np
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from mwtsyn_spark.arrays import Array, positions
from mwtsyn_spark.config import Config
from mwtsyn_spark.embeddings import encoder as encoding
from mwtsyn_spark.fusion import model_files
from mwtsyn_spark.fusion.knowledge import Knowledge, choose_pool
from mwtsyn_spark.fusion.links import compact, quoting
from mwtsyn_spark.fusion.mining.patterns import NAMING, find_patterns
from mwtsyn_spark.fusion.mining.profiles import find_profiles, profile_matrices
from mwtsyn_spark.fusion.model import Model
from mwtsyn_spark.fusion.ranker import Fusion
from mwtsyn_spark.languages.language import language
from mwtsyn_spark.ranking.distribution import Maker
from mwtsyn_spark.stages.corpus_stages import Stages, once
from mwtsyn_spark.store.fingerprints import code_version, fingerprint
from mwtsyn_spark.store.tables import Facts, Table
from mwtsyn_spark.terms import index


def load(config: Config) -> tuple[encoding.Encoder | None, Model]:
    name = config.ranking.encoder or language(config.lang).encoder
    found = None if name.lower() == "none" else encoding.fetch(name)
    return found, model_files.load(config.ranking.model, found is not None)


def trained_terms(config: Config) -> set[str] | None:
    return model_files.trained_terms(config.ranking.model)


def inputs(stages: Stages) -> Any:
    keys = [table.key for table in evidence_tables(stages)]
    return keys, stages.config.ranking.max_candidates, describe(stages)


def describe(stages: Stages) -> Facts:
    """For the manifest: which encoder and model ranked, and among how many terms."""
    found = encoder(stages)
    return {
        "fusion": {
            "encoder": found and found.identity,
            "model": fingerprint(_loaded(stages)[1]),
            "candidates": len(pool(stages)),
            "pattern_floors": pattern_floors(stages),
        }
    }


def maker(stages: Stages, queries: index.Terms) -> Maker:
    return partial(Fusion, knowledge=knowledge(stages, queries), model=_loaded(stages)[1])


def evidence_tables(stages: Stages) -> list[Table]:
    tables = [mined(stages, "patterns"), mined(stages, "profiles")]
    return [*tables, encoded(stages)] if encoder(stages) else tables


def knowledge(stages: Stages, queries: index.Terms) -> Knowledge:
    """Only what serves these queries, so that the settings bound its size."""
    read, found = stages.store.read, encoder(stages)
    asked = positions(queries.ids, stages.terms().ids)
    in_play = pc.field("row").isin(np.union1d(pool(stages), asked))
    floors = pattern_floors(stages)
    floor = pc.if_else(pc.field("cue") < len(NAMING), floors["naming"], floors["listing"])
    terms = index.in_order(read(stages.terms_table(), ["term_id", "termhood", "boundaries"]))
    edges = terms["boundaries"].combine_chunks()
    return Knowledge(
        stages.vocabulary(),
        {field.name: edges.field(field.name).to_numpy() for field in edges.type},
        stages.vectors("sg"),
        profile_matrices(read(mined(stages, "profiles"), where=in_play), len(terms)),
        compact(read(mined(stages, "patterns"), quoting(asked), pc.field("count") >= floor)),
        pool(stages),
        found,
        encoding.encoded_matrix(read(encoded(stages))) if found else None,
    )


@once
def _loaded(stages: Stages) -> tuple[encoding.Encoder | None, Model]:
    return load(stages.config)


def encoder(stages: Stages) -> encoding.Encoder | None:
    return _loaded(stages)[0]


@once
def pool(stages: Stages) -> Array:
    return choose_pool(stages.terms(), stages.config.ranking.max_candidates)


@once
def mined(stages: Stages, name: str) -> Table:
    find = {"patterns": find_patterns, "profiles": find_profiles}[name]

    def build(_: Facts) -> DataFrame:
        length = stages.config.terms.max_length
        return find(stages.corpus(), stages.terms(), stages.vocabulary(), length, stages.buckets)

    inputs = stages.terms_table().key, code_version("fusion/mining")
    return stages.store.table(name, inputs, build)


@once
def pattern_floors(stages: Stages) -> dict[str, int]:
    """Apart, or the many lists (X and Y) would crowd out the few names given (X, also called Y)."""
    kinds = {"naming": f"cue < {len(NAMING)}", "listing": f"cue >= {len(NAMING)}"}
    most = stages.config.ranking.max_patterns
    return {
        kind: stages.floor(mined(stages, "patterns"), "count", most, of=of)
        for kind, of in kinds.items()
    }


@once
def encoded(stages: Stages) -> Table:
    found = encoder(stages)
    assert found
    texts = stages.terms().text.take(pool(stages))
    return stages.store.table(
        "encoded",
        (fingerprint(texts.to_pylist()), found.identity["sha256"], code_version("embeddings")),
        lambda _: encoding.encode(stages.store.session.spark, found, texts),
    )
