"""The least that a Spark job does, on a `stock` JVM or on one `tuned` as mwtsyn's is."""

import sys

from pyspark.sql import SparkSession

options, output = sys.argv[1:]
if options == "tuned":
    from mwtsyn_spark.spark.session import start

    spark = start()
else:
    spark = SparkSession.builder.getOrCreate()
spark.range(1, numPartitions=1).write.parquet(output)
spark.stop()
