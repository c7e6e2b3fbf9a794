"""Where the listed synonyms were ranked, and the figures that follow."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from mwtsyn_spark.arrays import Array
from mwtsyn_spark.terms.index import Terms

DEPTH = 100
_RESAMPLES = 2000


@dataclass(frozen=True)
class References:
    """One row of each per listed pair."""

    queries: Terms
    synonyms: Terms


def reference_ranks(references: References, ranking: pa.Table, candidates: Terms) -> pa.Table:
    """Per pair: its rank to DEPTH, or the reason why it has none."""
    queries, synonyms = references.queries, references.synonyms
    columns = (ranking[name].to_pylist() for name in ("query_id", "candidate_id", "rank"))
    rank_of = {(q, c): rank for q, c, rank in zip(*columns, strict=True) if rank <= DEPTH}
    pairs = zip(queries.ids.tolist(), synonyms.ids.tolist(), strict=True)
    rank = np.array([rank_of.get(pair, 0) for pair in pairs], np.int32)
    reasons = {
        "ranked": rank > 0,
        "a spelling of the query": queries.ids == synonyms.ids,
        "absent from the corpus": synonyms.frequency == 0,
        "under the floor": ~np.isin(synonyms.ids, candidates.ids),
        "query not answered": ~np.isin(queries.ids, ranking["query_id"].to_numpy()),
    }
    return pa.table(
        {
            "query": queries.text,
            "query_id": queries.ids,
            "synonym": synonyms.text,
            "rank": pa.array(rank, mask=rank == 0),
            "reason": np.select(list(reasons.values()), list(reasons), "outranked"),
        }
    )


def best_ranks(ranks: pa.Table) -> Array:
    """Per distinct query, the rank of its best-ranked synonym: infinite if none is ranked."""
    best = ranks.group_by("query_id").aggregate([("rank", "min")]).sort_by("query_id")
    return best["rank_min"].cast(pa.float64()).fill_null(np.inf).to_numpy()


def metrics(ranks: pa.Table) -> dict[str, Any]:
    """Percentages over all the list's terms, answered or not, with MAP's 95% bootstrap interval."""
    best = best_ranks(ranks)
    reciprocal = 100 / best
    random = np.random.default_rng(0)
    means = [random.choice(reciprocal, len(best)).mean() for _ in range(_RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5])
    return {
        "map": reciprocal.mean(),
        "map_low": low,
        "map_high": high,
        "p_at_1": 100 * np.mean(best == 1),
        "recall_at_10": 100 * np.mean(best <= 10),
        "recall_at_100": 100 * np.mean(best <= DEPTH),
        "queries": len(best),
    }
