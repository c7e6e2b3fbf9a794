"""How often each possible term occurs, and how often is enough."""

import math

import pyarrow as pa
from pyspark.sql import DataFrame

from mwtsyn_spark.arrays import Array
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

    def term_ids(block: pa.Table) -> Array:
        return occurrences(word_ids(block), shared.value, max_length).term

    return kernels.count_keys(sentences.select("words"), term_ids, schemas.TERM_COUNTS, buckets)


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
