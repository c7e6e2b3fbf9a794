"""The least that a Spark job does.

python benchmarks/baselines/one_row.py stock|tuned OUT

`tuned` starts the JVM with the options that `mwtsyn run` gives it.
"""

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
