"""The text that a model trains on: content words, within the token budget, in a fixed order."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from mwtsyn_spark.arrays import Array, low_bits, pack
from mwtsyn_spark.config import EmbeddingsConfig
from mwtsyn_spark.corpus.sentences import sentence_numbers, word_ids
from mwtsyn_spark.corpus.vocabulary import END_ID, Vocabulary
from mwtsyn_spark.embeddings.phrasing import INSIDE, Phrasing
from mwtsyn_spark.languages.language import Kind
from mwtsyn_spark.spark import kernels

FEWEST_EPOCHS = 2

_SAMPLE = pa.schema({"hash": pa.int64(), "words": pa.binary()})
_PRIORITIES = pa.schema({"level": pa.int64(), "tokens": pa.float64()})
_LEVELS = 4096


def epochs(tokens: int, config: EmbeddingsConfig) -> int:
    """A larger corpus gets fewer passes, before any of it is left out."""
    if not config.token_budget:
        return config.epochs
    return min(config.epochs, max(FEWEST_EPOCHS, config.token_budget // max(tokens, 1)))


def training_text(
    sentences: DataFrame,
    vocabulary: Vocabulary,
    config: EmbeddingsConfig,
    phrasing: Phrasing | None = None,
) -> Array:
    """Word ids with END_ID after each sentence. The budget bounds what the driver holds."""
    shared = kernels.share(sentences, (vocabulary.kind, vocabulary.count))
    phrases = kernels.share(sentences, phrasing)
    sentences = sentences.select("hash", "words")

    def weigh(block: pa.Table) -> Iterator[pa.Table]:
        _, sizes, level = _prioritise(block, *shared.value)
        yield pa.table({"level": np.arange(_LEVELS), "tokens": np.bincount(level, sizes, _LEVELS)})

    cut = _LEVELS
    allowed = config.token_budget // min(FEWEST_EPOCHS, config.epochs)
    if 0 < allowed < vocabulary.count[vocabulary.kind <= Kind.NUMBER].sum():
        levels = kernels.map_blocks(sentences, weigh, _PRIORITIES).groupBy("level").sum("tokens")
        tokens = levels.toArrow().sort_by("level")[1].to_numpy()
        cut = int(np.searchsorted(np.cumsum(tokens), allowed, side="right"))

    def sample(block: pa.Table) -> Iterator[pa.Table]:
        words, sizes, level = _prioritise(block, *shared.value)
        if phrases.value:
            words = _phrased(word_ids(block), phrases.value)
            sizes = np.bincount(sentence_numbers(words)) - 1
        table = pa.table({"hash": block["hash"], "words": pack(words.astype(np.int32), sizes + 1)})
        yield table.filter((level < cut) & (sizes > 1))

    return word_ids(kernels.map_blocks(sentences, sample, _SAMPLE).toArrow().sort_by("hash"))


def _phrased(words: Array, phrasing: Phrasing) -> Array:
    tokens = phrasing(words)
    trained = (phrasing.vocabulary.kind[words] <= Kind.NUMBER) | (words == END_ID)
    return tokens[trained & (tokens != INSIDE)]


def _prioritise(block: pa.Table, kind: Array, count: Array) -> tuple[Array, Array, Array]:
    """Content words, their number per sentence, and each sentence's level: the lowest are kept.

    The level is a draw from the sentence's hash, scaled by how common its words are, so
    sentences with rare words are the last to go.
    """
    words = word_ids(block)
    words = words[(kind[words] <= Kind.NUMBER) | (words == END_ID)]
    sentence = sentence_numbers(words)
    sizes = np.bincount(sentence) - 1
    # A word seen once gets no vector, so it earns its sentence nothing.
    need = np.where(count > 1, 1 / np.maximum(count, 1) ** 0.75, 0)
    worth = np.bincount(sentence, need[words]) / np.maximum(sizes, 1) + 1e-9
    draw = (low_bits(block["hash"].to_numpy(), 24) + 1) / (1 << 24)
    # draw / worth lies between 2**-24 and 2**32, and those 56 octaves are spread over the levels.
    level = (np.log2(draw / worth) + 24) * (_LEVELS / 56)
    return words, sizes, np.clip(level, 0, _LEVELS - 1).astype(np.int64)
