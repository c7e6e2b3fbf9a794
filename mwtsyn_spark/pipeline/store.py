"""The output folder: immutable tables, and the one step that publishes a run.

tables/NAME-FINGERPRINT/ATTEMPT/   one writer's private folder
tables/NAME-FINGERPRINT/done.json  names the attempt that finished
runs/RUN/manifest.json             with a link to each of its tables beside it, on a disk
latest.json, latest/               the last finished run
"""

import json
import os
import re
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from pyarrow import fs
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema

from mwtsyn_spark import outputs, storage
from mwtsyn_spark.errors import InputError
from mwtsyn_spark.pipeline.fingerprints import fingerprint
from mwtsyn_spark.pipeline.progress import Progress
from mwtsyn_spark.pipeline.session import Session
from mwtsyn_spark.tables import FORMAT_VERSION

Facts = dict[str, Any]


@dataclass(frozen=True)
class Table:
    key: str
    """Its name and fingerprint: what a later stage declares as its input."""
    path: str
    """Relative to the output folder, which can then be moved."""
    facts: Facts
    """What its stage counted or decided, kept so that a later run need not work it out again."""


class Store:
    def __init__(self, output: storage.Location, session: Session, progress: Progress) -> None:
        self.root = storage.absolute(output)
        self.session, self.progress = session, progress
        self.used: dict[str, Table] = {}

    def check(self, name: str) -> None:
        """Refuse, before any work, a folder that we could not publish `name` to."""
        system, path = storage.resolve(self.root)
        try:
            system.create_dir(path)
        except OSError as error:
            raise InputError(f"Cannot write to {self.root}: {error}") from None
        if system.get_file_info(f"{path}/{name}.json").type != fs.FileType.NotFound:
            outputs.Run.open(self.root, f"{name}.json")
        link = f"{path}/{name}"
        if storage.is_local(self.root) and os.path.exists(link) and not os.path.islink(link):
            raise InputError(
                f"{link} is in the way: the job keeps a link there. Move it or remove it."
            )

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
        key = f"{name}-{fingerprint(inputs)}"
        marker = f"{self.root}/tables/{key}/done.json"
        try:
            table = Table(key, **json.loads(storage.read(marker)))
        except FileNotFoundError:
            with self.progress.stage(name):
                table = Table(key, f"tables/{key}/{uuid.uuid4().hex[:12]}", {})
                self._write(build(table.facts), f"{self.root}/{table.path}")
                table.facts["rows"] = self._dataset(table).count_rows()
                table.facts.update(describe(table) if describe else {})
                storage.write(
                    marker, json.dumps({"path": table.path, "facts": table.facts}).encode()
                )
        self.used[key] = table
        return table

    def frame(self, table: Table) -> DataFrame:
        # Spark would run a job to learn the schema, and take brackets in the path for a glob.
        schema = from_arrow_schema(self._dataset(table).schema)
        path = re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", self._spark_path(f"{self.root}/{table.path}"))
        return self.session.spark.read.schema(schema).parquet(path)

    def read(
        self, table: Table, columns: list[str] | None = None, where: ds.Expression | None = None
    ) -> pa.Table:
        """On the driver: only for rows whose number a setting bounds."""
        return self._dataset(table).to_table(columns=columns, filter=where)

    def publish(
        self,
        name: str,
        tables: Mapping[str, Table],
        manifest: Facts,
        files: Mapping[str, bytes] | None = None,
    ) -> outputs.Run:
        """`files` are kept beside the manifest, which gives the path of plot.svg as "plot"."""
        now = datetime.now(UTC)
        run_id = f"{now:%Y%m%dT%H%M%S}.{now.microsecond // 1000:03}Z-{uuid.uuid4().hex[:6]}"
        manifest = {
            "format_version": FORMAT_VERSION,
            "run_id": run_id,
            "finished": now.isoformat(timespec="seconds"),
            **manifest,
            "tables": {table: stored.path for table, stored in tables.items()},
            "stages": sorted(stored.path for stored in self.used.values()),
        }
        folder = f"runs/{run_id}"
        for file, content in (files or {}).items():
            storage.write(f"{self.root}/{folder}/{file}", content)
            manifest[file.partition(".")[0]] = f"{folder}/{file}"
        data = json.dumps(manifest, indent=2).encode()
        storage.write(f"{self.root}/{folder}/manifest.json", data)
        if storage.is_local(self.root):
            for table, stored in tables.items():
                os.symlink(f"../../{stored.path}", f"{self.root}/{folder}/{table}")
            # The manifest is reached through the link too, so one rename switches both.
            self._link(name, folder)
            self._link(f"{name}.json", f"{name}/manifest.json")
        else:
            storage.write(f"{self.root}/{name}.json", data)
        return outputs.Run(self.root, json.loads(data))

    def _link(self, name: str, target: str) -> None:
        draft = f"{self.root}/.{name}.{uuid.uuid4().hex}.tmp"
        os.symlink(target, draft)
        os.replace(draft, f"{self.root}/{name}")

    def _dataset(self, table: Table) -> ds.Dataset:
        return outputs.dataset(f"{self.root}/{table.path}")

    def _spark_path(self, location: str) -> str:
        # A cluster's default file system need not be the one that a bare path means to the user.
        return f"file://{location}" if storage.is_local(location) else location

    def _write(self, rows: DataFrame | pa.Table, location: str) -> None:
        if isinstance(rows, pa.Table):
            system, path = storage.resolve(location)
            system.create_dir(path)
            pq.write_table(
                rows, f"{path}/part-00000.parquet", filesystem=system, compression="zstd"
            )
        else:
            rows.write.parquet(self._spark_path(location))
