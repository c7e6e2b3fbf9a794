"""The catalogue of what the model knows about a pair. `make features` prints it."""

from importlib import import_module

import numpy as np

from mwtsyn_spark.fusion.features.pairs import Evidence, Feature, Pairs
from mwtsyn_spark.fusion.knowledge import Described, Space
from mwtsyn_spark.fusion.retrieval import Shortlist

# Each of these modules has a list of FEATURES.
_MODULES = "traits similarities differences swaps cues initialisms standings"
GROUPS = [import_module(f"{__name__}.{name}") for name in _MODULES.split()]
CATALOGUE: dict[str, Feature] = {f.name: f for group in GROUPS for f in group.FEATURES}


def names(with_encoder: bool) -> list[str]:
    return [name for name, f in CATALOGUE.items() if with_encoder or not f.needs_encoder]


def gather_evidence(space: Space, queries: Described, shortlist: Shortlist) -> Evidence:
    pairs = Pairs(space, queries, shortlist, CATALOGUE)
    wanted = names(with_encoder=space.knowledge.encoder is not None)
    return {name: pairs[name].astype(np.float32, copy=False) for name in wanted}
