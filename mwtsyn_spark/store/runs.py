"""A finished run, read without Spark."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.dataset as ds

from mwtsyn_spark.io import locations
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.store import manifests
from mwtsyn_spark.store.quotations import masked

RUN_ID = re.compile(r"\d{8}T\d{6}\.\d{3}Z-[0-9a-f]{6}")
_THESAURUS_TABLES = ("candidates", "queries", "terms", "term_counts", "concepts", "decisions")


class DamagedTable(InputError):
    """Its files are no longer as they were written."""


@dataclass(frozen=True)
class Run:
    """One manifest, so every table read through it comes from the same run."""

    output: str
    manifest: dict[str, Any]
    unchanged: bool = field(default=False, compare=False)
    """The job found nothing to do, and this is the run that was already published."""
    overtaken: bool = field(default=False, compare=False)
    """The job was not published, because one that started later was. This is that one's run."""
    _whole: set[str] = field(default_factory=set, compare=False, repr=False)

    @classmethod
    def open(cls, output: locations.Location, name: str = "latest") -> "Run":
        """The latest run or grid, or the kept run whose id starts with `name`."""
        root = locations.absolute(output)
        if name not in manifests.JOBS:
            return _named(root, name)
        if not (run := published(root, name)):
            raise InputError(f"{output} holds no finished run: it has no {name}.json.")
        return run

    @property
    def id(self) -> str:
        return str(self.manifest["run_id"])

    @property
    def publication(self) -> dict[str, Any]:
        """Has its `run_id` under runs/ and when it `finished`. A rollback has its own of each."""
        found: dict[str, Any] = self.manifest.get("rollback") or self.manifest
        return found

    @property
    def folder(self) -> str:
        return str(self.publication["run_id"])

    @property
    def lang(self) -> str:
        return str(self.manifest["settings"]["lang"])

    def previous(self) -> "Run | None":
        """The run that this one replaced, if it is still kept."""
        return kept_run(self.output, name) if (name := self.manifest["previous"]) else None

    def whole_previous(self) -> "Run | None":
        """A damaged run is passed over: rebuilding it makes a new run, and leaves it as it is."""
        for run in list(self.lineage())[1:]:
            with suppress(DamagedTable):
                return run.checked()
        return None

    def lineage(self) -> Iterator["Run"]:
        """This run and the kept ones before it, newest first, without those rolled back."""
        run: Run | None = self
        while run:
            yield run
            run = run.previous()

    def path(self, table: str) -> str:
        location = f"{self.output}/{self.manifest['tables'][table]}"
        if table not in self._whole and not self._is_whole(table, location):
            raise self._damaged(table, f"{location} is not as it was written.")
        self._whole.add(table)
        return location

    def read(
        self, table: str, columns: list[str] | None = None, where: ds.Expression | None = None
    ) -> pa.Table:
        location = self.path(table)
        try:
            return masked(dataset(location).to_table(columns=columns, filter=where))
        except (OSError, pa.ArrowInvalid) as error:
            cause = str(error).partition("\n")[0]
            advice = f"it cannot be read ({cause}). Delete {location}."
            raise self._damaged(table, advice) from None

    def checked(self) -> "Run":
        """Refuses to be read for its synonyms if any table behind them is damaged."""
        if self.manifest["job"] != "latest":
            raise InputError(f"{self.id} is a {self.manifest['job']}, which keeps no candidates.")
        for table in self.manifest["tables"].keys() & _THESAURUS_TABLES:
            self.path(table)
        return self

    def _is_whole(self, table: str, location: str) -> bool:
        size = sum(parts(location).values())
        if table in self.manifest.get("bytes", {}):
            return bool(size == self.manifest["bytes"][table])
        if not (marker := read_marker(location.rpartition("/")[0])):  # if the manifest has no sizes
            return size > 0
        if location.endswith(marker["path"]):
            return bool(size == sum(marker["parts"].values()))
        with suppress(FileNotFoundError, pa.ArrowInvalid):  # another writer's copy of the same rows
            return bool(dataset(location).count_rows() == marker["facts"]["rows"])
        return False

    def _damaged(self, table: str, how: str) -> DamagedTable:
        return DamagedTable(
            f"The {table} table of run {self.id} is damaged: {how} "
            "If that is the latest run, `mwtsyn run` on this output will rebuild it."
        )


def published(root: str, job: str) -> Run | None:
    """What JOB.json names or, if that is lost, the job's newest kept run."""
    if (manifest := manifests.read(f"{root}/{job}.json")) is not None:
        return Run(root, manifest)
    return next((run for run in kept_runs(root)[::-1] if run.manifest["job"] == job), None)


def run_ids(root: str) -> list[str]:
    """The folders under runs/, oldest first."""
    names = (entry.name for entry in locations.entries(f"{root}/runs"))
    return sorted(filter(RUN_ID.fullmatch, names))


def kept_run(root: str, run_id: str) -> Run | None:
    with suppress(manifests.DamagedManifest):
        manifest = manifests.read(f"{root}/runs/{run_id}/manifest.json")
        if manifest and manifests.is_complete(manifest):
            return Run(root, manifest)
    return None


def kept_runs(root: str) -> list[Run]:
    """Oldest first."""
    return [run for run_id in run_ids(root) if (run := kept_run(root, run_id))]


def _named(root: str, name: str) -> Run:
    kept = run_ids(root)
    matches = [run_id for run_id in kept if run_id.startswith(name.rstrip("/").rpartition("/")[2])]
    if len(matches) == 1 and (found := manifests.read(f"{root}/runs/{matches[0]}/manifest.json")):
        return Run(root, found)
    problem = "Several runs start with" if len(matches) > 1 else "No kept run is called"
    raise InputError(f"{problem} {name}. The runs are: {', '.join(matches or kept) or 'none'}.")


def read_marker(folder: str) -> dict[str, Any]:
    """What names the attempt that finished a table. Empty if none did."""
    with suppress(FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        return dict(json.loads(locations.read(f"{folder}/done.json")))
    return {}


def parts(location: str) -> dict[str, int]:
    """The size of each of a table's files."""
    return {f.name: f.size for f in locations.entries(location) if f.name[0] not in "._"}


def dataset(location: str) -> ds.Dataset:
    system, path = locations.resolve(location)
    return ds.dataset(path, filesystem=system, format="parquet")
