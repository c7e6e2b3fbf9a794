"""A pair beside its rivals. A cosine of 0.7 is high for one query, and low for another."""

from functools import partial

import numpy as np

from mwtsyn_spark.arrays import Array, runs_of
from mwtsyn_spark.fusion.features.pairs import Feature, Pairs

_COMPARED = """
search_similarity encoder_similarity composed_similarity context_similarity trigrams_similarity
context_via_paraphrases nearby_words_overlap adjacent_words_overlap paragraphs_overlap
swap_similarity shared_gloss named_via_paraphrases
"""


def _behind(name: str, pairs: Pairs) -> Array:
    # A term's own longer and shorter forms are always close to it, so they set no bar.
    nested = (pairs["lost_words"] == 0) != (pairs["gained_words"] == 0)
    starts, sizes = runs_of(pairs.query)
    best = np.fmax.reduceat(np.where(nested, np.nan, pairs[name]), starts)
    return np.repeat(best, sizes) - pairs[name]


FEATURES = [
    Feature(
        f"{name}_behind_best",
        f"How far `{name}` is behind the best in the query's shortlist",
        partial(_behind, name),
        needs_encoder=name.startswith("encoder"),
    )
    for name in _COMPARED.split()
]
