"""The words that two terms share, those that the query loses, and those the candidate gains."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from mwtsyn_spark.arrays import Array, dots
from mwtsyn_spark.corpus.vocabulary import END_ID, RARE_ID
from mwtsyn_spark.fusion.features.pairs import Feature, Pairs
from mwtsyn_spark.fusion.knowledge import Space
from mwtsyn_spark.languages.language import Kind

SIDES = {"lost": "only the query has", "gained": "only the candidate has"}
_IN_CACHE = 2048
"""Pairs whose vectors fit in the processor's cache."""


class Difference(NamedTuple):
    """Per pair, rows of content words, with END_ID in the place of the others."""

    shared: Array
    lost: Array
    gained: Array


def split(ours: Array, theirs: Array) -> Difference:
    # By column, because numpy is slow to reduce many short rows.
    ours, theirs = np.asfortranarray(ours), np.asfortranarray(theirs)
    same = (ours[:, :, None] == theirs[:, None, :]) & (ours > RARE_ID)[:, :, None]
    kept = same.any(axis=2)
    return Difference(
        np.where(kept, ours, END_ID),
        np.where(kept, END_ID, ours),
        np.where(same.any(axis=1), END_ID, theirs),
    )


def difference(pairs: Pairs) -> Difference:
    return split(pairs.queries.words[pairs.query], pairs.space.pool.words[pairs.slot])


def is_swap(pairs: Pairs) -> Array:
    """Each term has a word that the other lacks."""
    return (pairs["lost_words"] > 0) & (pairs["gained_words"] > 0)


Measure = Callable[[Space, Array], Array]
_OF_ANY: dict[str, tuple[str, Measure]] = {
    "words": ("their number", lambda _, words: (words != END_ID).sum(axis=1)),
    "rarity": ("the sum of their rarities", lambda s, words: s.words.rarity[words].sum(axis=1)),
}
_OF_UNSHARED: dict[str, tuple[str, Measure]] = {
    "rarest_word": ("the highest rarity", lambda s, words: s.words.rarity[words].max(axis=1)),
    "numbers": (
        "how many are numbers",
        lambda s, words: (s.vocabulary.kind[words] == Kind.NUMBER).sum(axis=1),
    ),
    "shortest_word": (
        "the fewest letters, or 99 if there is no word",
        lambda s, words: np.where(words != END_ID, s.words.length[words], 99).min(axis=1),
    ),
    "productivity": (
        "the log of the most terms that one of them helps to form",
        lambda s, words: s.words.productivity[words].max(axis=1),
    ),
    "modifier_like": (
        "how often the most modifier-like comes before a content word",
        lambda s, words: s.vocabulary.strongest_habit("before_content", words),
    ),
    "verb_like": (
        "how often the most verb-like comes before an article",
        lambda s, words: s.vocabulary.strongest_habit("before_article", words),
    ),
}


def _measured(part: str, measure: Measure, pairs: Pairs) -> Array:
    return measure(pairs.space, getattr(pairs.once(difference), part))


def _swap_similarity(pairs: Pairs) -> Array:
    """The paper's Semi-Comp, for terms of any length."""
    (_, lost, gained), swapped = pairs.once(difference), pairs.once(is_swap)
    cosine, compose = np.full(len(swapped), np.nan), pairs.space.words.compose
    cosine[swapped] = dots(compose(lost[swapped]), compose(gained[swapped]))
    return cosine


_ENCODER_COSINES = [
    ("lost", "gained"),
    *((side, term) for side in SIDES for term in ("query", "candidate")),
]


def _encoder_cosines(pairs: Pairs) -> dict[tuple[str, str], Array]:
    wanted = [*_ENCODER_COSINES, ("query", "candidate")]
    wanted += [(term, "shared") for term in ("query", "candidate")]
    found, parts = [], pairs.once(difference)._asdict()
    for start in range(0, len(pairs.query), _IN_CACHE):
        rows = slice(start, start + _IN_CACHE)
        vectors = {name: pairs.space.encode_words(words[rows]) for name, words in parts.items()}
        vectors["query"] = pairs.queries.brief["encoder"][pairs.query[rows]]
        vectors["candidate"] = pairs.space.pool.brief["encoder"][pairs.slot[rows]]
        found.append([dots(vectors[one], vectors[other]) for one, other in wanted])
    return dict(zip(wanted, np.concatenate(found, axis=1), strict=True))


def _encoder_cosine(between: tuple[str, str], pairs: Pairs) -> Array:
    return pairs.once(_encoder_cosines)[between]


def _beyond_shared(pairs: Pairs) -> Array:
    """A partial correlation."""
    cosine = pairs.once(_encoder_cosines)
    q, c = cosine["query", "shared"], cosine["candidate", "shared"]
    rest = np.sqrt(np.maximum((1 - q * q) * (1 - c * c), 1e-4))
    return (cosine["query", "candidate"] - q * c) / rest


FEATURES = [
    *(
        Feature(f"{part}_{name}", f"Of the words that {who}: {text}", partial(_measured, part, how))
        for part, who in {"shared": "both have", **SIDES}.items()
        for name, (text, how) in (_OF_ANY if part == "shared" else _OF_ANY | _OF_UNSHARED).items()
    ),
    Feature(
        "same_head",
        "Whether both have the same head",
        lambda p: p.queries.head[p.query] == p.space.pool.head[p.slot],
    ),
    Feature(
        "same_modifier",
        "Whether both have the same word at the other end",
        lambda p: p.queries.modifier[p.query] == p.space.pool.modifier[p.slot],
    ),
    Feature("swap_similarity", "The cosine of the lost words and the gained", _swap_similarity),
    *(
        Feature(
            f"encoder_{one}_to_{other}",
            f"The encoder's cosine of the {one} words and the {other}",
            partial(_encoder_cosine, (one, other)),
            needs_encoder=True,
        )
        for one, other in _ENCODER_COSINES
    ),
    Feature(
        "encoder_beyond_shared",
        "The encoder's cosine of the terms, less what their shared words explain",
        _beyond_shared,
        needs_encoder=True,
    ),
]
