"""The evidence on each pair of a shortlist: one column of numbers per name."""

import numpy as np
from scipy import sparse

from mwtsyn_spark.arrays import Array, dots, first_of_each, place_in_run, run_starts, unit
from mwtsyn_spark.ranking.fusion import abbreviations
from mwtsyn_spark.ranking.fusion.knowledge import Described, Space
from mwtsyn_spark.ranking.fusion.links import cells
from mwtsyn_spark.ranking.fusion.model import Evidence
from mwtsyn_spark.ranking.fusion.residuals import Residuals, residual_evidence, split
from mwtsyn_spark.ranking.fusion.retrieval import Shortlist
from mwtsyn_spark.ranking.fusion.words import last_words
from mwtsyn_spark.ranking.search import products
from mwtsyn_spark.text.language import language

_IN_CACHE = 2048
"""Pairs whose vectors fit in the processor's cache."""
_QUERY_TRAITS = (
    "frequency",
    "termhood",
    "size",
    "links",
    "capitals",
    "cohesion",
    "rarest",
    "head_rarity",
    "left_free",
    "right_free",
    "left_bound",
    "right_bound",
)


def gather_evidence(space: Space, queries: Described, shortlist: Shortlist) -> Evidence:
    pool, query, slot = space.pool, shortlist.query, shortlist.slot
    evidence = {name: values[slot] for name, values in pool.traits.items()}
    evidence |= {f"query_{name}": queries.traits[name][query] for name in _QUERY_TRAITS}
    evidence |= _similarity(space, queries, shortlist)
    evidence["second_hand"] = cells(shortlist.second_hand, query, pool.row[slot])
    residuals = split(queries.words[query], pool.words[slot])
    evidence |= residual_evidence(space, residuals)
    evidence |= _shape(space, queries, query, slot)
    evidence |= _patterns(space, queries.row, query, pool.row[slot])
    evidence |= _abbreviation(space, queries, query, slot, evidence)
    evidence |= _search(shortlist)
    if "encoder" in queries.dense:
        evidence |= _sense(space, queries, shortlist, residuals)
    evidence["frequency_ratio"] = evidence["frequency"] - evidence["query_frequency"]
    evidence |= _standing(evidence, query)
    return {name: values.astype(np.float32, copy=False) for name, values in evidence.items()}


def _similarity(space: Space, queries: Described, shortlist: Shortlist) -> Evidence:
    evidence, query, slot = {}, shortlist.query, shortlist.slot
    for view, ours in queries.dense.items():
        theirs = space.pool.dense[view]
        both = np.stack([ours, unit(shortlist.paraphrases.astype(np.float32) @ theirs)], axis=2)
        evidence[view], evidence[f"paraphrase_{view}"] = products(both, theirs, query, slot).T
    known = queries.row[query] >= 0
    for view, matrix in space.knowledge.profiles.items():
        overlap = _row_products(matrix[queries.row[query]], matrix[space.pool.row[slot]])
        evidence[view] = np.where(known, overlap, np.nan)
    sizes = np.diff(space.knowledge.profiles["paragraphs"].indptr)
    ours, theirs = sizes[queries.row[query]] + 1e-6, sizes[space.pool.row[slot]] + 1e-6
    together = evidence["paragraphs"] * np.sqrt(ours * theirs)
    evidence |= {
        "paragraphs_of_query": together / (ours + 1),
        "paragraphs_of_candidate": together / (theirs + 1),
    }
    evidence["context"] = np.where(known, evidence["context"], np.nan)
    return evidence


def _row_products(left: sparse.csr_array, right: sparse.csr_array) -> Array:
    return left.multiply(right).sum(axis=1)


def _search(shortlist: Shortlist) -> Evidence:
    """The search's own opinion."""
    query = shortlist.query
    order = first_of_each(query, len(query), (-shortlist.similarity,))
    evidence = {"search": shortlist.similarity, "search_rank": np.empty(len(query))}
    evidence["search_rank"][order] = place_in_run(query[order])
    return evidence


def _sense(
    space: Space, queries: Described, shortlist: Shortlist, residuals: Residuals
) -> Evidence:
    """What the encoder makes of the words that differ."""
    parts = []
    for start in range(0, len(shortlist.query), _IN_CACHE):
        rows = slice(start, start + _IN_CACHE)
        ours = queries.brief["encoder"][shortlist.query[rows]]
        theirs = space.pool.brief["encoder"][shortlist.slot[rows]]
        shared, lost, gained = (space.encode_words(side[rows]) for side in residuals)
        q, c, both = dots(ours, shared), dots(theirs, shared), dots(ours, theirs)
        parts.append(
            {
                "encoder_residuals": dots(lost, gained),
                "encoder_lost_to_candidate": dots(lost, theirs),
                "encoder_gained_to_query": dots(gained, ours),
                "encoder_lost_to_query": dots(lost, ours),
                "encoder_gained_to_candidate": dots(gained, theirs),
                # The cosine once the direction of the shared words is taken out.
                "encoder_beyond_shared": (both - q * c)
                / np.sqrt(np.maximum((1 - q * q) * (1 - c * c), 1e-4)),
            }
        )
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _shape(space: Space, queries: Described, query: Array, slot: Array) -> Evidence:
    ours, theirs = queries.words, space.pool.words[slot]
    same_first = ours[query, 0] == theirs[:, 0]
    same_last = last_words(ours)[query] == last_words(theirs)
    head_first = language(space.vocabulary.lang).head_first
    return {
        "same_head": same_first if head_first else same_last,
        "same_tail": same_last if head_first else same_first,
    }


def _patterns(space: Space, query_rows: Array, query: Array, theirs: Array) -> Evidence:
    links, ours = space.links, query_rows[query]
    naming = cells(links.naming, ours, theirs)
    return {
        **{f"cue_{name}": cells(matrix, ours, theirs) for name, matrix in links.by_cue.items()},
        **{f"clean_{name}": cells(matrix, ours, theirs) for name, matrix in links.clean.items()},
        "kind_before": cells(links.kind_of, ours, theirs),
        "naming": naming,
        "naming_of_query": naming / np.maximum(links.naming_best[ours], 1e-6),
        "naming_of_candidate": naming / np.maximum(links.naming_best[theirs], 1e-6),
        "shared_name": cells(links.through(query_rows), query, theirs),
    }


def _abbreviation(
    space: Space, queries: Described, query: Array, slot: Array, evidence: Evidence
) -> Evidence:
    """The fit is positive if the candidate is the short one, and negative if the query is."""
    pool, lang = space.pool, space.vocabulary.lang
    shorter = pool.traits["letters"][slot] < queries.traits["letters"][query]
    differ = (evidence["lost"] > 0) & (evidence["gained"] > 0)
    rows = np.flatnonzero(differ & np.where(shorter, pool.short[slot], queries.short[query]))
    ours, theirs = (
        queries.text.take(query[rows]).to_pylist(),
        pool.text.take(slot[rows]).to_pylist(),
    )
    pairs = [
        (b, a) if swap else (a, b) for a, b, swap in zip(ours, theirs, shorter[rows], strict=True)
    ]
    fit, short_form = np.zeros((2, len(query)))
    fit[rows] = [abbreviations.fit(short, long, lang) for short, long in pairs]
    short_form[rows] = [abbreviations.has_own_short_form(short, long) for short, long in pairs]
    return {"abbreviation": np.where(shorter, fit, -fit), "short_form": short_form}


def _standing(evidence: Evidence, query: Array) -> Evidence:
    """How far a pair is behind the best of its shortlist, longer and shorter forms aside."""
    starts = run_starts(query)
    sizes = np.diff(starts, append=len(query))
    nested = (evidence["lost"] == 0) != (evidence["gained"] == 0)
    standing = {}
    for name in (
        "search",
        "encoder",
        "composed",
        "context",
        "near",
        "residual_cosine",
        "shared_name",
        "second_hand",
        "next",
        "paragraphs",
        "trigrams",
        "paraphrase_context",
    ):
        if name in evidence:
            best = np.fmax.reduceat(np.where(nested, np.nan, evidence[name]), starts)
            standing[f"{name}_behind"] = np.repeat(best, sizes) - evidence[name]
    return standing
