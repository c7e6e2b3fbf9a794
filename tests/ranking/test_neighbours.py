import numpy as np
import pytest

from mwtsyn_spark.ranking.neighbours import nearest


@pytest.mark.parametrize(("queries", "candidates"), [(0, 5), (3, 0), (3, 4), (5, 70_000)])
def test_nearest_equals_a_full_sort(queries, candidates):
    # Small whole numbers: exact sums, and many ties, which go to the earlier candidate.
    draw = np.random.default_rng(0)
    left, right = (draw.integers(-9, 9, (n, 4)).astype(np.float32) for n in (queries, candidates))
    expected = [
        (query, int(candidate))
        for query, scores in enumerate(left @ right.T)
        for candidate in np.argsort(-scores, kind="stable")[:10]
    ]
    found = nearest(left, right, 10)
    assert list(zip(found.query.tolist(), found.candidate.tolist(), strict=True)) == expected
