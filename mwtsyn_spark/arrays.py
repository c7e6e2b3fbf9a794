"""Whole-array steps that the kernels share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]

MIXER = np.uint64(0x9E3779B97F4A7C15)
"""2**64 over the golden ratio: multiplying by it spreads nearby integers over all 64 bits."""


def whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def offsets(lengths: Array) -> Array:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def spans(starts: Array, lengths: Array) -> Array:
    """The ranges `start .. start + length`, end to end."""
    edges = offsets(lengths)
    return np.arange(edges[-1]) + np.repeat(starts - edges[:-1], lengths)


def lists(values: pa.Array | Array, lengths: Array) -> pa.ListArray:
    return pa.ListArray.from_arrays(offsets(lengths).astype(np.int32), values)


def pack(values: Array, lengths: Array) -> pa.Array:
    """Lists as bytes. The JVM copies those whole, where it would convert a list item by item."""
    edges = (offsets(lengths) * values.itemsize).astype(np.int32)
    buffers = [None, pa.py_buffer(edges), pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.binary(), len(lengths), buffers)


def unpack(column: pa.Array | pa.ChunkedArray, dtype: DTypeLike) -> Array:
    """The values of all the packed rows, end to end."""
    column = whole(column.cast(pa.large_binary()))
    if not len(column):
        return np.empty(0, dtype)
    _, edges, data = column.buffers()
    first, last = np.frombuffer(edges, np.int64)[[column.offset, column.offset + len(column)]]
    return np.frombuffer(data[first:last], dtype)


def matrix(column: pa.Array | pa.ChunkedArray) -> Array:
    """A column of equally long lists."""
    values = pc.list_flatten(column).to_numpy()
    return values.reshape(len(column), len(values) // max(len(column), 1))


def to_key(high: Array, low: Array | int, bits: int = 32) -> Array:
    """Two integers as one, which numpy sorts and counts far faster. `low` must fit in `bits`."""
    return (high.astype(np.int64, copy=False) << bits) | low


def from_key(keys: Array, bits: int = 32) -> tuple[Array, Array]:
    return keys >> bits, low_bits(keys, bits)


def low_bits(values: Array, bits: int) -> Array:
    return values & ((1 << bits) - 1)


def unordered_key(one: Array, other: Array) -> Array:
    """The same for both orders of a pair."""
    return to_key(np.minimum(one, other), np.maximum(one, other))


def run_starts(*columns: Array) -> Array:
    """Where each run of equal rows begins."""
    changed = np.arange(len(columns[0])) == 0
    for column in columns:
        changed[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(changed)


def runs_of(values: Array) -> tuple[Array, Array]:
    """Where each run of equal values begins, and its length."""
    starts = run_starts(values)
    return starts, np.diff(starts, append=len(values))


def place_in_run(groups: Array) -> Array:
    """0, 1, 2, ... within each run of equal values."""
    return np.arange(len(groups)) - np.repeat(*runs_of(groups))


def first_of_each(groups: Array, k: int | Array, order: Sequence[Array]) -> Array:
    """The rows that come first in their group, sorted by group and then by `order`."""
    rows = np.lexsort((*reversed(order), groups))
    return rows[place_in_run(groups[rows]) < (k[rows] if isinstance(k, np.ndarray) else k)]


def largest_of_each(groups: Array, k: Array, values: Array) -> Array:
    """A mask of each run's `k` largest values, none negative. Of equal ones, the first are kept.

    Much faster than `first_of_each`: it sorts values, not rows, to learn each run's bar.
    """
    starts, sizes = runs_of(groups)
    run = np.repeat(np.arange(len(starts)), sizes)
    # Floats that are not negative have the order of their bits.
    key = to_key(run, np.iinfo(np.int32).max - values.astype(np.float32).view(np.int32))
    bar = np.sort(key)[starts + np.minimum(k, sizes) - 1][run]
    kept, tied = key < bar, np.flatnonzero(key == bar)
    room = k - np.add.reduceat(kept, starts, dtype=np.int64)
    kept[tied] = place_in_run(run[tied]) < room[run[tied]]
    return kept


def sum_by_key(keys: Array, counts: Array) -> tuple[Array, Array]:
    # Callers pass a few sorted runs end to end, which a stable sort only has to merge.
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    starts = run_starts(keys)
    return keys[starts], np.add.reduceat(counts[order], starts)


def positions(values: Array, within: Array) -> Array:
    """Each value's index in `within`, or -1."""
    found = pc.index_in(pa.array(values), value_set=pa.array(within))
    return found.fill_null(-1).to_numpy().astype(np.int64)


def dots(left: Array, right: Array) -> Array:
    """Row by row."""
    return np.einsum("ij,ij->i", left, right)


def unit(vectors: Array) -> Array:
    """Rows of length 1. A zero row stays zero, so no cosine is ever NaN."""
    norms = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.maximum(norms, 1e-12)
