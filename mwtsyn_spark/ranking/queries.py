"""Typed terms matched to the corpus, and the default choice of queries."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pyarrow as pa

from mwtsyn_spark.arrays import Array, lists, positions
from mwtsyn_spark.corpus.vocabulary import END_ID, RARE_ID, Vocabulary
from mwtsyn_spark.languages.language import Kind
from mwtsyn_spark.terms.index import Terms, pad, widen
from mwtsyn_spark.text.normaliser import Reading, likeliest, readings

ANSWERED = "answered"
MAX_WORDS = 12

Frequencies = Callable[[list[int]], Mapping[int, int]]


def match(
    texts: Sequence[str], terms: Terms, vocabulary: Vocabulary, frequencies: Frequencies
) -> Terms:
    """One row per text, which need not occur in the corpus. `text` stays as typed."""
    # A list of phrases wholly in capitals says nothing about which of its words are acronyms.
    shouts = len(texts) > 1 and "".join(texts).isupper() and " " in "".join(texts)
    options = [readings(text.lower() if shouts else text, vocabulary.lang) for text in texts]
    frequency = frequencies([reading.id for some in options for reading in some])
    chosen = [likeliest(some, frequency) for some in _known_first(options, vocabulary)]
    ids = np.array([reading.id for reading in chosen], np.int64)
    keys = [reading.keys if len(reading.keys) <= MAX_WORDS else () for reading in chosen]
    word_ids = vocabulary.ids(pa.array([key for some in keys for key in some], pa.string()))
    words = pad(lists(word_ids, np.array([len(some) for some in keys], np.int64)))
    # A known term takes its commonest spelling's words: "windfarm" is ranked as "wind farm".
    row = positions(ids, terms.ids)
    width = max(words.shape[1], terms.words.shape[1])
    return Terms(
        ids,
        pa.array(texts, pa.string()),
        np.array([frequency.get(reading.id, 0) for reading in chosen], np.int64),
        np.where(row >= 0, terms.termhood[row], 0),
        np.where(row[:, None] >= 0, widen(terms.words[row], width), widen(words, width)),
    )


def _known_first(options: list[list[Reading]], vocabulary: Vocabulary) -> list[list[Reading]]:
    """Readings made of the corpus's words come first: an unseen "HUB COST" is "hub cost"."""
    keys = pa.array({key for some in options for r in some for key in r.keys}, pa.string())
    unknown = set(keys.filter(vocabulary.ids(keys) == RARE_ID).to_pylist())
    return [sorted(some, key=lambda r: not unknown.isdisjoint(r.keys)) for some in options]


def best_multiword(terms: Terms, limit: int) -> Terms:
    return terms.take(np.flatnonzero(terms.length > 1)[:limit])


def of_known_words(queries: Terms) -> Terms:
    """The corpus has nothing to say of the others, though an encoder would answer them."""
    lacks_a_word = (queries.words == RARE_ID).any(axis=1) & (queries.frequency == 0)
    return queries.take(np.flatnonzero(~lacks_a_word))


def distinct(queries: Terms) -> Terms:
    """The first row of each text."""
    codes = queries.text.dictionary_encode().indices.to_numpy()
    return queries.take(np.sort(np.unique(codes, return_index=True)[1]))


def statuses(queries: Terms, answered: Array, vocabulary: Vocabulary, min_count: int) -> Array:
    words = queries.content(vocabulary)
    has_content = (vocabulary.kind[words] <= Kind.RARE).any(axis=1)
    too_rare = (words != END_ID) & (vocabulary.count[words] < min_count)
    reasons = {
        ANSWERED: answered,
        f"no content word, or over {MAX_WORDS} words": ~has_content,
        "a word is not in the corpus": (words == RARE_ID).any(axis=1),
        "a word is too rare in the corpus": too_rare.any(axis=1),
    }
    return np.select(list(reasons.values()), list(reasons), "no candidate found")
