"""Exact nearest neighbours, by blocked matrix products."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from mwtsyn_spark.arrays import Array, first_of_each, place_in_run

_COLUMNS = 4096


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
    return np.concatenate([theirs[some] @ one for one, some in zip(ours, rows, strict=True)])


def nearest(queries: Array, candidates: Array, k: int) -> Scored:
    """Each query's `k` largest dot products, best first."""
    bar = np.full(len(queries), -np.inf, np.float32)
    kept: list[Scored] = []
    for number, start in enumerate(range(0, len(candidates), _COLUMNS), 1):
        scores = queries @ candidates[start : start + _COLUMNS].T
        if number == 1 and scores.shape[1] > k:
            bar = np.partition(scores, -k, axis=1)[:, -k]
        # Only what beats the k-th best so far is ever sorted.
        hits = np.flatnonzero(scores >= bar[:, None] if number == 1 else scores > bar[:, None])
        row, column = np.divmod(hits, scores.shape[1])
        kept.append(Scored(row, column + start, scores.ravel()[hits]))
        if number in (4, 16, 64):
            kept = [best := joined(kept).best(k)]
            last = best.take(place_in_run(best.query) == k - 1)
            bar[last.query] = last.score
    return joined(kept).best(k)
