"""Which candidates a listed term is ranked against.

`open`: all the corpus's terms, as a user gets them.
`paper`: the frequent terms of the query's length, and the listed synonyms even if the corpus lacks
them. Every rare candidate is then an answer, so it only suits methods that cannot see frequency.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from mwtsyn_spark.arrays import Array
from mwtsyn_spark.corpus.vocabulary import END_ID, Vocabulary
from mwtsyn_spark.evaluation.metrics import DEPTH, References, reference_ranks
from mwtsyn_spark.evaluation.seen import seen_pairs
from mwtsyn_spark.ranking.distribution import Maker, blocks_of, rank_block
from mwtsyn_spark.spark import kernels
from mwtsyn_spark.store import schemas
from mwtsyn_spark.terms.index import Terms

NAMES = ("paper", "open")

_ANY_LENGTH = -1

Labels = Mapping[str, Any]
"""The method, and the cell if it has one."""


@dataclass(frozen=True)
class Protocol:
    name: str
    lang: str
    references: References
    same_length: Array
    """Per pair: whether its sides have as many content words."""
    candidates: Terms
    contests: list[tuple[Terms, Terms]]
    """Queries, and the candidates that they are ranked against."""

    def rank(self, make: Maker) -> pa.Table:
        parts = []
        for queries, candidates in self.contests:
            ranker = make(candidates)
            for block in map(queries.take, blocks_of(queries)):
                parts.append(rank_block(ranker, block, candidates, np.full(len(block), DEPTH)))
        return pa.concat_tables(parts)

    def locate(
        self, ranking: pa.Table, labels: Labels, trained: Collection[str] | None = ()
    ) -> pa.Table:
        """Where a ranking put each listed synonym. `trained` is None if the model does not say."""
        ranks = reference_ranks(self.references, ranking, self.candidates)
        ranks = ranks.append_column("same_length", pa.array(self.same_length))
        pairs = zip(ranks["query"].to_pylist(), ranks["synonym"].to_pylist(), strict=True)
        seen = [None] * len(ranks) if trained is None else seen_pairs(pairs, trained, self.lang)
        ranks = ranks.append_column("trained_on", pa.array(seen, pa.bool_()))
        for name in ("method", "protocol", *schemas.CELL.names):
            value = self.name if name == "protocol" else labels.get(name)
            field = schemas.GRID_RANKS.field(name)
            ranks = ranks.append_column(field, pa.repeat(pa.scalar(value, field.type), len(ranks)))
        return ranks


def define(
    name: str, references: References, terms: Terms, vocabulary: Vocabulary, floor: int
) -> Protocol:
    def length(some: Terms) -> Array:
        return (some.content(vocabulary) != END_ID).sum(axis=1)

    same_length = length(references.queries) == length(references.synonyms)
    queries = references.queries.by_id()
    if name == "open":
        return Protocol(name, vocabulary.lang, references, same_length, terms, [(queries, terms)])
    # In the order of their ids, so that a tie says nothing about frequency either.
    pool = terms.take(np.flatnonzero(terms.frequency >= floor)).join(references.synonyms).by_id()
    varies = np.isin(queries.ids, references.queries.ids[~same_length])
    wanted, offered = np.where(varies, _ANY_LENGTH, length(queries)), length(pool)
    contests = [
        (
            queries.take(np.flatnonzero(wanted == words)),
            pool.take(np.flatnonzero((offered == words) | (words == _ANY_LENGTH))),
        )
        for words in np.unique(wanted)
    ]
    return Protocol(name, vocabulary.lang, references, same_length, pool, contests)


def evaluate(
    spark: SparkSession,
    groups: Sequence[Sequence[tuple[Labels, Maker]]],
    protocols: Sequence[Protocol],
) -> DataFrame:
    """The reference ranks of each method under each protocol, in one task per group."""
    shared = spark.sparkContext.broadcast((groups, protocols))

    def kernel(numbers: list[int]) -> Iterator[pa.Table]:
        groups, protocols = shared.value
        for labels, maker in (entry for number in numbers for entry in groups[number]):
            make = copy(maker)  # what it loads must not live as long as the broadcast
            for protocol in protocols:
                yield protocol.locate(protocol.rank(make), labels)

    return kernels.map_tasks(spark, len(groups), len(groups), kernel, schemas.GRID_RANKS)
