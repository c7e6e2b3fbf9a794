"""Linked terms into groups."""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from mwtsyn_spark.thesaurus.decisions import Pair, pair

CERTAIN = math.inf
"""The weight of an accepted pair."""

Group = Sequence[int]
"""Term ids, the preferred one first."""


def group(links: Mapping[Pair, float], max_size: int) -> list[list[int]]:
    """Groups in which every two terms are linked, and which hold every link between them.

    The strongest link not yet held starts a group. Past `max_size`, a term may join only if it
    is certain of every member.
    """
    linked: dict[int, dict[int, float]] = defaultdict(dict)
    for (one, other), weight in links.items():
        if one != other:
            linked[one][other] = linked[other][one] = weight
    groups: list[list[int]] = []
    held: set[Pair] = set()
    # A term linked to itself, through two spellings, comes last: it is alone only if it must be.
    for link in sorted(links, key=lambda link: (link[0] == link[1], -links[link], link)):
        if link in held:
            continue
        members = sorted(set(link), key=lambda term: (len(linked[term]), term))
        # Each term that could join, with its weakest link to the members.
        joiners = linked[members[0]]
        while joiners := _narrow(joiners, linked[members[-1]]):
            weight, best = max((weight, term) for term, weight in joiners.items())
            if len(members) >= max_size and weight != CERTAIN:
                break
            members.append(best)
        held.update(pair(*two) for two in itertools.combinations_with_replacement(members, 2))
        groups.append(members)
    return groups


def _narrow(joiners: dict[int, float], linked: dict[int, float]) -> dict[int, float]:
    return {term: min(joiners[term], linked[term]) for term in joiners.keys() & linked.keys()}
