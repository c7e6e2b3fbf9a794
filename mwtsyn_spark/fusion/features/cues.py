"""What the text itself says of the two terms, with the cue phrases of its language."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse

from mwtsyn_spark.arrays import Array
from mwtsyn_spark.fusion.features.pairs import Feature, Pairs
from mwtsyn_spark.fusion.links import cells
from mwtsyn_spark.fusion.mining.patterns import CUES, NAMING


def _between(matrix: Callable[[Pairs], sparse.csr_array]) -> Callable[[Pairs], Array]:
    return lambda pairs: cells(matrix(pairs), pairs.query_row, pairs.candidate_row)


def _count(cue: str, exact: bool) -> Callable[[Pairs], Array]:
    return _between(lambda p: (p.space.links.clean if exact else p.space.links.by_cue)[cue])


def _naming_share(side: str, pairs: Pairs) -> Array:
    row = pairs.query_row if side == "query" else pairs.candidate_row
    return pairs["naming_strength"] / np.maximum(pairs.space.links.naming_best[row], 1e-6)


FEATURES = [
    *(
        Feature(f"cue_{cue}", f"How often the text has {example}", _count(cue, exact=False))
        for cue, example in CUES.items()
    ),
    *(
        Feature(
            f"exact_cue_{cue}",
            f"How often the text has {CUES[cue]}, with neither inside a longer phrase",
            _count(cue, exact=True),
        )
        for cue in NAMING
    ),
    Feature(
        "cue_kind_query_first",
        f"How often the text has {CUES['kind']}, with the query as X",
        _between(lambda pairs: pairs.space.links.kind_of),
    ),
    Feature(
        "naming_strength",
        "The cues that give a second name, weighed against how common the terms are",
        _between(lambda pairs: pairs.space.links.naming),
    ),
    *(
        Feature(
            f"{side}_naming_share",
            f"That strength, over the {side}'s strongest with any term",
            partial(_naming_share, side),
        )
        for side in ("query", "candidate")
    ),
    Feature(
        "shared_gloss",
        "How strongly the text gives both the same gloss or abbreviation",
        lambda p: cells(p.space.links.through(p.queries.row), p.query, p.candidate_row),
    ),
    Feature(
        "named_via_paraphrases",
        "How strongly the text gives the candidate as a name of the query's nearest terms",
        lambda p: cells(p.shortlist.paraphrase_names, p.query, p.candidate_row),
    ),
]
