"""Terms that were trained as single tokens, compared by cosine (paper 2.3.3)."""

import numpy as np

from mwtsyn_spark.arrays import Array, positions, unit
from mwtsyn_spark.ranking.neighbours import Scored, nearest
from mwtsyn_spark.terms.index import Terms


class Phrases:
    def __init__(self, candidates: Terms, term_ids: Array, vectors: Array) -> None:
        """`vectors` has one row per id of `term_ids`."""
        self._term_ids, self._vectors = term_ids, vectors
        self._rows, self._candidates = self._trained(candidates)

    def __call__(self, queries: Terms, depth: int) -> Scored:
        rows, vectors = self._trained(queries)
        found = nearest(vectors, self._candidates, depth)
        return Scored(rows[found.query], self._rows[found.candidate], found.score)

    def _trained(self, terms: Terms) -> tuple[Array, Array]:
        at = positions(terms.ids, self._term_ids)
        return np.flatnonzero(at >= 0), unit(self._vectors[at[at >= 0]])
