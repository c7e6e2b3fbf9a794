"""The patterns found in the text, as sparse matrices between terms."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from mwtsyn_spark.arrays import Array, first_of_each, runs_of, unordered_key, whole
from mwtsyn_spark.fusion.mining.patterns import CUE_NUMBERS, NAMING, PATTERNS
from mwtsyn_spark.terms.index import Terms

_QUOTED = ["sentence", "source"]
_HUB = 60
"""A term with more partners than this, such as "see" or "Table 1", names none of them."""


class Links:
    """Every matrix has one more row and column, which are empty: they serve for row -1."""

    def __init__(self, patterns: pa.Table, terms: Terms) -> None:
        left, right, cue, count, clean = (
            patterns[n].to_numpy() for n in ("left", "right", "cue", "count", "clean")
        )
        shape = (len(terms) + 1,) * 2

        def directed(values: Array, rows: Array) -> sparse.csr_array:
            places = left[rows], right[rows]
            return sparse.csr_array((values[rows].astype(np.float32), places), shape)

        def both_ways(values: Array, rows: Array) -> sparse.csr_array:
            matrix = directed(values, rows)
            return (matrix + matrix.T).tocsr()

        self.by_cue = {name: both_ways(count, cue == CUE_NUMBERS[name]) for name in CUE_NUMBERS}
        self.clean = {name: both_ways(clean, cue == CUE_NUMBERS[name]) for name in NAMING}
        self.kind_of = directed(count, cue == CUE_NUMBERS["kind"])

        # Of the nested terms before a bracket, the one meant is seldom seen apart from the rest.
        share = count / np.sqrt(terms.frequency[left] * terms.frequency[right])
        trust = np.where(cue == CUE_NUMBERS["either"], 0.3, 1)  # "X or Y" is often two things
        strength = (clean + 0.25 * count) ** 0.5 * share**0.5 * trust
        self.naming = both_ways(strength, cue < len(NAMING))
        self.naming_degree = self.naming.sum(axis=1)
        self.naming_best = self.naming.max(axis=1).toarray()

        glosses = both_ways(strength, cue < CUE_NUMBERS["either"])
        best = np.maximum(glosses.max(axis=1).toarray(), 1e-6)
        partners = np.diff(glosses.indptr)
        self._to_shared = glosses
        scale = ((partners <= _HUB) / best).astype(np.float32)
        self._from_shared = (sparse.diags_array(scale) @ glosses).tocsr()

        # The cleanest use of a naming cue stands for each pair of terms.
        quotable = np.flatnonzero(cue < len(NAMING))
        pair = unordered_key(left, right)
        order = (cue == CUE_NUMBERS["either"], -clean, -count, cue, left)
        chosen = quotable[first_of_each(pair[quotable], 1, [key[quotable] for key in order])]
        self._quoted_pairs = np.append(pair[chosen], np.iinfo(np.int64).max)  # ends any search
        self._quotations = patterns.select(_QUOTED).take(chosen).combine_chunks()

    def quotation(self, a: Array, b: Array) -> pa.Table:
        """Per pair, a `sentence` that relates them and its `source`, or nulls."""
        pair = unordered_key(a, b)
        at = np.searchsorted(self._quoted_pairs, pair)
        return self._quotations.take(pa.array(at, mask=self._quoted_pairs[at] != pair))

    def through(self, rows: Array) -> sparse.csr_array:
        """Terms that share a gloss or an abbreviation with each of these."""
        return self._to_shared[rows] @ self._from_shared


def quoting(rows: Array) -> dict[str, pc.Expression]:
    """The columns to read of `patterns`, with a sentence only where it tells of these terms."""
    told = pc.field("left").isin(rows) | pc.field("right").isin(rows)
    nothing = pa.scalar(None, pa.string())
    return {
        name: pc.if_else(told, pc.field(name), nothing) if name in _QUOTED else pc.field(name)
        for name in PATTERNS.names
    }


def compact(patterns: pa.Table) -> pa.Table:
    """In a fixed order, and with each sentence once: it serves many nested pairs of terms."""
    columns = {
        name: whole(patterns[name].dictionary_encode() if name in _QUOTED else patterns[name])
        for name in patterns.column_names
    }
    return pa.table(columns).sort_by([(name, "ascending") for name in ("cue", "left", "right")])


def cells(matrix: sparse.csr_array, rows: Array, columns: Array) -> Array:
    """Fast when equal rows come together."""
    if not len(rows):
        return np.empty(0, np.float32)
    # scipy bisects a row only when it is asked for a good share of the matrix. Else it scans it.
    starts, sizes = runs_of(rows)
    some = matrix[rows[starts]]
    some.sort_indices()
    return some[np.repeat(np.arange(len(starts)), sizes), columns]
