"""Counting with `explode` and `groupBy`, as one would in plain PySpark.

The baselines are spared all that can be prepared: they start from arrays of integer ids, which
already lack the words that each count ignores.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from mwtsyn_spark.arrays import Array, lists, pack
from mwtsyn_spark.corpus.sentences import sentence_numbers, word_ids
from mwtsyn_spark.corpus.vocabulary import Vocabulary
from mwtsyn_spark.languages.language import Kind
from mwtsyn_spark.spark import kernels

_IDS = pa.list_(pa.int32())
_ARRAYS = pa.schema({"content": _IDS, "words": _IDS, "kinds": pa.string()})
_LETTERS = {Kind.CONTENT: "C", Kind.NUMBER: "N", Kind.LINK: "L"}
_TERM = "^C(C|(?<=C)N|(?<!L)L)*(?<!L)$"


def prepare(sentences: DataFrame, vocabulary: Vocabulary) -> DataFrame:
    """Per sentence: its content words; and its words, with a letter for the kind of each."""
    kinds = vocabulary.kind
    letter = np.array([ord(_LETTERS.get(kind, ".")) for kind in Kind], np.uint8)

    def kernel(block: pa.Table) -> Iterator[pa.Table]:
        words = word_ids(block)
        kind, sentence = kinds[words], sentence_numbers(words)

        def lengths(kept: Array) -> Array:
            return np.bincount(sentence[kept], minlength=len(block))

        content = kind == Kind.CONTENT
        counted = (kind != Kind.ARTICLE) | (np.roll(kind, 1) != Kind.LINK)
        kept = [lists(words[some], lengths(some)) for some in (content, counted)]
        yield pa.table([*kept, pack(letter[kind[counted]], lengths(counted))], _ARRAYS.names)

    return kernels.map_blocks(sentences.select("words"), kernel, _ARRAYS)


def count_pairs(arrays: DataFrame, window: int) -> DataFrame:
    words = arrays.select("content", F.posexplode("content").alias("at", "word"))
    near = words.select("word", F.explode(F.slice("content", F.col("at") + 2, window)).alias("to"))
    low, high = F.least("word", "to").alias("low"), F.greatest("word", "to").alias("high")
    return near.groupBy(low, high).count()


def count_terms(arrays: DataFrame, max_length: int, hashed: bool = True) -> DataFrame:
    """By a hash of each term's words, which is faster than by the words."""
    starts = arrays.select("*", F.explode(F.sequence(F.lit(1), F.size("words"))).alias("at"))
    windows = starts.where(F.substring("kinds", "at", 1) == "C").select(
        F.slice("words", "at", max_length).alias("words"),
        F.substring("kinds", "at", max_length).alias("kinds"),
    )
    grams = windows.select("*", F.explode(F.sequence(F.lit(1), F.size("words"))).alias("length"))
    terms = grams.where(F.substring("kinds", 1, "length").rlike(_TERM))
    words = F.slice("words", 1, "length")
    return terms.groupBy((F.xxhash64(words) if hashed else words).alias("words")).count()
