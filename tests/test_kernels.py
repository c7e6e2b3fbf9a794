import pyarrow as pa
import pytest
from chispa import assert_df_equality
from pyspark.sql import functions as F

from mwtsyn_spark import kernels
from mwtsyn_spark.arrays import sum_by_key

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
