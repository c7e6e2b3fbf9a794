"""gensim, one model per Spark task."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import DataFrame, SparkSession

from mwtsyn_spark.arrays import Array, lists, matrix
from mwtsyn_spark.config import EmbeddingsConfig
from mwtsyn_spark.corpus.vocabulary import END_ID
from mwtsyn_spark.embeddings.sampling import epochs
from mwtsyn_spark.spark import kernels
from mwtsyn_spark.store import schemas


def train(text: Array, model: str, config: EmbeddingsConfig) -> tuple[Array, Array]:
    """The ids that got a vector, and those vectors. `model` ends in "sg" or "cbow"."""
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
    skip_gram = model.endswith("sg")
    word2vec = Word2Vec(
        sg=int(skip_gram),
        hs=int(skip_gram),
        negative=config.negative if skip_gram else config.negative or 5,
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


def train_in_task(
    spark: SparkSession,
    shared: Broadcast[tuple[Array, pa.Array]],
    model: str,
    config: EmbeddingsConfig,
    timeout: float | None = None,
) -> DataFrame:
    """`shared` holds the text and a label per token. The task fails after `timeout` seconds."""

    def kernel(_: list[int]) -> Iterator[pa.Table]:
        text, labels = shared.value
        # gensim waits for ever if one of its threads dies, and cannot be interrupted. A failed
        # task ends its Python worker, and this thread with it.
        training = ThreadPoolExecutor(1).submit(train, text, model, config)
        if not wait([training], timeout).done:
            raise TimeoutError(f"still training after {timeout:g} s")
        ids, vectors = training.result()
        vector = lists(vectors.ravel(), np.full(len(ids), config.dimensions))
        yield pa.table([[model] * len(ids), labels.take(ids), vector, ids], schema=schemas.VECTORS)

    return kernels.map_tasks(spark, 1, 1, kernel, schemas.VECTORS)


def cost(model: str, config: EmbeddingsConfig) -> float:
    """Roughly, microseconds per token and epoch."""
    if not model.endswith("sg"):
        return 0.5 + config.dimensions * (config.window + 8) / 2000
    return 0.5 + (config.dimensions + 60) * (config.window + 1) * (config.negative + 10) / 4000


def by_word_id(vectors: pa.Table, words: int) -> Array:
    """One model's rows of the `vectors` table as a matrix. A word without a vector has zeros."""
    values = matrix(vectors["vector"])
    dense = np.zeros((words, max(values.shape[1], 1)), np.float32)
    if len(values):
        dense[vectors["word_id"].to_numpy()] = np.nan_to_num(values, posinf=0, neginf=0)
    return dense
