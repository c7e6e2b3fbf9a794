"""The paper's methods on word vectors: Full-Comp (2.3.2) and Semi-Comp (2.3.1)."""

from collections.abc import Callable

import numpy as np

from mwtsyn_spark.arrays import Array, unit
from mwtsyn_spark.corpus.vocabulary import END_ID, Vocabulary
from mwtsyn_spark.ranking.search import Scored, joined, nearest
from mwtsyn_spark.terms.index import Terms

_IN_CACHE = 2048

Similarity = Callable[[Array, Array], Array]
"""Of two components, each given as rows of word ids padded with END_ID. NaN where unknown."""


def compose(words: Array, vectors: Array) -> Array:
    """The unit sum of each row's word vectors: zeros if any of its words has none."""
    composed = np.empty((len(words), vectors.shape[1]), np.float32)
    for start in range(0, len(words), _IN_CACHE):
        some = words[start : start + _IN_CACHE]
        total, known = np.zeros_like(composed[: len(some)]), np.ones(len(some), bool)
        for column in some.T:
            rows = np.flatnonzero(column != END_ID)
            part = vectors[column[rows]]
            total[rows] += part
            known[rows] &= part.any(axis=1)
        composed[start : start + _IN_CACHE] = unit(total) * known[:, None]
    return composed


class FullComp:
    def __init__(self, candidates: Terms, vocabulary: Vocabulary, vectors: Array) -> None:
        self._vocabulary, self._vectors = vocabulary, vectors
        composed = compose(candidates.content(vocabulary), vectors)
        self._rows = np.flatnonzero(composed.any(axis=1))
        self._composed = composed[self._rows]

    def __call__(self, queries: Terms, depth: int) -> Scored:
        composed = compose(queries.content(self._vocabulary), self._vectors)
        rows = np.flatnonzero(composed.any(axis=1))
        found = nearest(composed[rows], self._composed, depth)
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
            swapped = (
                np.maximum.accumulate(differs, 1)
                & np.maximum.accumulate(differs[:, ::-1], 1)[:, ::-1]
            )
            score = self._similarity(
                np.where(swapped, ours, END_ID), np.where(swapped, theirs, END_ID)
            )
            scored = Scored(np.full(len(rows), query), rows, score.astype(np.float32))
            found.append(scored.take(np.isfinite(score)).best(depth))
        return joined(found)


def _anchors(words: Array) -> tuple[Array, Array]:
    length = (words != END_ID).sum(axis=1)
    return length << 32 | words[:, 0], length << 32 | words[np.arange(len(words)), length - 1]
