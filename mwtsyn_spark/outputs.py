"""A finished run, read without Spark."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.dataset as ds

from mwtsyn_spark import storage
from mwtsyn_spark.errors import InputError
from mwtsyn_spark.tables import FORMAT_VERSION

_RUN_ID = re.compile(r"\d{8}T\d{6}\.\d{3}Z-[0-9a-f]{6}")


def run_ids(output: str) -> list[str]:
    """The kept runs, oldest first."""
    names = (entry.name for entry in storage.entries(f"{output}/runs"))
    return sorted(filter(_RUN_ID.fullmatch, names))


def dataset(location: str) -> ds.Dataset:
    system, path = storage.resolve(location)
    return ds.dataset(path, filesystem=system, format="parquet")


@dataclass(frozen=True)
class Run:
    """One manifest, so every table read through it comes from the same run."""

    output: str
    manifest: dict[str, Any]
    unchanged: bool = field(default=False, compare=False)
    """The job found nothing to do, and this is the run that was already published."""

    @classmethod
    def open(cls, output: storage.Location, manifest: str = "latest.json") -> "Run":
        root, name = storage.absolute(output), storage.public(str(output))
        try:
            content = json.loads(storage.read(f"{root}/{manifest}"))
            version = content["format_version"]
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(f"{name} holds no finished run: it has no {manifest}.") from None
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{name}/{manifest} is not a manifest that mwtsyn wrote.") from None
        if version > FORMAT_VERSION:
            raise InputError(
                f"{name} is in format {version}, and this release reads up to {FORMAT_VERSION}. "
                "Upgrade mwtsyn."
            )
        return cls(root, content)

    def previous(self) -> "Run | None":
        """The run that this one replaced, if it is still kept."""
        try:
            return Run.open(self.output, f"runs/{self.manifest['previous']}/manifest.json")
        except InputError:
            return None

    @property
    def id(self) -> str:
        return str(self.manifest["run_id"])

    @property
    def lang(self) -> str:
        return str(self.manifest["settings"]["lang"])

    def path(self, table: str) -> str:
        return f"{self.output}/{self.manifest['tables'][table]}"

    def read(
        self, table: str, columns: list[str] | None = None, where: ds.Expression | None = None
    ) -> pa.Table:
        return dataset(self.path(table)).to_table(columns=columns, filter=where)
