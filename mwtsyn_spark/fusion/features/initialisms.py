"""Whether the shorter term abbreviates the longer."""

import numpy as np

from mwtsyn_spark.arrays import Array
from mwtsyn_spark.fusion import abbreviations
from mwtsyn_spark.fusion.features.differences import is_swap
from mwtsyn_spark.fusion.features.pairs import Feature, Pairs
from mwtsyn_spark.fusion.features.traits import candidate_is_shorter


def _short_and_long(pairs: Pairs) -> tuple[Array, list[tuple[str, str]]]:
    """The pairs whose shorter term looks like an abbreviation, and their two texts."""
    queries, pool, shorter = pairs.queries, pairs.space.pool, pairs.once(candidate_is_shorter)
    looks_short = np.where(shorter, pool.short[pairs.slot], queries.short[pairs.query])
    rows = np.flatnonzero(pairs.once(is_swap) & looks_short)
    ours = queries.text.take(pairs.query[rows]).to_pylist()
    theirs = pool.text.take(pairs.slot[rows]).to_pylist()
    texts = zip(ours, theirs, shorter[rows], strict=True)
    return rows, [(b, a) if turned else (a, b) for a, b, turned in texts]


def _fit(pairs: Pairs) -> Array:
    (rows, texts), fit = pairs.once(_short_and_long), np.zeros(len(pairs.query))
    fit[rows] = [abbreviations.fit(*both, pairs.space.vocabulary.lang) for both in texts]
    return np.where(pairs.once(candidate_is_shorter), fit, -fit)


def _has_short_form(pairs: Pairs) -> Array:
    (rows, texts), found = pairs.once(_short_and_long), np.zeros(len(pairs.query))
    found[rows] = [abbreviations.has_own_short_form(*both) for both in texts]
    return found


FEATURES = [
    Feature(
        "abbreviation_fit",
        "How well the shorter term spells out the longer; negative if the query is the shorter",
        _fit,
    ),
    Feature(
        "has_short_form",
        "Whether the shorter term has an abbreviation that the longer lacks",
        _has_short_form,
    ),
]
