"""Each lost word against each gained word: is the one a fair swap for the other?"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel, LCSseq, Postfix, Prefix

from mwtsyn_spark.arrays import Array, from_key, to_key
from mwtsyn_spark.corpus.vocabulary import END_ID
from mwtsyn_spark.fusion.features.differences import SIDES, difference, is_swap
from mwtsyn_spark.fusion.features.pairs import Feature, Pairs
from mwtsyn_spark.fusion.links import cells


class _Swaps:
    """The distinct couples of a lost word `a` and a gained word `b`, so each is measured once."""

    def __init__(self, pairs: Pairs) -> None:
        _, lost, gained = pairs.once(difference)
        pair, i, j = np.nonzero((lost != END_ID)[:, :, None] & (gained != END_ID)[:, None, :])
        keys, self.couple = np.unique(to_key(lost[pair, i], gained[pair, j]), return_inverse=True)
        self.space, (self.a, self.b) = pairs.space, from_key(keys)
        self.places = {"lost": i * len(lost) + pair, "gained": j * len(lost) + pair}
        """Where each couple's word is in `unmatched`, which has a column for each pair."""
        self.unmatched = {
            name: np.where(words.T != END_ID, -1, np.nan).astype(np.float32, order="C")
            for name, words in (("lost", lost), ("gained", gained))
        }
        self.left, self.at_left = np.unique(self.a, return_inverse=True)
        self.right, self.at_right = np.unique(self.b, return_inverse=True)
        words = self.space.words
        self.spellings = words.spelling[self.a], words.spelling[self.b]
        self.shorter = np.minimum(words.length[self.a], words.length[self.b])
        self.longer = np.maximum(words.length[self.a], words.length[self.b])

    def cosine(self, view: str) -> Array:
        vectors = self.space.word_views[view]
        return (vectors[self.left] @ vectors[self.right].T)[self.at_left, self.at_right]

    def slots(self) -> Array:
        slots = self.space.words.slots
        return (slots[self.right] @ slots[self.left].T).toarray()[self.at_right, self.at_left]

    def linked(self, matrix: Any) -> Array:
        return cells(matrix, self.space.words.row[self.a], self.space.words.row[self.b])

    def cued(self, cue: str) -> Array:
        count = self.space.vocabulary.count
        rarer = np.minimum(count[self.a], count[self.b])
        return self.linked(self.space.links.by_cue[cue]) / (rarer + 3.0)

    def common_letters(self, metric: Any) -> Array:
        return process.cpdist(*self.spellings, scorer=metric.similarity, dtype=np.int32)

    def stem(self) -> Array:
        start = self.common_letters(Prefix)
        return np.where(start >= 3, start / np.maximum(self.shorter, 1), 0)

    def prefix(self) -> Array:
        end = self.common_letters(Postfix)
        return np.where((end >= 4) & (self.longer - end <= 5), end / np.maximum(self.longer, 1), 0)


Measure = Callable[[_Swaps], Array]
# In a synonym every word has its match, so the worst match tells as much as the best.
_LIKENESSES: dict[str, tuple[str, Measure]] = {
    "vector": ("their word vectors", lambda swaps: swaps.cosine("vector")),
    "context": ("their contexts", lambda swaps: swaps.cosine("context")),
    "encoder": ("the encoder", lambda swaps: swaps.cosine("encoder")),
    "slots": ("the places that both fill in other terms (wind farm, wind park)", _Swaps.slots),
    "spelling": (
        "edit distance",
        lambda swaps: process.cpdist(*swaps.spellings, scorer=Indel.normalized_similarity),
    ),
    "letters_within": (
        "the letters of the shorter that the longer has in order (lab, laboratory)",
        lambda swaps: swaps.common_letters(LCSseq) / (swaps.shorter + 2),
    ),
    "stem": ("a common beginning (neurologic, neurological)", _Swaps.stem),
}
# One couple is enough to show these. Writers list siblings and oppose opposites, and do neither
# with two names for one thing.
_SIGNS: dict[str, tuple[str, Measure]] = {
    "naming": ("glosses in the text", lambda swaps: swaps.linked(swaps.space.links.naming)),
    "coordinated": ("how often the text has A and B", lambda swaps: swaps.cued("both")),
    "alternative": ("how often the text has A or B", lambda swaps: swaps.cued("either")),
    "opposed": ("how often the text has A versus B", lambda swaps: swaps.cued("versus")),
    "prefix": ("one stem under two prefixes (onshore, offshore)", _Swaps.prefix),
}


def _values(pairs: Pairs, measure: Measure) -> Array:
    swaps = pairs.once(_Swaps)
    return measure(swaps).astype(np.float32)[swaps.couple]


def _matches(pairs: Pairs, side: str, measure: Measure) -> Array:
    """Each word's best match on the other side."""
    swaps = pairs.once(_Swaps)
    best = swaps.unmatched[side].copy()
    np.maximum.at(best.ravel(), swaps.places[side], pairs.once(_values, measure))
    return best


def _extreme(pick: np.ufunc, side: str, measure: Measure, pairs: Pairs) -> Array:
    return np.where(pairs.once(is_swap), pick.reduce(pairs.once(_matches, side, measure)), np.nan)


FEATURES = [
    *(
        Feature(
            f"best_swap_by_{name}",
            f"The best match of a lost word and a gained one, by {text}",
            partial(_extreme, np.fmax, "gained", measure),
            needs_encoder=name == "encoder",
        )
        for name, (text, measure) in (_LIKENESSES | _SIGNS).items()
    ),
    *(
        Feature(
            f"worst_{side}_by_{name}",
            f"The match of the worst-matched word that {who}, by {text}",
            partial(_extreme, np.fmin, side, measure),
            needs_encoder=name == "encoder",
        )
        for name, (text, measure) in _LIKENESSES.items()
        for side, who in SIDES.items()
    ),
]
