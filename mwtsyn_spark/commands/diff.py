"""`mwtsyn diff`: what changed between two runs."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark.io import locations
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.thesaurus.changes import KINDS, changes


@dataclass(frozen=True)
class Diff:
    old: Run
    new: Run
    changes: pa.Table


def diff(
    output: locations.Location,
    old: str | None = None,
    new: str | None = None,
    top: int | None = None,
) -> Diff:
    """By default the latest run against the one before it. A run is its id, or the start of it."""
    after = Run.open(output, new or "latest").checked()
    before = Run.open(output, old) if old else after.whole_previous()
    if not before:
        raise InputError(f"{after.output} keeps no run before {after.id} to compare it with.")
    return Diff(before, after, changes(before.checked(), after, top))


def describe(found: Diff, show_all: bool) -> str:
    rows, limit = found.changes, None if show_all else 20
    counts = ", ".join(f"{len(rows.filter(pc.field('change') == k)):,} {k}" for k in KINDS)
    lines = [f"From {found.old.id} to {found.new.id}: {counts}"]
    several = len(rows["method"].unique()) > 1
    for kind in KINDS:
        chosen = rows.filter(pc.field("change") == kind)
        best = pc.min_element_wise(chosen["old_rank"], chosen["new_rank"])
        shown = chosen.take(pc.sort_indices(best)[:limit]).to_pylist()
        if shown:
            lines.append("")
        for row in shown:
            ranks = " -> ".join(str(row[side] or "none") for side in ("old_rank", "new_rank"))
            method = f", {row['method']}" if several else ""
            lines.append(f"{kind:<5}  {row['query']}: {row['candidate']} (rank {ranks}{method})")
        if len(chosen) > len(shown):
            lines.append(f"{kind:<5}  and {len(chosen) - len(shown):,} more (--all shows them)")
    return "\n".join(lines)
