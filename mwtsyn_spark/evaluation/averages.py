"""Tables of figures, from a table of reference ranks."""

from statistics import stdev

import pyarrow as pa

from mwtsyn_spark.evaluation.metrics import best_ranks, by_length, by_training, metrics
from mwtsyn_spark.store import schemas


def figures(ranks: pa.Table, schema: pa.Schema) -> pa.Table:
    """A row per method, protocol and as much of the cell as `schema` has: seeds are averaged."""
    keys = [name for name in ("method", "protocol", *schemas.CELL.names) if name in schema.names]
    rows = []
    for labels, group in _groups(ranks, keys):
        has_seeds = "seed" in ranks.column_names
        seeds = [seed for _, seed in _groups(group, ["seed"])] if has_seeds else [group]
        maps = [float((100 / best_ranks(seed)).mean()) for seed in seeds]
        spread = {"seeds": len(seeds), "map_sd": stdev(maps) if len(maps) > 1 else None}
        rows.append(labels | metrics(*seeds) | by_length(*seeds) | by_training(*seeds) | spread)
    return pa.Table.from_pylist(rows, schema)


def _groups(table: pa.Table, keys: list[str]) -> list[tuple[dict[str, object], pa.Table]]:
    numbered = table.append_column("row", pa.arange(0, len(table)))
    groups = numbered.group_by(keys).aggregate([("row", "list")])
    groups = groups.sort_by([(key, "ascending") for key in keys]).to_pylist()
    return [(group, table.take(group.pop("row_list"))) for group in groups]
