"""New, lost and moved synonyms between two runs."""

import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark.store.runs import Run

KINDS = ("new", "lost", "moved")
_PAIR = ["method", "query_id", "candidate_id"]
_SHOWN = ["change", "method", "query", "candidate", "old_rank", "new_rank"]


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


def _ranks(run: Run, side: str, depth: int, methods: list[str]) -> pa.Table:
    wanted = pc.field("rank") <= depth
    if methods:
        wanted &= pc.field("method").isin(methods)
    # Two spellings of one query have one id, and the same candidates.
    names = ["query", "candidate", "rank"]
    rows = run.read("candidates", [*_PAIR, *names], wanted).group_by(_PAIR)
    renamed = {f"{name}_min": f"{side}_{name}" for name in names}
    return rows.aggregate([(name, "min") for name in names]).rename_columns(renamed)
