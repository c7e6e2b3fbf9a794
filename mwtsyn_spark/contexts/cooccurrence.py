"""Which content words occur near which, within a sentence."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from mwtsyn_spark.arrays import Array, from_key, unordered_key
from mwtsyn_spark.config import ContextsConfig
from mwtsyn_spark.contexts.association import weights
from mwtsyn_spark.corpus.sentences import sentence_numbers, word_ids
from mwtsyn_spark.corpus.vocabulary import Vocabulary
from mwtsyn_spark.languages.language import Kind
from mwtsyn_spark.spark import kernels
from mwtsyn_spark.store import schemas

# A word and a context share one int64, the smaller id first: each pair is shuffled once.
_PAIR_COUNTS = pa.schema({"pair": pa.int64(), "count": pa.int64()})
_MARGINS = pa.schema({"word_id": pa.int64(), "total": pa.float64()})


def pairs_in_window(words: Array, kind: Array, window: int) -> Iterator[tuple[Array, Array]]:
    content = kind[words] == Kind.CONTENT
    ids, sentence = words[content].astype(np.int64), sentence_numbers(words)[content]
    for gap in range(1, window + 1):
        together = sentence[gap:] == sentence[:-gap]
        yield ids[:-gap][together], ids[gap:][together]


def count_pairs(
    sentences: DataFrame, vocabulary: Vocabulary, config: ContextsConfig, buckets: int
) -> DataFrame:
    kind = kernels.share(sentences, vocabulary.kind)

    def pairs(block: pa.Table) -> Array:
        near = pairs_in_window(word_ids(block), kind.value, config.window)
        return np.concatenate([unordered_key(a, b) for a, b in near])

    block_bytes = 3 * kernels.BLOCK_BYTES // max(config.window, 3)
    return kernels.count_keys(sentences.select("words"), pairs, _PAIR_COUNTS, buckets, block_bytes)


def margins(sentences: DataFrame, vocabulary: Vocabulary, config: ContextsConfig) -> Array:
    """Per word id, the sum of its counts with all contexts."""
    kind = kernels.share(sentences, vocabulary.kind)

    def kernel(block: pa.Table) -> Iterator[pa.Table]:
        near = pairs_in_window(word_ids(block), kind.value, config.window)
        total = sum(np.bincount(side, minlength=len(kind.value)) for pair in near for side in pair)
        seen = np.flatnonzero(total)
        yield pa.table({"word_id": seen, "total": np.take(total, seen)})

    partial_sums = kernels.map_blocks(sentences.select("words"), kernel, _MARGINS)
    summed = partial_sums.groupBy("word_id").sum("total")
    word_id, total = (column.to_numpy() for column in summed.toArrow().columns)
    return np.bincount(word_id, total, len(vocabulary))


def cooccurrence(
    sentences: DataFrame, vocabulary: Vocabulary, config: ContextsConfig, buckets: int
) -> DataFrame:
    """Both directions of every pair, with its count and weights."""
    shared = kernels.share(sentences, (vocabulary.words, margins(sentences, vocabulary, config)))

    def kernel(block: pa.Table) -> Iterator[pa.Table]:
        labels, totals = shared.value
        low, high = from_key(block["pair"].to_numpy())
        # A word near itself is seen from both of its occurrences.
        count = block["count"].to_numpy() * (1 + (low == high))
        values = {"count": count, **weights(count, totals[low], totals[high], totals.sum())}
        for word, context, rows in ((low, high, low <= high), (high, low, low < high)):
            ids = {"word_id": word[rows], "context_id": context[rows]}
            names = {"word": labels.take(word[rows]), "context": labels.take(context[rows])}
            yield pa.table(ids | names | {name: column[rows] for name, column in values.items()})

    counts = count_pairs(sentences, vocabulary, config, buckets)
    return kernels.map_blocks(counts, kernel, schemas.COOCCURRENCE, 4 << 20)
