"""The paper's methods on word vectors: Full-Comp (2.3.2) and Semi-Comp (2.3.1)."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from mwtsyn_spark.arrays import Array, to_key, unit
from mwtsyn_spark.corpus.vocabulary import END_ID, Vocabulary
from mwtsyn_spark.ranking.neighbours import Scored, best_of, in_parts, joined
from mwtsyn_spark.terms.index import Terms, last_words

Similarity = Callable[[Array, Array], Array]
"""Of two components, each given as rows of word ids padded with END_ID. NaN where unknown."""


def summed(words: Array, vectors: Array) -> Array:
    """The sum of each row's word vectors: zeros if any of its words has none."""
    total = np.zeros((len(words), vectors.shape[1]), np.float32)
    known = np.ones(len(words), bool)
    for column in words.T:
        rows = np.flatnonzero(column != END_ID)
        part = vectors[column[rows]]
        total[rows] += part
        known[rows] &= part.any(axis=1)
    return total * known[:, None]


def compose(words: Array, vectors: Array) -> Array:
    return unit(summed(words, vectors))


class FullComp:
    """A cosine with a sum of words is a weighted sum of the products with each word.

    Words are far fewer than terms, so only they are multiplied out, and no term's vector is kept.
    """

    def __init__(self, candidates: Terms, vocabulary: Vocabulary, vectors: Array) -> None:
        self._vocabulary, self._vectors = vocabulary, vectors
        words = candidates.content(vocabulary)
        lengths = [np.linalg.norm(summed(some, vectors), axis=1) for some in in_parts(words)]
        length = np.concatenate([np.empty(0, np.float32), *lengths])
        self._rows = np.flatnonzero(length)
        words, length = words[self._rows], length[self._rows]
        row, place = np.nonzero(words != END_ID)
        used, column = np.unique(words[row, place], return_inverse=True)
        weights = sparse.csr_array((1 / length[row], (row, column)), (len(words), len(used)))
        self._used, self._weights = vectors[used], in_parts(weights)

    def __call__(self, queries: Terms, depth: int) -> Scored:
        composed = compose(queries.content(self._vocabulary), self._vectors)
        rows = np.flatnonzero(composed.any(axis=1))
        by_word = self._used @ composed[rows].T
        found = best_of((weights @ by_word for weights in self._weights), depth)
        return Scored(rows[found.query], self._rows[found.candidate], found.score)


def vector_similarity(vectors: Array) -> Similarity:
    def similarity(left: Array, right: Array) -> Array:
        a, b = compose(left, vectors), compose(right, vectors)
        return np.where(a.any(axis=1) & b.any(axis=1), np.einsum("ij,ij->i", a, b), np.nan)

    return similarity


class SemiComp:
    """Keep a term's head or its expansion, and score the swap of the other component.

    A candidate has as many content words as the query and shares its first or its last. The
    swapped component is what lies between their common beginning and their common end.
    """

    def __init__(self, candidates: Terms, vocabulary: Vocabulary, similarity: Similarity) -> None:
        self._vocabulary, self._similarity = vocabulary, similarity
        self._words = candidates.content(vocabulary)
        self._indexes = []
        for keys in _anchors(self._words):
            order = np.argsort(keys, kind="stable")
            self._indexes.append((keys[order], order))

    def __call__(self, queries: Terms, depth: int) -> Scored:
        found = []
        words = queries.content(self._vocabulary)
        for query, anchors in enumerate(zip(*_anchors(words), strict=True)):
            length = int((words[query] != END_ID).sum())
            sharing = [
                order[slice(*np.searchsorted(keys, [anchor, anchor + 1]))]
                for anchor, (keys, order) in zip(anchors, self._indexes, strict=True)
            ]
            rows = np.union1d(*sharing)
            if length < 2 or not len(rows):
                continue
            ours, theirs = words[query, :length], self._words[rows, :length]
            differs = ours != theirs
            from_first = np.maximum.accumulate(differs, 1)
            swapped = from_first & np.maximum.accumulate(differs[:, ::-1], 1)[:, ::-1]
            score = self._similarity(*(np.where(swapped, side, END_ID) for side in (ours, theirs)))
            scored = Scored(np.full(len(rows), query), rows, score.astype(np.float32))
            found.append(scored.take(np.isfinite(score)).best(depth))
        return joined(found)


def _anchors(words: Array) -> tuple[Array, Array]:
    """Keys shared by terms of one length that start alike, and by those that end alike."""
    length = (words != END_ID).sum(axis=1)
    return to_key(length, words[:, 0]), to_key(length, last_words(words))
