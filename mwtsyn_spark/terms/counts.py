"""How often each possible term occurs, and how often is enough."""

import math
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from mwtsyn_spark.arrays import Array, sum_by_key
from mwtsyn_spark.config import TermsConfig
from mwtsyn_spark.corpus.sentences import word_ids
from mwtsyn_spark.corpus.vocabulary import Vocabulary
from mwtsyn_spark.spark import kernels
from mwtsyn_spark.store import schemas
from mwtsyn_spark.terms.occurrences import occurrences


def count_terms(
    sentences: DataFrame, vocabulary: Vocabulary, max_length: int, buckets: int
) -> DataFrame:
    shared = kernels.share(sentences, vocabulary)

    def scatter(block: pa.Table) -> Iterator[tuple[str, pa.Table, Array]]:
        found = occurrences(word_ids(block), shared.value, max_length)
        ids, counts = np.unique(found.term, return_counts=True)
        yield "counts", pa.table({"id": ids, "count": counts.astype(np.int32)}), ids

    def gather(parts: kernels.Parts) -> pa.Table:
        ids, counts = (column.to_numpy() for column in parts["counts"].columns)
        return pa.table(list(sum_by_key(ids, counts.astype(np.int64))), schema=schemas.TERM_COUNTS)

    return kernels.exchange(
        sentences.select("words"), scatter, gather, schemas.TERM_COUNTS, buckets
    )


def wanted_floor(corpus_words: int, config: TermsConfig) -> int:
    """1 up to 100,000 words, 2 up to 1.6 million, 3 up to 8 million, 10 at a billion."""
    return config.min_frequency or max(1, math.ceil((corpus_words / 100_000) ** 0.25))


def affordable_floor(rows: DataFrame, column: str, wanted: int, most: int) -> int:
    """The lowest floor on a column of counts, from `wanted` up, that leaves at most `most` rows."""
    histogram = rows.where(rows[column] >= wanted).groupBy(column).count().collect()
    total = 0
    for frequency, number in sorted(histogram, reverse=True):
        total += number
        if total > most:
            return int(frequency) + 1
    return wanted
