"""How array kernels run on Spark: over large blocks, and across a shuffle of whole arrays."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from mwtsyn_spark.arrays import MIXER, Array, offsets, sum_by_key

BLOCK_BYTES = 16 << 20

T = TypeVar("T")
Parts = Mapping[str, pa.Table]
_PACKED = pa.schema({"bucket": pa.int32(), "part": pa.string(), "rows": pa.binary()})


def map_blocks(
    frame: DataFrame,
    kernel: Callable[[pa.Table], Iterable[pa.Table]],
    schema: pa.Schema,
    block_bytes: float = BLOCK_BYTES,
) -> DataFrame:
    """Call `kernel` on blocks of rows: large enough to vectorise, bounded in any partition."""

    def apply(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for block in batched(filter(len, batches), lambda batch: batch.nbytes, block_bytes):
            for table in kernel(pa.Table.from_batches(block).combine_chunks()):
                # Spark matches columns by position, so they are picked by name here.
                yield from table.select(schema.names).cast(schema).to_batches(10_000)

    return frame.mapInArrow(apply, from_arrow_schema(schema))


def map_tasks(
    spark: SparkSession,
    items: int,
    tasks: int,
    kernel: Callable[[list[int]], Iterable[pa.Table]],
    schema: pa.Schema,
) -> DataFrame:
    """Share the numbers below `items` among tasks, for work whose data is broadcast."""
    tasks = max(1, min(items, tasks))

    def deal(block: pa.Table) -> Iterable[pa.Table]:
        # In turn, because neighbouring items tend to cost alike.
        numbers = [n for task in block["id"].to_pylist() for n in range(task, items, tasks)]
        return kernel(numbers) if numbers else ()

    return map_blocks(spark.range(tasks, numPartitions=tasks), deal, schema)


def exchange(
    frame: DataFrame,
    scatter: Callable[[pa.Table], Iterable[tuple[str, pa.Table, Array]]],
    gather: Callable[[Parts], pa.Table],
    schema: pa.Schema,
    buckets: int,
    block_bytes: int = BLOCK_BYTES,
) -> DataFrame:
    """Map, shuffle, reduce, with Spark moving a few large values instead of millions of rows.

    `scatter` turns a block into named tables, each with one integer key per row. `gather` receives
    all the rows of a share of the keys.
    """

    def pack(block: pa.Table) -> Iterator[pa.Table]:
        for part, table, keys in scatter(block):
            bucket = _bucket(keys, buckets)
            ordered = table.take(np.argsort(bucket, kind="stable"))
            edges = offsets(np.bincount(bucket, minlength=buckets))
            used = np.flatnonzero(np.diff(edges))
            rows = [_serialise(ordered.slice(edges[b], edges[b + 1] - edges[b])) for b in used]
            yield pa.table([used, [part] * len(used), rows], schema=_PACKED)

    def unpack(bucket: pa.Table) -> Iterator[pa.Table]:
        parts: dict[str, list[pa.Table]] = {}
        for part, rows in zip(bucket["part"].to_pylist(), bucket["rows"], strict=True):
            parts.setdefault(part, []).append(pa.ipc.open_stream(rows.as_buffer()).read_all())
        yield gather(
            {part: pa.concat_tables(some).combine_chunks() for part, some in parts.items()}
        )

    # By id, not by hash, which would give some tasks several buckets and others none.
    packed = map_blocks(frame, pack, _PACKED, block_bytes).repartitionById(buckets, "bucket")
    return map_blocks(packed, unpack, schema, math.inf)


def count_keys(
    frame: DataFrame,
    keys_of: Callable[[pa.Table], Array],
    schema: pa.Schema,
    buckets: int,
    block_bytes: int = BLOCK_BYTES,
) -> DataFrame:
    """Two columns: each integer that `keys_of` finds in the blocks, and how often."""

    def scatter(block: pa.Table) -> Iterator[tuple[str, pa.Table, Array]]:
        keys, counts = np.unique(keys_of(block), return_counts=True)
        yield "counts", pa.table({"key": keys, "count": counts.astype(np.int32)}), keys

    def gather(parts: Parts) -> pa.Table:
        keys, counts = (column.to_numpy() for column in parts["counts"].columns)
        return pa.table(list(sum_by_key(keys, counts.astype(np.int64))), schema=schema)

    return exchange(frame, scatter, gather, schema, buckets, block_bytes)


def read_parquet(spark: SparkSession, location: str, schema: pa.Schema) -> DataFrame:
    # Spark would run a job to learn the schema, and take brackets in the path for a glob.
    path = re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", location)
    return spark.read.schema(from_arrow_schema(schema)).parquet(path)


def share(frame: DataFrame, value: Any) -> Any:
    return frame.sparkSession.sparkContext.broadcast(value)


def batched(items: Iterable[T], size: Callable[[T], int], full: float) -> Iterator[list[T]]:
    """Each list ends with the item that makes it `full`."""
    held, total = [], 0
    for item in items:
        held.append(item)
        total += size(item)
        if total >= full:
            yield held
            held, total = [], 0
    if held:
        yield held


def _bucket(keys: Array, buckets: int) -> Array:
    # Mixed first, because word ids follow frequency and would fill the buckets unevenly.
    mixed = (keys.astype(np.uint64) * MIXER) >> np.uint64(48)  # its top 16 bits are the best mixed
    return ((mixed * np.uint64(min(buckets, 1 << 16))) >> np.uint64(16)).astype(np.uint16)


def _serialise(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return bytes(sink.getvalue())
