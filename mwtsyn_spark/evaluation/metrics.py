"""Where the listed synonyms were ranked, and the figures that follow."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark.arrays import Array
from mwtsyn_spark.terms.index import Terms

DEPTH = 100
_RESAMPLES = 2000


@dataclass(frozen=True)
class References:
    """One row of each per listed pair."""

    queries: Terms
    synonyms: Terms

    @classmethod
    def match(
        cls, pairs: list[tuple[str, str]], match: Callable[[list[str]], Terms]
    ) -> "References":
        both = match([text for pair in pairs for text in pair])
        return cls(*(both.take(np.arange(side, len(both), 2)) for side in (0, 1)))


def reference_ranks(references: References, ranking: pa.Table, candidates: Terms) -> pa.Table:
    """Per pair: its rank to DEPTH, or the reason why it has none."""
    queries, synonyms = references.queries, references.synonyms
    columns = (ranking[name].to_pylist() for name in ("query_id", "candidate_id", "rank"))
    rank_of = {(q, c): rank for q, c, rank in zip(*columns, strict=True) if rank <= DEPTH}
    pairs = zip(queries.ids.tolist(), synonyms.ids.tolist(), strict=True)
    rank = np.array([rank_of.get(pair, 0) for pair in pairs], np.int32)
    answers = Counter(ranking["query_id"].to_pylist())
    proposed = np.array([answers[query] for query in queries.ids.tolist()])
    reasons = {
        "ranked": rank > 0,
        "a spelling of the query": queries.ids == synonyms.ids,
        "absent from the corpus": synonyms.frequency == 0,
        "under the floor": ~np.isin(synonyms.ids, candidates.ids),
        "query not answered": proposed == 0,
        "not proposed by the method": proposed < DEPTH,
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


def metrics(*seeds: pa.Table) -> dict[str, Any]:
    """Percentages over all the list's terms, answered or not, with MAP's 95% bootstrap interval.

    Given the ranks of several seeds, the figures are their means. The interval resamples terms.
    """
    best = np.array([best_ranks(ranks) for ranks in seeds])
    reciprocal = (100 / best).mean(axis=0)
    draws = np.random.default_rng(0).choice
    means = [
        draws(reciprocal, (100, len(reciprocal))).mean(axis=1) for _ in range(_RESAMPLES // 100)
    ]
    low, high = np.percentile(means, [2.5, 97.5])
    return {
        "map": reciprocal.mean(),
        "map_low": low,
        "map_high": high,
        "p_at_1": 100 * np.mean(best == 1),
        "recall_at_10": 100 * np.mean(best <= 10),
        "recall_at_100": 100 * np.mean(best <= DEPTH),
        "queries": len(reciprocal),
    }


def by_training(*seeds: pa.Table) -> dict[str, Any]:
    """How many queries have a pair that the method's model learned from, and MAP on the others."""
    if seeds[0]["trained_on"].null_count:
        return {}
    seen = seeds[0].filter(pc.field("trained_on"))["query_id"].unique()
    best = np.array([best_ranks(s.filter(~pc.field("query_id").isin(seen))) for s in seeds])
    return {
        "queries_trained_on": len(seen),
        "map_unseen": np.mean(100 / best) if best.size else None,
    }


def by_length(*seeds: pa.Table) -> dict[str, Any]:
    """MAP on the pairs whose sides have as many content words, and on the others."""
    figures: dict[str, Any] = {}
    for name, same in (("same_length", True), ("other_length", False)):
        best = np.array([best_ranks(s.filter(pc.field("same_length") == same)) for s in seeds])
        figures[f"map_{name}"] = np.mean(100 / best) if best.size else None
        figures[f"queries_{name}"] = best.shape[1]
    return figures
