"""Exact nearest neighbours, by blocked matrix products."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
from scipy import sparse

from mwtsyn_spark.arrays import Array, first_of_each, place_in_run

_PART = 4096
Rows = TypeVar("Rows", Array, sparse.csr_array)


class Scored(NamedTuple):
    """Parallel arrays: a query's row, a candidate's row, and their score."""

    query: Array
    candidate: Array
    score: Array

    def take(self, rows: Array) -> "Scored":
        return Scored(*(column[rows] for column in self))

    def best_rows(self, k: int | Array) -> Array:
        return first_of_each(self.query, k, (-self.score, self.candidate))

    def best(self, k: int | Array) -> "Scored":
        return self.take(self.best_rows(k))


class Explained(NamedTuple):
    scored: Scored
    details: pa.Table
    """Further columns of `candidates`, one row per pair."""


def joined(parts: list[Scored]) -> Scored:
    nothing = Scored(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.float32))
    return Scored(*map(np.concatenate, zip(nothing, *parts, strict=True)))


def products(ours: Array, theirs: Array, query: Array, candidate: Array) -> Array:
    """Per pair, `theirs[candidate] @ ours[query]`. The queries ascend."""
    rows = np.split(candidate, np.searchsorted(query, np.arange(1, len(ours))))
    return np.concatenate(
        [theirs.take(some, axis=0) @ one for one, some in zip(ours, rows, strict=True)]
    )


def nearest(queries: Array, candidates: Array, k: int) -> Scored:
    """Each query's `k` largest dot products, best first."""
    return best_of((part @ queries.T for part in in_parts(candidates)), k)


def in_parts(rows: Rows) -> list[Rows]:
    """Small enough for their scores to stay in the processor's cache."""
    return [rows[start : start + _PART] for start in range(0, rows.shape[0], _PART)]


def best_of(parts: Iterable[Array], k: int) -> Scored:
    """Each query's `k` best. A part holds the next candidates' scores, a column for each query."""
    kept: list[Scored] = []
    for number, scores in enumerate(parts):
        # Only what beats the k-th best so far is ever sorted.
        if number == 0:
            bar = np.full(scores.shape[1], -np.inf, np.float32)
            if len(scores) > k:
                bar[:] = np.partition(scores.T.copy(), -k)[:, -k]
        hits = np.flatnonzero(scores > bar if number else scores >= bar)
        candidate, query = np.divmod(hits, scores.shape[1])
        kept.append(Scored(query, candidate + number * _PART, scores.ravel()[hits]))
        if number in (3, 15, 63):  # raising the bar costs a sort, and gains less each time
            kept = [best := joined(kept).best(k)]
            kth = best.take(place_in_run(best.query) == k - 1)
            bar[kth.query] = kth.score
    return joined(kept).best(k)
