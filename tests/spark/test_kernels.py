import pyarrow as pa
import pytest
from chispa import assert_df_equality
from pyspark.sql import functions as F

from mwtsyn_spark.arrays import sum_by_key
from mwtsyn_spark.spark import kernels

SUMS = pa.schema({"key": pa.int64(), "total": pa.int64()})


@pytest.mark.parametrize(("rows", "buckets"), [(0, 2), (2, 5), (30_000, 3)])
def test_an_exchange_equals_sparks_group_by(spark, rows, buckets):
    def scatter(block):
        yield "rows", block, block["key"].to_numpy()

    def gather(parts):
        keys, totals = sum_by_key(parts["rows"]["key"].to_numpy(), parts["rows"]["id"].to_numpy())
        return pa.table({"total": totals, "key": keys})  # columns are matched by name

    frame = spark.range(rows, numPartitions=3).withColumn("key", F.col("id") % 101 - 50)
    assert_df_equality(
        kernels.exchange(frame, scatter, gather, SUMS, buckets, block_bytes=1000),
        frame.groupBy("key").agg(F.sum("id").alias("total")),
        ignore_row_order=True,
        ignore_nullable=True,
    )


def test_each_task_of_an_exchange_gets_an_even_share(spark):
    def scatter(block):
        yield "rows", block, block["id"].to_numpy()

    def gather(parts):
        return pa.table({"key": [0], "total": [len(parts["rows"])]})

    sizes = kernels.exchange(spark.range(60_000), scatter, gather, SUMS, 6)
    rows = sizes.withColumn("key", F.spark_partition_id()).collect()
    assert [row.key for row in rows] == list(range(6))
    assert [row.total for row in rows] == pytest.approx([10_000] * 6, rel=0.02)


@pytest.mark.parametrize(
    ("items", "tasks", "expected"),
    [(0, 2, []), (1, 3, [[0]]), (5, 2, [[0, 2, 4], [1, 3]])],
)
def test_items_are_dealt_to_tasks_in_turn(spark, items, tasks, expected):
    schema = pa.schema({"numbers": pa.list_(pa.int64())})
    dealt = kernels.map_tasks(spark, items, tasks, lambda n: [pa.table({"numbers": [n]})], schema)
    assert [row.numbers for row in dealt.collect()] == expected


def test_a_batch_ends_with_the_item_that_fills_it():
    assert list(kernels.batched([1, 2, 9, 1, 1, 1, 2], int, 3)) == [[1, 2], [9], [1, 1, 1], [2]]
    assert list(kernels.batched([], int, 3)) == []
