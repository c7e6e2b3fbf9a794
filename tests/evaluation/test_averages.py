import pyarrow as pa
import pytest

from mwtsyn_spark.evaluation.averages import figures
from mwtsyn_spark.store import schemas

# Term 1 has two listed synonyms. Per pair: the term, whether the lengths agree, a rank per seed.
PAIRS = [(1, True, (4, 1)), (1, False, (2, 5)), (2, True, (1, 1)), (3, True, (None, 20))]
RANKS = pa.Table.from_pylist(
    [
        {"method": "m", "protocol": "open", "query_id": query, "same_length": same}
        | {"rank": ranks[seed], "seed": seed}
        for query, same, ranks in PAIRS
        for seed in (0, 1)
    ],
    schemas.GRID_RANKS,
)


def test_map_takes_each_terms_best_synonym_and_counts_misses():
    first, second = figures(RANKS, schemas.GRID_METRICS).to_pylist()
    assert first["map"] == pytest.approx((50 + 100 + 0) / 3)
    assert second["map"] == pytest.approx((100 + 100 + 5) / 3)
    assert (second["p_at_1"], second["recall_at_10"], second["recall_at_100"]) == pytest.approx(
        (200 / 3, 200 / 3, 100)
    )
    assert first["queries"] == 3


def test_the_interval_resamples_terms():
    first = figures(RANKS, schemas.GRID_METRICS).to_pylist()[0]
    # Drawing the worst term, or the best, three times has a chance of 1 in 27: over 2.5%.
    assert (first["map_low"], first["map_high"]) == (0, 100)


def test_breakdown_by_length():
    first = figures(RANKS, schemas.GRID_METRICS).to_pylist()[0]
    assert (first["queries_same_length"], first["queries_other_length"]) == (3, 1)
    assert first["map_same_length"] == pytest.approx((25 + 100 + 0) / 3)
    assert first["map_other_length"] == 50


def test_means_and_spread_over_seeds():
    (row,) = figures(RANKS, schemas.GRID_MEANS).to_pylist()
    assert row["seeds"] == 2
    assert row["map"] == pytest.approx((150 + 205) / 6)
    assert row["map_sd"] == pytest.approx((205 - 150) / 3 / 2**0.5)
