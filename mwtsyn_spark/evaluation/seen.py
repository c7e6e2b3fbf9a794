"""Which listed pairs a model learned from. A score on them says nothing of new terms."""

from collections.abc import Collection, Iterable

import xxhash

from mwtsyn_spark.text.normaliser import normalise


def marks(terms: Iterable[str], lang: str) -> set[str]:
    """What a model file keeps of the terms in its training pairs: hashes, as lists are private."""
    return {_mark(term, lang) for term in terms}


def seen_pairs(pairs: Iterable[tuple[str, str]], known: Collection[str], lang: str) -> list[bool]:
    """By both terms, not by the pair: who has learned A = B and A = C knows B = C."""
    return [bool(known) and all(_mark(term, lang) in known for term in pair) for pair in pairs]


def _mark(term: str, lang: str) -> str:
    term_id = normalise(term.lower(), lang).id
    return xxhash.xxh32_hexdigest(term_id.to_bytes(8, signed=True))
