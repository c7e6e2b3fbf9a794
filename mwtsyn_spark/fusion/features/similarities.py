"""How alike two whole terms are: in their vectors, and in the company that they keep."""

from functools import partial

import numpy as np

from mwtsyn_spark.arrays import Array, first_of_each, place_in_run, unit
from mwtsyn_spark.fusion.features.pairs import Feature, Pairs
from mwtsyn_spark.ranking.neighbours import products

_VIEWS = {
    "composed": "the sums of their word vectors",
    "context": "the sums of the vectors of the words around them",
    "trigrams": "their letter trigrams",
    "encoder": "the encoder's vectors",
}
_PROFILES = {
    "near": ("nearby_words", "the content words within a few places of each"),
    "next": ("adjacent_words", "the words just before and after each"),
    "paragraphs": ("paragraphs", "the paragraphs that each is in"),
}


def _cosines(pairs: Pairs, view: str) -> Array:
    """With the query, and with its paraphrases. Together, so a candidate's vector is read once."""
    theirs = pairs.space.pool.dense[view]
    paraphrases = unit(pairs.shortlist.paraphrases.astype(np.float32) @ theirs)
    both = np.stack([pairs.queries.dense[view], paraphrases], axis=2)
    return products(both, theirs, pairs.query, pairs.slot).T


def _to_query(view: str, pairs: Pairs) -> Array:
    cosine = pairs.once(_cosines, view)[0]
    # A query that the corpus lacks has words, but no contexts.
    return np.where(pairs.query_row >= 0, cosine, np.nan) if view == "context" else cosine


def _to_paraphrases(view: str, pairs: Pairs) -> Array:
    return pairs.once(_cosines, view)[1]


def _overlap(profile: str, pairs: Pairs) -> Array:
    matrix = pairs.space.knowledge.profiles[profile]
    cosine = matrix[pairs.query_row].multiply(matrix[pairs.candidate_row]).sum(axis=1)
    return np.where(pairs.query_row >= 0, cosine, np.nan)


def _paragraphs_shared(side: str, pairs: Pairs) -> Array:
    sizes = np.diff(pairs.space.knowledge.profiles["paragraphs"].indptr)
    ours, theirs = sizes[pairs.query_row] + 1e-6, sizes[pairs.candidate_row] + 1e-6
    together = pairs["paragraphs_overlap"] * np.sqrt(ours * theirs)
    return together / ((ours if side == "query" else theirs) + 1)


def _search_rank(pairs: Pairs) -> Array:
    order = first_of_each(pairs.query, len(pairs.query), (-pairs.shortlist.similarity,))
    rank = np.empty(len(order))
    rank[order] = place_in_run(pairs.query[order])
    return rank


FEATURES = [
    *(
        Feature(f"{view}_{name}", text.format(of), partial(compute, view), view == "encoder")
        for view, of in _VIEWS.items()
        for name, text, compute in (
            ("similarity", "The cosine of {}", _to_query),
            ("via_paraphrases", "The cosine of {}, for the query's nearest terms", _to_paraphrases),
        )
    ),
    *(
        Feature(f"{name}_overlap", f"The cosine of {text}", partial(_overlap, profile))
        for profile, (name, text) in _PROFILES.items()
    ),
    *(
        Feature(
            f"{side}_paragraphs_shared",
            f"The share of the {side}'s paragraphs that hold both terms",
            partial(_paragraphs_shared, side),
        )
        for side in ("query", "candidate")
    ),
    Feature(
        "search_similarity",
        "The blend of these cosines that the shortlist was searched by",
        lambda pairs: pairs.shortlist.similarity,
    ),
    Feature("search_rank", "The pair's rank by that blend, from 0", _search_rank),
]
