"""Spark, started only when a table has to be built, and sized when we are the ones to launch it."""

import math
import os
import sys
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import psutil
from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession

from mwtsyn_spark.io import hadoop
from mwtsyn_spark.spark.java import launch
from mwtsyn_spark.spark.progress import Progress

Result = TypeVar("Result")

_SQL = {
    "spark.sql.parquet.compression.codec": "zstd",
    "spark.io.compression.zstd.level": "1",
    "spark.hadoop.parquet.compression.codec.zstd.level": "1",
    "spark.sql.files.maxPartitionBytes": "32m",
    "spark.sql.files.openCostInBytes": "256k",
    "spark.sql.parquet.columnarReaderBatchSize": "512",
    "spark.hadoop.parquet.block.size": str(16 << 20),
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "ERROR",
}
_REMOTE_BYTES = 1 << 30
"""What the JVM is sized for when it has to be started in order to list the input."""
_hadoop_used = threading.Event()


class Session:
    def __init__(self, given: SparkSession | None, progress: Progress) -> None:
        self.input_bytes = 0
        self._spark = given or SparkSession.getActiveSession()
        self._owned = self._spark is None
        self._progress = progress
        self._lock = threading.Lock()
        self._shared_hadoop = False
        self._tag = f"mwtsyn-{uuid.uuid4().hex}"

    @property
    def spark(self) -> SparkSession:
        with self._lock:
            if not self._spark:
                with self._progress.stage("spark"):
                    self._spark = start(self.input_bytes)
            if _hadoop_used.is_set() and not self._shared_hadoop:
                # With each task, not in Spark's configuration, which is shown and logged.
                context = self._spark.sparkContext
                jars = context.getConf().get("spark.executor.extraClassPath", "")
                context.environment[hadoop.SETTINGS] = hadoop.settings(_driver_java(), jars)
                self._shared_hadoop = True
        # Tags belong to a thread. They let us cancel our jobs alone in a caller's session.
        self._spark.sparkContext.addJobTag(self._tag)
        return self._spark

    @contextmanager
    def beside(
        self, work: Sequence[Callable[[], Result]], at_once: int = 0
    ) -> Iterator[list[Future[Result]]]:
        """Run each in a thread beside the block. If the block fails, their jobs are cancelled."""
        with ThreadPoolExecutor(at_once or len(work) or 1) as pool:
            futures = [pool.submit(each) for each in work]
            try:
                yield futures
            except BaseException:
                for future in futures:
                    future.cancel()
                while wait(futures, timeout=0.2).not_done:
                    self.spark.sparkContext.cancelJobsWithTag(self._tag)
                raise

    @property
    def cores(self) -> int:
        return self.spark.sparkContext.defaultParallelism

    def tasks(self, wanted: float) -> int:
        """At least that many, in whole rounds of the cores."""
        return self.cores * max(1, math.ceil(wanted / self.cores))

    def close(self) -> None:
        if self._owned and self._spark:
            self._spark.stop()
        elif self._spark:
            self._spark.sparkContext.removeJobTag(self._tag)


def start(input_bytes: int = 0) -> SparkSession:
    settings = _start_java(input_bytes)
    return SparkSession.builder.appName("mwtsyn").config(map=dict(settings)).getOrCreate()


def use_hadoop() -> None:
    """From now on this process reaches URIs as Spark does. A local path starts no JVM."""
    hadoop.driver = _driver_java
    _hadoop_used.clear()


def _driver_java() -> hadoop.Java:
    _hadoop_used.set()
    context: Any = SparkContext._active_spark_context
    if context:
        return context._gateway, context._jsc.hadoopConfiguration()
    if not SparkContext._gateway:
        _start_java(_REMOTE_BYTES)
    gateway: Any = SparkContext._gateway
    return gateway, gateway.jvm.org.apache.spark.deploy.SparkHadoopUtil.get().conf()


def _start_java(input_bytes: int) -> dict[str, str]:
    """The settings that the session should add."""
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    if "PYSPARK_GATEWAY_PORT" not in os.environ:  # else spark-submit has already made the JVM
        settings = _SQL | _local_settings(input_bytes)
        launch(settings)
        return settings
    SparkContext._ensure_initialized()
    given = SparkConf()  # what the user passed to spark-submit wins
    return {key: value for key, value in _SQL.items() if not given.contains(key)}


def _local_settings(input_bytes: int) -> dict[str, str]:
    cores = os.cpu_count() or 1
    # Most of the work is in Python workers, so the JVM gets a quarter of the machine at most.
    input_mb, machine_mb = input_bytes >> 20, psutil.virtual_memory().total >> 20
    wanted = (1024 + 256 * cores) + 10 * input_mb
    heap = max(1024, min(wanted, 1024 * (1 + cores), machine_mb // 4))
    logging = Path(__file__).with_name("log4j2.properties").as_uri()
    java = [f"-Dlog4j2.configurationFile={logging}", "-XX:+UseParallelGC"]
    java += ["-XX:MetaspaceSize=256m"]  # else loading Spark's classes sets off full collections
    if input_bytes < (20 << 20):  # the optimising compiler costs a short job more than it saves
        java.append("-XX:TieredStopAtLevel=1")
    return {
        "spark.driver.memory": f"{heap}m",
        "spark.driver.maxResultSize": "0",
        "spark.driver.extraJavaOptions": " ".join(java),
        "spark.driver.host": "127.0.0.1",
        "spark.sql.shuffle.partitions": str(max(2 * cores, input_mb // 32)),
        "spark.python.factory.idleWorkerMaxPoolSize": str(cores),
        "spark.ui.enabled": "false",
    }
