"""A finished run, read without Spark."""

import json
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.dataset as ds

from mwtsyn_spark import storage
from mwtsyn_spark.errors import InputError
from mwtsyn_spark.tables import FORMAT_VERSION


def dataset(location: str) -> ds.Dataset:
    system, path = storage.resolve(location)
    return ds.dataset(path, filesystem=system, format="parquet")


@dataclass(frozen=True)
class Run:
    """One manifest, so every table read through it comes from the same run."""

    output: str
    manifest: dict[str, Any]

    @classmethod
    def open(cls, output: storage.Location, manifest: str = "latest.json") -> "Run":
        root = storage.absolute(output)
        try:
            content = json.loads(storage.read(f"{root}/{manifest}"))
            version = content["format_version"]
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(f"{output} holds no finished run: it has no {manifest}.") from None
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{root}/{manifest} is not a manifest that mwtsyn wrote.") from None
        if version > FORMAT_VERSION:
            raise InputError(
                f"{output} is in format {version}, and this release reads up to {FORMAT_VERSION}. "
                "Upgrade mwtsyn."
            )
        return cls(root, content)

    @property
    def lang(self) -> str:
        return str(self.manifest["settings"]["lang"])

    def path(self, table: str) -> str:
        return f"{self.output}/{self.manifest['tables'][table]}"

    def read(
        self, table: str, columns: list[str] | None = None, where: ds.Expression | None = None
    ) -> pa.Table:
        return dataset(self.path(table)).to_table(columns=columns, filter=where)
