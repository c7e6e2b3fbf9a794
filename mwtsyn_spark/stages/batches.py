"""Analysed paragraphs, kept in batches of files so that a run reads only what is new."""

import json
import random
import uuid
from collections.abc import Collection
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from mwtsyn_spark.config import Config
from mwtsyn_spark.corpus import outcomes, reading
from mwtsyn_spark.corpus.documents import Reason
from mwtsyn_spark.corpus.outcomes import Outcome
from mwtsyn_spark.corpus.sources import SourceFile
from mwtsyn_spark.io import locations
from mwtsyn_spark.store.fingerprints import code_version, fingerprint
from mwtsyn_spark.store.tables import Facts, Store, Table

MOST_BATCHES = 16
_TASK_BYTES = 64 << 20
_PROBES = 10


class Batch(NamedTuple):
    table: Table
    outcomes: dict[int, Outcome]
    """By file version, for the files that the corpus takes from this batch."""
    is_whole: bool
    """False once it holds the text of a file that is gone or has changed."""

    @property
    def size(self) -> int:
        return sum(outcome.size + 1 for outcome in self.outcomes.values())

    def frame(self, store: Store) -> DataFrame:
        stale = [int(v) for v in self.table.facts["files"] if int(v) not in self.outcomes]
        rows = store.frame(self.table)
        # As one string, because py4j takes a round trip for each item of a list.
        return rows.where(F.expr(f"version not in ({str(stale)[1:-1]})")) if stale else rows


@dataclass(frozen=True)
class Paragraphs:
    key: str
    """Follows what the files hold, not how they fell into batches."""
    batches: list[Batch]
    outcomes: list[Outcome]
    files_read: int

    def frame(self, store: Store) -> DataFrame:
        return reduce(DataFrame.unionByName, (batch.frame(store) for batch in self.batches))


def read_new(store: Store, files: list[SourceFile], config: Config) -> Paragraphs:
    reader = fingerprint(config.lang, config.corpus.reading, code_version())
    wanted = {file.version: file for file in files}
    stored = [table for table in store.find("paragraphs") if table.facts["reader"] == reader]
    batches = _cover(stored, wanted)
    while lost := [batch.table for batch in batches if not store.reuse(batch.table)]:
        stored = [table for table in stored if table not in lost]
        batches = _cover(stored, wanted)
    _forget_failures(batches, wanted)
    known = {version for batch in batches for version in batch.outcomes}
    new = [file for version, file in wanted.items() if version not in known]
    if not batches:
        reading.preview(new, config.lang, config.corpus)
    if new or not all(batch.is_whole for batch in batches):
        merged = _to_merge(batches)
        fresh = _read(store, new, merged, reader, config)
        batches = _cover([fresh, *(b.table for b in batches if b not in merged)], wanted)
    store.keep_only("paragraphs", [batch.table for batch in batches])
    found = sorted((r for batch in batches for r in batch.outcomes.values()), key=lambda r: r.file)
    outcomes.check(found, config.lang, config.corpus)
    key = fingerprint(reader, [(outcome.file, outcome.digest) for outcome in found])
    return Paragraphs(key, batches, found, len(new))


def _cover(tables: list[Table], versions: Collection[int]) -> list[Batch]:
    """Each file from one table: the fullest that has it, and one that could read it if any did."""
    offers = [_offer(table, versions) for table in tables]
    offers.sort(key=lambda batch: (not batch.is_whole, -batch.size, batch.table.key))
    read = {v for b in offers for v, r in b.outcomes.items() if r.reason != Reason.UNREADABLE}
    left, batches = set(versions), []
    for table, offered, is_whole in offers:
        taken = {
            version: outcome
            for version, outcome in offered.items()
            if version in left and (outcome.reason != Reason.UNREADABLE or version not in read)
        }
        left -= taken.keys()
        batches += [Batch(table, taken, is_whole)] if taken else []
    return batches


def _offer(table: Table, versions: Collection[int]) -> Batch:
    stored = table.facts["files"].items()
    found = {int(v): Outcome(**outcome) for v, outcome in stored if int(v) in versions}
    return Batch(table, found, len(found) == len(stored))


def _forget_failures(batches: list[Batch], files: dict[int, SourceFile]) -> None:
    """A permission or a server can come right without the file changing."""
    failed = [v for b in batches for v, r in b.outcomes.items() if r.reason == Reason.UNREADABLE]
    if any(_opens(files[version]) for version in random.sample(failed, min(len(failed), _PROBES))):
        for batch in batches:
            for version in batch.outcomes.keys() & failed:
                del batch.outcomes[version]


def _opens(file: SourceFile) -> bool:
    try:
        locations.open_file(file.uri).close()
    except OSError:
        return False
    return True


def _to_merge(batches: list[Batch]) -> list[Batch]:
    """The smallest of too many, and any with text that must go. Their other rows are copied."""
    small = sorted(batches, key=lambda batch: batch.size)[: MOST_BATCHES // 2]
    crowded = len(batches) >= MOST_BATCHES
    return [b for b in batches if not b.is_whole or (crowded and b in small)]


def _read(
    store: Store, files: list[SourceFile], merged: list[Batch], reader: str, config: Config
) -> Table:
    spark, size = store.session.spark, sum(file.size for file in files)
    cores = config.spark.partitions or store.session.cores
    tasks = config.spark.partitions or store.session.tasks(size / _TASK_BYTES)

    def build(facts: Facts) -> DataFrame:
        facts["reader"] = reader
        copied = [batch.frame(store) for batch in merged]
        if not files:
            return reduce(DataFrame.unionByName, copied)
        shares = reading.share_out(files, tasks)
        # A few large files would otherwise leave cores idle during analysis, the costlier step.
        largest = max(sum(file.size for file in share) for share in shares)
        spread = tasks if largest > 1.3 * size / cores + 2e6 else 0
        rows = reading.read(spark, shares, config.lang, config.corpus.reading, spread)
        return reduce(DataFrame.unionByName, copied, rows)

    def describe(table: Table) -> Facts:
        rows = store.read(table, ["version", "outcome"], pc.field("outcome").is_valid()).to_pydict()
        found = zip(rows["version"], rows["outcome"], strict=True)
        return {"files": {str(version): json.loads(outcome) for version, outcome in found}}

    # Batches are found by the files that they hold, so the name only has to be new.
    return store.table("paragraphs", uuid.uuid4().hex, build, describe)
