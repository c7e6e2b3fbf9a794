"""The output folder's immutable tables.

tables/NAME-FINGERPRINT/ATTEMPT/   one writer's private folder
tables/NAME-FINGERPRINT/done.json  names the attempt that finished
"""

import json
import os
import uuid
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from pyspark.sql import DataFrame

from mwtsyn_spark.io import hadoop, locations
from mwtsyn_spark.io.errors import InputError, JobError, cannot
from mwtsyn_spark.spark import kernels
from mwtsyn_spark.spark.progress import Progress
from mwtsyn_spark.spark.session import Session
from mwtsyn_spark.store import publishing, runs
from mwtsyn_spark.store.claims import Claims
from mwtsyn_spark.store.fingerprints import code_version, fingerprint
from mwtsyn_spark.store.retention import remove_attempt
from mwtsyn_spark.store.schemas import FORMAT_VERSION

Facts = dict[str, Any]


@dataclass(frozen=True)
class Table:
    key: str
    """Its name and fingerprint: what a later stage declares as its input."""
    path: str
    """Relative to the output folder, which can then be moved."""
    facts: Facts
    """What its stage counted or decided, kept so that a later run need not work it out again."""
    parts: dict[str, int]
    """The size of each of its files."""

    @property
    def size(self) -> int:
        return sum(self.parts.values())


class Store:
    def __init__(self, output: locations.Location, session: Session, progress: Progress) -> None:
        self.root = locations.absolute(output)
        self.session, self.progress = session, progress
        self.used: dict[str, Table] = {}
        self.claims = Claims(self.root)
        self._is_new = locations.is_local(self.root) and not os.path.exists(self.root)

    def begin(self, name: str) -> None:
        """Refuses, before any work, a folder that we could not publish `name` to."""
        link = f"{self.root}/{name}"
        if locations.is_local(self.root) and os.path.exists(link) and not os.path.islink(link):
            raise InputError(
                f"{link} is in the way: the job keeps a link there. Move it or remove it."
            )
        with cannot(f"write to {self.root}"):
            self.claims.begin()

    def close(self) -> None:
        self.claims.release()
        if self._is_new and not self.used:  # a mistyped command leaves nothing behind
            locations.remove_empty(f"{self.root}/runs")
            locations.remove_empty(self.root)

    def published(self, name: str) -> runs.Run | None:
        return runs.published(self.root, name)

    def table(
        self,
        name: str,
        inputs: Any,
        build: Callable[[Facts], DataFrame | pa.Table],
        describe: Callable[[Table], Facts] | None = None,
    ) -> Table:
        """The table for these inputs, built unless it is already complete.

        `build` may add to the facts it is given. `describe` adds those that need the written rows.
        """
        key = f"{name}-{fingerprint(inputs, code_version())}"
        self.claims.add(key)
        table = self._marked(key)
        if not (table and self.reuse(table)):
            with self.progress.stage(name):
                table = self.used[key] = self._build(key, build, describe)
        return table

    def find(self, name: str) -> list[Table]:
        """The finished tables of this name, whatever their inputs. Pass one to `reuse` first."""
        keys = (entry.name for entry in locations.entries(f"{self.root}/tables"))
        marked = (self._marked(key) for key in keys if key.rpartition("-")[0] == name)
        return [table for table in marked if table]

    def reuse(self, table: Table) -> bool:
        """Make it a table of this run, unless its files are no longer as they were written."""
        self.claims.add(table.key)
        if intact := self._marked(table.key) == table and self._parts(table) == table.parts:
            self.used[table.key] = table
        return intact

    def keep_only(self, name: str, tables: list[Table]) -> None:
        named = {key for key in self.used if key.startswith(f"{name}-")}
        for key in named - {table.key for table in tables}:
            del self.used[key]

    def count(self, table: Table, column: str) -> dict[str, int]:
        """Rows for each of a column's few values, streamed: a Spark job would take longer."""
        counts: Counter[str] = Counter()
        for batch in self._dataset(table).to_batches(columns=[column]):
            for found in batch[column].value_counts().to_pylist():
                counts[found["values"]] += found["counts"]
        return dict(sorted(counts.items()))

    def frame(self, table: Table) -> DataFrame:
        location = self._spark_path(f"{self.root}/{table.path}")
        return kernels.read_parquet(self.session.spark, location, self._dataset(table).schema)

    def read(
        self,
        table: Table,
        columns: list[str] | dict[str, ds.Expression] | None = None,
        where: ds.Expression | None = None,
    ) -> pa.Table:
        """On the driver: only for rows whose number a setting bounds."""
        return self._dataset(table).to_table(columns=columns, filter=where)

    def publish(
        self,
        name: str,
        tables: Mapping[str, Table],
        manifest: Facts,
        files: Mapping[str, bytes] | None = None,
    ) -> runs.Run:
        """`files` are kept beside the manifest, which gives the path of plot.svg as "plot"."""
        manifest = manifest | {
            "tables": {table: stored.path for table, stored in tables.items()},
            "bytes": {table: stored.size for table, stored in tables.items()},
            "stages": sorted(stored.path for stored in self.used.values()),
        }
        last = self.published(name)
        if last and all(
            json.loads(json.dumps(manifest.get(part))) == last.manifest.get(part)
            for part in ("tables", "stages", "settings", "inputs")
        ):
            return publishing.make_current(replace(last, unchanged=True), self.claims)
        for table in self.used.values():
            if self._parts(table) != table.parts:
                raise JobError(f"{self.root}/{table.path} was changed while the job ran.")
        stamp, files = publishing.stamp(), files or {}
        manifest = {
            "format_version": FORMAT_VERSION,
            **stamp,
            "job": name,
            "previous": last and last.folder,
            # Tells this output from an earlier one at the same path.
            "project": last.manifest.get("project", "") if last else uuid.uuid4().hex,
            **manifest,
            **{file.partition(".")[0]: f"runs/{stamp['run_id']}/{file}" for file in files},
            "files": list(files),
        }
        return publishing.publish(self.root, manifest, self.claims, files)

    def _marked(self, key: str) -> Table | None:
        marker = runs.read_marker(f"{self.root}/tables/{key}")
        return Table(key, **marker) if marker.keys() == {"path", "facts", "parts"} else None

    def _parts(self, table: Table) -> dict[str, int]:
        return runs.parts(f"{self.root}/{table.path}")

    def _build(
        self,
        key: str,
        build: Callable[[Facts], DataFrame | pa.Table],
        describe: Callable[[Table], Facts] | None,
    ) -> Table:
        table = Table(key, f"tables/{key}/{uuid.uuid4().hex[:12]}", {}, {})
        try:
            self._write(build(table.facts), f"{self.root}/{table.path}")
            table.parts.update(self._parts(table))
            table.facts["rows"] = self._dataset(table).count_rows()
            table.facts.update(describe(table) if describe else {})
        except BaseException:
            with suppress(Exception):  # a full disk gets its space back
                remove_attempt(f"{self.root}/{table.path}")
                locations.remove_empty(f"{self.root}/tables/{key}")
            raise
        marker = {"path": table.path, "facts": table.facts, "parts": table.parts}
        locations.write(f"{self.root}/tables/{key}/done.json", json.dumps(marker).encode())
        return table

    def _dataset(self, table: Table) -> ds.Dataset:
        return runs.dataset(f"{self.root}/{table.path}")

    def _spark_path(self, location: str) -> str:
        # A cluster's default file system need not be the one that a bare path means to the user.
        return f"file://{location}" if locations.is_local(location) else location

    def _write(self, rows: DataFrame | pa.Table, location: str) -> None:
        if isinstance(rows, pa.Table):
            system, path = locations.resolve(location)
            system.create_dir(path)
            part = f"{path}/part-00000.parquet"
            pq.write_table(rows, part, filesystem=system, compression="zstd")
        else:
            # Dictionaries take a third of Spark's time to write, and save little after zstd.
            writer = rows.write.option("parquet.enable.dictionary", "false")
            writer.parquet(self._spark_path(location))


def require_connector(uri: str) -> None:
    with cannot(f"reach {uri}"):
        if locations.is_local(uri) or (not locations.is_web(uri) and hadoop.connect(uri)):
            return
    raise InputError(
        f"Spark has no connector that can write to {uri.partition('://')[0]}://. Add one with "
        "spark-submit --packages (for s3a://, org.apache.hadoop:hadoop-aws)."
    )
