"""A folder of Parquet files that is only ever added to, so overlapping runs lose nothing."""

import uuid
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from mwtsyn_spark.io import locations
from mwtsyn_spark.io.errors import InputError


def read(folder: str, columns: list[str]) -> list[dict[str, Any]]:
    """The rows of all its files, oldest first. Each must have these columns."""
    rows = []
    for name in sorted(entry.name for entry in locations.entries(folder)):
        if name.endswith(".parquet") and not name.startswith("."):
            data = locations.read_input(f"{folder}/{name}")
            try:
                table = pq.ParquetFile(pa.BufferReader(data)).read()
                table.select(columns)
            except (OSError, KeyError, pa.ArrowException):
                raise InputError(
                    f"{folder}/{name} is damaged. Restore it from a backup, or move it out of "
                    "that folder: what the latest run holds of it is kept."
                ) from None
            rows += table.to_pylist()
    return rows


def append(folder: str, table: pa.Table) -> None:
    data = pa.BufferOutputStream()
    pq.write_table(table, data)
    name = f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}-{uuid.uuid4().hex[:6]}.parquet"
    locations.write(f"{folder}/{name}", data.getvalue().to_pybytes())
