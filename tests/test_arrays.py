from collections import Counter
from itertools import groupby

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from mwtsyn_spark import arrays

quick = settings(derandomize=True, max_examples=60, deadline=None)
pairs = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 9)), max_size=20)


def columns(rows):
    return np.array(rows, np.int64).reshape(-1, 2).T


@quick
@given(pairs)
def test_spans(rows):
    expected = [at for start, length in rows for at in range(start, start + length)]
    assert arrays.spans(*columns(rows)).tolist() == expected


@quick
@given(pairs)
def test_sum_by_key(rows):
    expected = Counter()
    for key, count in rows:
        expected[key] += count
    assert list(zip(*arrays.sum_by_key(*columns(rows)), strict=True)) == sorted(expected.items())


@quick
@given(pairs, st.integers(1, 3))
def test_first_of_each(rows, k):
    groups, order = columns(rows)
    expected = [row for group in range(6) for row in sorted(r for r in rows if r[0] == group)[:k]]
    assert [rows[at] for at in arrays.first_of_each(groups, k, [order])] == expected


def test_positions():
    assert arrays.positions(np.array([7, 1, -3]), np.array([-3, 7])).tolist() == [1, -1, 0]


def test_a_zero_vector_stays_zero():
    assert arrays.unit(np.array([[3.0, 4.0], [0, 0]])).tolist() == [[0.6, 0.8], [0, 0]]


@quick
@given(pairs, st.lists(st.integers(1, 4), min_size=6, max_size=6))
def test_largest_of_each(rows, limits):
    groups, values = columns(sorted(rows, key=lambda row: row[0]))
    kept = arrays.largest_of_each(groups, np.array(limits)[np.unique(groups)], values / 3)
    expected = arrays.first_of_each(groups, np.array(limits)[groups], [-values])
    assert np.flatnonzero(kept).tolist() == sorted(expected)


@quick
@given(st.lists(st.lists(st.integers(-99, 99), max_size=4), max_size=6), st.integers(0, 3))
def test_packed_lists_come_back_from_any_slice(rows, start):
    for dtype in (np.int8, np.int32, np.float32):
        values = np.array([value for row in rows for value in row], dtype)
        packed = arrays.pack(values, np.array([len(row) for row in rows], int))
        assert arrays.unpack(packed[start:], dtype).tolist() == sum(rows[start:], [])


@quick
@given(st.lists(st.integers(0, 2), max_size=20))
def test_runs_of(values):
    sizes = [len(list(run)) for _, run in groupby(values)]
    starts = [sum(sizes[:at]) for at in range(len(sizes))]
    assert [part.tolist() for part in arrays.runs_of(np.array(values))] == [starts, sizes]
