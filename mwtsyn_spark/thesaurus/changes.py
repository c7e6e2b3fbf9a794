"""New, lost and moved synonyms between two runs."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark import storage
from mwtsyn_spark.errors import InputError
from mwtsyn_spark.outputs import Run

KINDS = ("new", "lost", "moved")
_PAIR = ["method", "query_id", "candidate_id"]
_SHOWN = ["change", "method", "query", "candidate", "old_rank", "new_rank"]


@dataclass(frozen=True)
class Diff:
    old: Run
    new: Run
    changes: pa.Table


def diff(
    output: storage.Location, old: str | None = None, new: str | None = None, top: int | None = None
) -> Diff:
    """By default the latest run against the one before it. A run is its id, or the start of it."""
    after = Run.open(output, new or "latest").checked()
    before = Run.open(output, old) if old else after.previous()
    if not before:
        raise InputError(f"{after.output} keeps no run before {after.id} to compare it with.")
    return Diff(before, after, changes(before.checked(), after, top))


def changes(old: Run, new: Run, top: int | None = None) -> pa.Table:
    """A row for each pair whose rank differs, among the `top` candidates of either run.

    Columns: change (new, lost or moved), method, query, candidate, old_rank, new_rank, query_id
    and candidate_id. Only what both runs could have held counts: their common methods and depth.
    """
    settings = [run.manifest["settings"]["ranking"] for run in (old, new)]
    shared = sorted(set(settings[0]["methods"]) & set(settings[1]["methods"]))
    depth = min(setting["top"] for setting in settings)
    before, after = (_ranks(r, side, depth, shared) for r, side in ((old, "old"), (new, "new")))
    both = before.join(after, _PAIR, join_type="full outer")
    was, now = both["old_rank"], both["new_rank"]
    best = pc.min_element_wise(was, now)
    columns = {
        "change": pc.if_else(was.is_null(), "new", pc.if_else(now.is_null(), "lost", "moved")),
        **{n: pc.coalesce(both[f"new_{n}"], both[f"old_{n}"]) for n in ("query", "candidate")},
        **{name: both[name] for name in (*_PAIR, "old_rank", "new_rank")},
        "best": best,
    }
    differs = pc.and_(pc.not_equal(was, now).fill_null(True), pc.less_equal(best, top or depth))
    order = [(name, "ascending") for name in ("method", "query", "best", "candidate")]
    return pa.table(columns).filter(differs).sort_by(order).select([*_SHOWN, *_PAIR[1:]])


def describe(found: Diff, limit: int | None) -> str:
    rows = found.changes
    counts = ", ".join(f"{len(rows.filter(pc.field('change') == k)):,} {k}" for k in KINDS)
    lines = [f"From {found.old.id} to {found.new.id}: {counts}"]
    several = len(rows["method"].unique()) > 1
    for kind in KINDS:
        chosen = rows.filter(pc.field("change") == kind)
        best = pc.min_element_wise(chosen["old_rank"], chosen["new_rank"])
        shown = chosen.take(pc.sort_indices(best)[:limit]).to_pylist()
        lines += [""] * bool(shown)
        for row in shown:
            ranks = " -> ".join(str(row[side] or "none") for side in ("old_rank", "new_rank"))
            method = f", {row['method']}" * several
            lines.append(f"{kind:<5}  {row['query']}: {row['candidate']} (rank {ranks}{method})")
        if len(chosen) > len(shown):
            lines.append(f"{kind:<5}  and {len(chosen) - len(shown):,} more (--all shows them)")
    return "\n".join(lines)


def _ranks(run: Run, side: str, depth: int, methods: list[str]) -> pa.Table:
    wanted = pc.field("rank") <= depth
    if methods:
        wanted &= pc.field("method").isin(methods)
    # Two spellings of one query have one id, and the same candidates.
    names = ["query", "candidate", "rank"]
    rows = run.read("candidates", [*_PAIR, *names], wanted).group_by(_PAIR)
    renamed = {f"{name}_min": f"{side}_{name}" for name in names}
    return rows.aggregate([(name, "min") for name in names]).rename_columns(renamed)
