"""Any ranker, run over blocks of queries in Spark tasks."""

from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from mwtsyn_spark.arrays import Array, place_in_run
from mwtsyn_spark.ranking.neighbours import Explained, Scored
from mwtsyn_spark.spark import kernels
from mwtsyn_spark.store import schemas
from mwtsyn_spark.terms.index import Terms

# Fixed, so that floating-point sums do not depend on the number of tasks.
BLOCK = 256

Ranker = Callable[[Terms, int], Scored | Explained]
"""Queries and a depth, to at least that many of each query's best candidates, where it has them."""


Maker = Callable[[Terms], Ranker]
"""Builds the ranker of some candidates. It travels to the tasks, so it must pickle."""


def blocks_of(queries: Terms) -> list[Array]:
    rows = np.arange(len(queries))
    return [rows[start : start + BLOCK] for start in rows[::BLOCK]]


def rank_block(ranker: Ranker, queries: Terms, candidates: Terms, depth: Array) -> pa.Table:
    """The columns of `candidates` that every method fills. `depth` is per query."""
    found = ranker(queries, int(depth.max()) + 1)
    found, details = found if isinstance(found, Explained) else (found, pa.table({}))
    found = found._replace(score=np.round(found.score.astype(np.float64), 6))
    is_other = queries.ids[found.query] != candidates.ids[found.candidate]
    rows = np.flatnonzero(is_other & np.isfinite(found.score))
    rows = rows[found.take(rows).best_rows(depth[found.query[rows]])]
    found = found.take(rows)
    return pa.table(
        {
            **{name: details[name].take(rows) for name in details.column_names},
            "query": queries.text.take(found.query),
            "rank": place_in_run(found.query) + 1,
            "query_id": queries.ids[found.query],
            "candidate": candidates.text.take(found.candidate),
            "candidate_id": candidates.ids[found.candidate],
            "score": found.score,
        }
    )


def rank(
    spark: SparkSession,
    method: str,
    make: Maker,
    queries: Terms,
    candidates: Terms,
    depth: Array,
    lang: str,
    tasks: int,
) -> DataFrame:
    """`make` is broadcast with the vectors that it holds, and builds the ranker in each task."""
    shared = spark.sparkContext.broadcast((make, queries, candidates, depth))

    def kernel(numbers: list[int]) -> Iterator[pa.Table]:
        make, queries, candidates, depth = shared.value
        ranker = make(candidates)
        all_blocks = blocks_of(queries)
        for rows in (all_blocks[number] for number in numbers):
            ranked = rank_block(ranker, queries.take(rows), candidates, depth[rows])
            constants = {"method": method, "lang": lang}
            for field in schemas.CANDIDATES:
                if field.name not in ranked.column_names:
                    value = pa.scalar(constants.get(field.name), field.type)
                    ranked = ranked.append_column(field, pa.repeat(value, len(ranked)))
            yield ranked

    return kernels.map_tasks(spark, len(blocks_of(queries)), tasks, kernel, schemas.CANDIDATES)
