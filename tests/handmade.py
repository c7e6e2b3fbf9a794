"""Vocabularies and terms written out by hand, for testing kernels without Spark."""

import numpy as np
import pyarrow as pa

from mwtsyn_spark.corpus.vocabulary import END_ID, RARE_ID, Vocabulary
from mwtsyn_spark.languages.language import END, Kind, language
from mwtsyn_spark.terms.index import Terms, pad
from mwtsyn_spark.text.normaliser import normalise, word_hash


def vocabulary_of(texts, lang="en"):
    keys = [END, "<rare>", *sorted({key for text in texts for key in normalise(text, lang).keys})]
    kind = np.array([language(lang).kind(key) for key in keys], np.int8)
    kind[RARE_ID] = Kind.RARE
    shift, value = np.array([word_hash(key, lang) for key in keys], np.uint64).T
    count = np.full(len(keys), 5)
    return Vocabulary(lang, pa.array(keys), pa.array(keys), kind, count, shift, value, {})


def ids_of(text, vocabulary):
    keys = normalise(text, vocabulary.lang).keys
    return vocabulary.ids(pa.array(keys, pa.string())).tolist()


def terms_of(texts, vocabulary, frequency=5, termhood=0.5):
    return Terms(
        np.array([normalise(text, vocabulary.lang).id for text in texts], np.int64),
        pa.array(texts, pa.string()),
        np.broadcast_to(frequency, len(texts)),
        np.broadcast_to(termhood, len(texts)),
        pad(pa.array([ids_of(text, vocabulary) for text in texts], pa.list_(pa.int32()))),
    )


def text_of(sentences, vocabulary):
    ids = [word for sentence in sentences for word in (*ids_of(sentence, vocabulary), END_ID)]
    return np.array(ids, np.int32)
