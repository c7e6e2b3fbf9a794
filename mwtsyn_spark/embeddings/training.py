"""gensim, one model per Spark task."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from mwtsyn_spark import kernels, tables
from mwtsyn_spark.arrays import Array, lists, matrix
from mwtsyn_spark.config import EmbeddingsConfig
from mwtsyn_spark.corpus.vocabulary import END_ID
from mwtsyn_spark.embeddings.sampling import epochs


def train(text: Array, model: str, config: EmbeddingsConfig) -> tuple[Array, Array]:
    """The ids that got a vector, and those vectors. `model` is "sg" or "cbow"."""
    from gensim.models import Word2Vec  # slow to import, and only this task needs it

    counts = np.bincount(text, minlength=1)
    counts[END_ID] = 0
    ids = np.flatnonzero(counts >= config.min_count)
    if len(ids) < 2:  # hierarchical softmax would wait for ever on a tree of one word
        return ids[:0], np.empty((0, config.dimensions), np.float32)
    # A list, not a generator: gensim hangs if its iterator raises.
    names = np.array([str(number) for number in range(len(counts))], dtype=object)
    ends = np.flatnonzero(text == END_ID).tolist()
    flat = names[text].tolist()
    sentences = [flat[start + 1 : end] for start, end in zip([-1, *ends], ends, strict=False)]
    word2vec = Word2Vec(
        sg=int(model == "sg"),
        hs=int(model == "sg"),
        negative=config.negative if model == "sg" else config.negative or 5,
        vector_size=config.dimensions,
        window=config.window,
        sample=config.sample,
        min_count=1,
        seed=config.seed,
        workers=1,  # more would make the vectors differ from run to run
    )
    word2vec.build_vocab_from_freq(dict(zip(names[ids], counts[ids].tolist(), strict=True)))
    passes = epochs(len(text) - len(ends), config)
    word2vec.train(sentences, total_examples=len(sentences), epochs=passes)
    return ids, word2vec.wv[names[ids].tolist()]


def train_models(
    spark: SparkSession,
    text: Array,
    labels: pa.Array,
    models: Sequence[str],
    config: EmbeddingsConfig,
) -> DataFrame:
    shared = spark.sparkContext.broadcast((text, labels))

    def kernel(numbers: list[int]) -> Iterator[pa.Table]:
        text, labels = shared.value
        for model in (models[number] for number in numbers):
            ids, vectors = train(text, model, config)
            vector = lists(vectors.ravel(), np.full(len(ids), config.dimensions))
            yield pa.table(
                [[model] * len(ids), labels.take(ids), vector, ids], schema=tables.VECTORS
            )

    return kernels.map_tasks(spark, len(models), len(models), kernel, tables.VECTORS)


def by_word_id(vectors: pa.Table, words: int) -> Array:
    """One model's rows of the `vectors` table as a matrix. A word without a vector has zeros."""
    values = matrix(vectors["vector"])
    dense = np.zeros((words, max(values.shape[1], 1)), np.float32)
    if len(values):
        dense[vectors["word_id"].to_numpy()] = np.nan_to_num(values, posinf=0, neginf=0)
    return dense
