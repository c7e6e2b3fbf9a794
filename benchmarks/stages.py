"""Single stages beside their baselines, in one warm session. Each pair must give one answer."""

import tempfile
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from baselines import plain, recipe
from measure import Cost, watch
from pyspark.sql import DataFrame

from mwtsyn_spark.arrays import Array, sum_by_key
from mwtsyn_spark.contexts.cooccurrence import count_pairs
from mwtsyn_spark.corpus.vocabulary import END_ID
from mwtsyn_spark.paper.composition import compose
from mwtsyn_spark.ranking import distribution
from mwtsyn_spark.ranking.queries import best_multiword
from mwtsyn_spark.stages.corpus_stages import Stages
from mwtsyn_spark.stages.methods import METHODS
from mwtsyn_spark.terms.counts import count_terms
from mwtsyn_spark.terms.index import pad
from mwtsyn_spark.text.normaliser import empty_id

_SAMPLED = 10
"""One query in this many is timed by the baseline, whose time follows their number."""


def written(build: Callable[[], DataFrame]) -> tuple[Cost, pa.Table]:
    with tempfile.TemporaryDirectory() as folder:
        with watch() as cost:
            build().write.option("parquet.enable.dictionary", "false").parquet(f"{folder}/rows")
        return cost, pq.read_table(f"{folder}/rows")


def warmed(build: Callable[[], DataFrame]) -> tuple[Cost, pa.Table]:
    """The second time, or whichever side ran first would pay for the JVM's compiling."""
    written(build)
    return written(build)


def require_equal(ours: pa.Table, keys: Array, counts: Array) -> None:
    found = sum_by_key(*(column.to_numpy() for column in ours.columns))
    np.testing.assert_array_equal(found, sum_by_key(keys, counts))


def cooccurrence(stages: Stages, arrays: DataFrame) -> tuple[Cost, Cost]:
    vocabulary, config = stages.vocabulary(), stages.config.contexts
    cost, ours = warmed(lambda: count_pairs(stages.corpus(), vocabulary, config, stages.buckets))
    baseline, theirs = warmed(lambda: plain.count_pairs(arrays, config.window))
    low, high, count = (column.to_numpy().astype(np.int64) for column in theirs.columns)
    require_equal(ours, low << 32 | high, count)
    return cost, baseline


def term_counts(stages: Stages, arrays: DataFrame) -> tuple[Cost, Cost]:
    vocabulary, length = stages.vocabulary(), stages.config.terms.max_length
    cost, ours = warmed(lambda: count_terms(stages.corpus(), vocabulary, length, stages.buckets))
    # Our ids are another hash, so the baseline warms up on a run that shows its words.
    theirs = written(lambda: plain.count_terms(arrays, length, hashed=False))[1]
    baseline, hashed = written(lambda: plain.count_terms(arrays, length))
    np.testing.assert_array_equal(np.sort(hashed["count"]), np.sort(theirs["count"]))
    ids = np.full(len(theirs), empty_id(vocabulary.lang), np.uint64)
    for word in pad(theirs["words"]).T:
        ids = np.where(word == END_ID, ids, ids * vocabulary.shift[word] + vocabulary.value[word])
    require_equal(ours, ids.view(np.int64), theirs["count"].to_numpy())
    return cost, baseline


def top_k(stages: Stages) -> tuple[Cost, Cost]:
    """Ours is the whole Spark stage. The baseline is its loop alone, on a ready matrix."""
    terms, vocabulary, config = stages.terms(), stages.vocabulary(), stages.config
    queries, top = best_multiword(terms, config.ranking.max_queries), config.ranking.top
    make, depth = METHODS["full-comp-sg"].maker(stages, queries), np.full(len(queries), top)
    spark = stages.store.session.spark
    cost, ours = warmed(
        lambda: distribution.rank(spark, "", make, queries, terms, depth, config.lang, stages.tasks)
    )
    matrix, asked = (
        compose(some.content(vocabulary), stages.vectors("sg")) for some in (terms, queries)
    )
    matrix, sample = matrix[matrix.any(axis=1)], np.flatnonzero(asked.any(axis=1))[::_SAMPLED]
    with watch() as baseline:
        best = [recipe.top(asked[row], matrix, top + 1) for row in sample]
    baseline.seconds *= _SAMPLED
    # Terms with the same content words tie, so scores are compared. The first is the query's own.
    theirs = [matrix[rows[1:]] @ asked[row] for row, rows in zip(sample, best, strict=True)]
    scores = ours.to_pandas().pivot(index="query_id", columns="rank", values="score")
    np.testing.assert_allclose(scores.loc[queries.ids[sample]], theirs, atol=1e-5)
    return cost, baseline
