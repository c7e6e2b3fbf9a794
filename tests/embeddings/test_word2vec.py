import numpy as np
import pytest

from mwtsyn_spark.config import EmbeddingsConfig
from mwtsyn_spark.corpus.vocabulary import END_ID
from mwtsyn_spark.embeddings.word2vec import train

SMALL = EmbeddingsConfig(dimensions=8, epochs=5, sample=0)


def two_topics():
    """Words 2 to 5 never meet words 6 to 9, and word 10 occurs once."""
    draw = np.random.default_rng(0)
    sentences = draw.integers(2, 6, (400, 5)) + 4 * (np.arange(400)[:, None] % 2)
    sentences[:, -1] = END_ID
    sentences[0, 0] = 10
    return sentences.ravel()


@pytest.mark.parametrize("model", ["sg", "cbow"])
def test_words_of_one_topic_end_up_together(model):
    ids, vectors = train(two_topics(), model, SMALL)
    assert ids.tolist() == list(range(2, 10))
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    assert max(distances[:4, :4].max(), distances[4:, 4:].max()) < distances[:4, 4:].min()


def test_the_seed_alone_decides_the_vectors():
    first, again, other = (
        train(two_topics(), "sg", SMALL.model_copy(update={"seed": seed}))[1] for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)


def test_a_vocabulary_of_one_word_gives_no_vectors_instead_of_hanging():
    ids, vectors = train(np.array([2, 2, 2, END_ID]), "sg", SMALL)
    assert (len(ids), vectors.shape) == (0, (0, 8))
