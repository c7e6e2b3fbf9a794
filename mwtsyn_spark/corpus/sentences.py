"""Sentences of word ids: the table that every later stage reads."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash
from pyspark.sql import DataFrame

from mwtsyn_spark.arrays import Array, pack, unpack
from mwtsyn_spark.corpus.analysis import split_keys, split_sentences
from mwtsyn_spark.corpus.vocabulary import END_ID, Vocabulary
from mwtsyn_spark.spark import kernels

# `words` holds packed int32 ids, END_ID last.
SENTENCES = pa.schema(
    {
        "hash": pa.int64(),
        "paragraph": pa.int64(),
        "source": pa.string(),
        "tokens": pa.string(),
        "words": pa.binary(),
    }
)


def encode(paragraphs: DataFrame, vocabulary: Vocabulary) -> DataFrame:
    shared = kernels.share(paragraphs, vocabulary)

    def kernel(block: pa.Table) -> Iterator[pa.Table]:
        yield encode_block(block, shared.value)

    return kernels.map_blocks(paragraphs, kernel, SENTENCES, 32 << 20)


def encode_block(block: pa.Table, vocabulary: Vocabulary) -> pa.Table:
    sentences = split_sentences(block["keys"])
    keys = split_keys(sentences)
    per_paragraph = pc.count_substring(block["keys"], "\n").to_numpy() + 1
    paragraph = np.repeat(np.arange(len(block)), per_paragraph)
    return pa.table(
        {
            "hash": _hashes(sentences),
            "paragraph": _hashes(block["keys"])[paragraph],
            "source": block["source"].take(paragraph),
            "tokens": split_sentences(block["tokens"]),
            "words": pack(vocabulary.ids(keys.flatten()), pc.list_value_length(keys).to_numpy()),
        }
    )


def _hashes(texts: pa.Array | pa.ChunkedArray) -> Array:
    hashes = map(xxhash.xxh3_64_intdigest, texts.cast(pa.binary()).to_pylist())
    return (np.fromiter(hashes, np.uint64) >> np.uint64(1)).astype(np.int64)


def word_ids(block: pa.Table) -> Array:
    """The ids of all the block's sentences, end to end."""
    return unpack(block["words"], np.int32)


def sentence_numbers(words: Array) -> Array:
    """The row that each id came from."""
    ends = words == END_ID
    return np.cumsum(ends, dtype=np.int32) - ends
