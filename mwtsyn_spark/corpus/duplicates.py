"""What the corpus says more than once counts once: documents first, then their lines."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from mwtsyn_spark.arrays import Array, first_of_each, run_starts
from mwtsyn_spark.corpus import sketches
from mwtsyn_spark.corpus.documents import Reason
from mwtsyn_spark.spark import kernels
from mwtsyn_spark.store import schemas

_COPIES = pa.schema({"id": pa.int64(), "exact": pa.bool_()})
# Near-copies are about as long as each other, so a crowded band is searched only this far.
_REACH = 24


def rejected(paragraphs: DataFrame, similarity: float, buckets: int) -> DataFrame:
    """One row for each file, document or line that is left out, with its reason."""
    usable = paragraphs.where(F.col("reason").isNull() & F.col("hash").isNotNull())
    is_line = F.col("paragraph").isNotNull()
    documents = _copies(usable.where(~is_line), similarity, buckets)
    # Else the one copy of a line that stays could be in a document that goes.
    lines = _copies(_outside(usable.where(is_line), documents, "document"), similarity, buckets)
    copies = documents.union(lines).groupBy("id").agg(F.max("exact").alias("exact"))
    exact = F.when(is_line, Reason.REPEATED_LINE.value).otherwise(Reason.COPY.value)
    near = F.when(is_line, Reason.NEAR_LINE.value).otherwise(Reason.NEAR_COPY.value)
    reason = F.coalesce("reason", F.when(F.col("exact"), exact).when(~F.col("exact"), near))
    return (
        paragraphs.join(copies, "id", "left")
        .withColumn("reason", reason)
        .where(F.col("reason").isNotNull())
        .select(*schemas.REJECTED.names)
    )


def kept(paragraphs: DataFrame, rejected: DataFrame) -> DataFrame:
    lines = paragraphs.where(F.col("paragraph").isNotNull())
    return _outside(_outside(lines, rejected, "document"), rejected, "id").select(
        "source", "tokens", "keys"
    )


def _outside(rows: DataFrame, gone: DataFrame, column: str) -> DataFrame:
    return rows.join(gone.select(F.col("id").alias(column)), column, "left_anti")


def _copies(rows: DataFrame, similarity: float, buckets: int) -> DataFrame:
    """The rows that a longer or equal one makes needless. A row may be named more than once."""
    rows = rows.select("id", "hash", "characters", "sketch")
    return kernels.exchange(rows, scatter, partial(gather, similarity=similarity), _COPIES, buckets)


def scatter(block: pa.Table) -> Iterator[tuple[str, pa.Table, Array]]:
    ids = block["id"].to_numpy()
    # Copies within the block are settled here, or a menu's line would fill one bucket.
    first = _firsts(block)
    yield "copies", block.select(["id"]).filter(~first), ids[~first]
    block = block.filter(first)
    yield "texts", block.select(["id", "hash"]), block["hash"].to_numpy()
    sketched = block.filter(block["sketch"].is_valid())
    for band in sketches.unpack(sketched["sketch"])["bands"].T:
        yield "bands", sketched.append_column("band", pa.array(band)), band


def gather(parts: kernels.Parts, similarity: float) -> pa.Table:
    none = np.empty(0, np.int64)
    exact = [parts["copies"]["id"].to_numpy() if "copies" in parts else none]
    if "texts" in parts:
        exact.append(parts["texts"]["id"].to_numpy()[~_firsts(parts["texts"])])
    near = _near(parts["bands"], similarity) if "bands" in parts else none
    ids = np.concatenate([*exact, near])
    return pa.table({"id": ids, "exact": np.arange(len(ids)) < len(ids) - len(near)})


def _firsts(rows: pa.Table) -> Array:
    first = np.zeros(len(rows), bool)
    first[first_of_each(rows["hash"].to_numpy(), 1, [rows["id"].to_numpy()])] = True
    return first


def _near(rows: pa.Table, similarity: float) -> Array:
    # Content alone sets the order: the longest text stays, whatever its file is called.
    order = [("band", "ascending"), ("characters", "descending")]
    rows = rows.sort_by([*order, ("hash", "ascending"), ("id", "ascending")])
    rows = rows.take(run_starts(rows["band"].to_numpy(), rows["hash"].to_numpy()))
    band, bins = rows["band"].to_numpy(), sketches.unpack(rows["sketch"])["bins"]
    near, open_ = np.zeros(len(rows), bool), np.arange(len(rows))
    for distance in range(1, _REACH + 1):
        open_ = open_[(open_ >= distance) & ~near[open_]]
        open_ = open_[band[open_] == band[open_ - distance]]
        near[open_] = sketches.similarity(bins[open_], bins[open_ - distance]) >= similarity
    return np.asarray(rows["id"].to_numpy()[near])
