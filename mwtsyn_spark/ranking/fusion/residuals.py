"""Semi-Comp for any length: compare what is left of two terms once their shared words are gone."""

from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel, LCSseq, Postfix, Prefix

from mwtsyn_spark.arrays import Array, dots
from mwtsyn_spark.corpus.vocabulary import END_ID, RARE_ID
from mwtsyn_spark.ranking.fusion.knowledge import Space
from mwtsyn_spark.ranking.fusion.links import cells
from mwtsyn_spark.text.language import Kind

# Scored for how well each word is matched. The other measures count if any one pair shows them.
_MATCHED = ("vector", "encoder", "spelling", "inside", "stem", "slots", "context")


class Residuals(NamedTuple):
    """Per pair, rows of word ids: those in both, only in the query, and only in the candidate."""

    shared: Array
    lost: Array
    gained: Array


def split(ours: Array, theirs: Array) -> Residuals:
    # By column, because numpy is slow to reduce many short rows.
    ours, theirs = np.asfortranarray(ours), np.asfortranarray(theirs)
    same = (ours[:, :, None] == theirs[:, None, :]) & (ours > RARE_ID)[:, :, None]
    kept = same.any(axis=2)
    return Residuals(
        np.where(kept, ours, END_ID),
        np.where(kept, END_ID, ours),
        np.where(same.any(axis=1), END_ID, theirs),
    )


def residual_evidence(space: Space, residuals: Residuals) -> dict[str, Array]:
    words, vocabulary = space.words, space.vocabulary
    shared, lost, gained = residuals
    sides = {"lost": lost, "gained": gained}
    evidence = {
        "shared": (shared != END_ID).sum(axis=1),
        "shared_rarity": words.rarity[shared].sum(axis=1),
    }
    for name, side in sides.items():
        used = side != END_ID
        evidence |= {
            name: used.sum(axis=1),
            f"{name}_rarity": words.rarity[side].sum(axis=1),
            f"{name}_rarest": words.rarity[side].max(axis=1),
            f"{name}_numbers": (vocabulary.kind[side] == Kind.NUMBER).sum(axis=1),
            f"{name}_shortest": np.where(used, words.length[side], 99).min(axis=1),
            f"{name}_productivity": words.productivity[side].max(axis=1),
            f"{name}_leaning": (vocabulary.habits["before_content"][side] * used).max(axis=1),
            f"{name}_verbal": (vocabulary.habits["before_article"][side] * used).max(axis=1),
        }
    swapped = (evidence["lost"] > 0) & (evidence["gained"] > 0)
    cosine = dots(*(words.compose(side[swapped]) for side in sides.values()))
    evidence["residual_cosine"] = np.full(len(lost), np.nan)
    evidence["residual_cosine"][swapped] = cosine

    pair, i, j = np.nonzero((lost != END_ID)[:, :, None] & (gained != END_ID)[:, None, :])
    distinct, cell = np.unique(
        lost[pair, i].astype(np.int64) << 32 | gained[pair, j], return_inverse=True
    )
    unmatched = {name: np.where(side.T != END_ID, -1, np.nan) for name, side in sides.items()}
    places = {"lost": i * len(lost) + pair, "gained": j * len(lost) + pair}
    for measure, values in _compare_words(space, distinct >> 32, distinct & 0xFFFFFFFF).items():
        values = values.astype(np.float32)[cell]
        for name in sides if measure in _MATCHED else ["gained"]:
            best = unmatched[name].astype(np.float32, order="C")
            np.maximum.at(best.ravel(), places[name], values)
            if measure in _MATCHED:
                evidence[f"{name}_worst_{measure}"] = np.where(
                    swapped, np.fmin.reduce(best), np.nan
                )
        evidence[f"swap_{measure}"] = np.where(swapped, np.fmax.reduce(best), np.nan)
    return evidence


def _compare_words(space: Space, a: Array, b: Array) -> dict[str, Array]:
    words, links = space.words, space.links
    (left, at_left), (right, at_right) = (np.unique(side, return_inverse=True) for side in (a, b))
    row_a, row_b = words.row[a], words.row[b]
    rarer = np.minimum(space.vocabulary.count[a], space.vocabulary.count[b]) + 3.0
    return {
        **{
            view: (vectors[left] @ vectors[right].T)[at_left, at_right]
            for view, vectors in space.word_views.items()
        },
        "slots": (words.slots[right] @ words.slots[left].T).toarray()[at_right, at_left],
        "naming": cells(links.naming, row_a, row_b),
        # Writers list siblings and oppose opposites. They do neither with two names for one thing.
        "coordinated": cells(links.by_cue["both"], row_a, row_b) / rarer,
        "alternative": cells(links.by_cue["either"], row_a, row_b) / rarer,
        "opposed": cells(links.by_cue["versus"], row_a, row_b) / rarer,
        **_compare_spellings(
            words.spelling[a], words.spelling[b], words.length[a], words.length[b]
        ),
    }


def _compare_spellings(a: Array, b: Array, length_a: Array, length_b: Array) -> dict[str, Array]:
    start, end = (
        process.cpdist(a, b, scorer=s.similarity, dtype=np.int32) for s in (Prefix, Postfix)
    )
    shorter, longer = np.minimum(length_a, length_b), np.maximum(length_a, length_b)
    return {
        "spelling": process.cpdist(a, b, scorer=Indel.normalized_similarity),
        "inside": process.cpdist(a, b, scorer=LCSseq.similarity, dtype=np.int32)
        / np.maximum(shorter + 2, 1),
        # One stem with two endings: "neurologic" and "neurological".
        "stem": np.where(start >= 3, start / np.maximum(shorter, 1), 0),
        # One stem with two prefixes, or with and without one: "onshore" and "offshore".
        "prefix": np.where((end >= 4) & (longer - end <= 5), end / np.maximum(longer, 1), 0),
    }
