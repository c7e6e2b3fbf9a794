"""Linked terms into groups, and ids that outlast a rerun."""

import hashlib
import itertools
import math
from collections import Counter, defaultdict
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


def identify(groups: Sequence[Group], previous: Mapping[str, Group]) -> list[str]:
    """Each group's id: that of the previous concept which it overlaps most, or a new one."""
    held_by = defaultdict(list)
    for name, terms in previous.items():
        for term in terms:
            held_by[term].append(name)
    claims = []
    for at, terms in enumerate(groups):
        for name, shared in Counter(name for term in terms for name in held_by[term]).items():
            # One term in common may be another sense of it, as with an ambiguous acronym.
            if shared > 1 or previous[name][0] == terms[0]:
                claims.append((-shared, len(terms) + len(previous[name]), name, at))
    ids: dict[int, str] = {}
    taken = set()
    for *_, name, at in sorted(claims):
        if at not in ids and name not in taken:
            ids[at] = name
            taken.add(name)
    return [ids.get(at) or _new_id(terms, previous) for at, terms in enumerate(groups)]


def _new_id(terms: Group, used: Mapping[str, Group]) -> str:
    """From the terms, so that runs which share no history still agree."""
    seeds = (f"{salt} {sorted(terms)}".encode() for salt in itertools.count())
    names = (f"c{hashlib.sha256(seed).hexdigest()[:12]}" for seed in seeds)
    return next(name for name in names if name not in used)
