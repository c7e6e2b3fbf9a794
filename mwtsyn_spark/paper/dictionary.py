"""Hamon and Nazarenko's rules (paper 2.1): swap a head or an expansion for a listed synonym."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
import pyarrow as pa

from mwtsyn_spark.arrays import MIXER, Array, lists
from mwtsyn_spark.corpus.vocabulary import END_ID, RARE_ID, Vocabulary
from mwtsyn_spark.languages.language import Kind
from mwtsyn_spark.ranking.neighbours import Scored
from mwtsyn_spark.terms.index import Terms, pad
from mwtsyn_spark.text.normaliser import normalise


def synonym_table(pairs: Iterable[tuple[str, str]], vocabulary: Vocabulary) -> pa.Table:
    """Both directions of each pair whose two sides could be components of the corpus's terms."""
    entries = pa.array(chain.from_iterable(pairs), pa.string()).dictionary_encode()
    keys = [normalise(entry, vocabulary.lang).keys for entry in entries.dictionary.to_pylist()]
    lengths = np.array([len(some) for some in keys], np.int64)
    words = pad(lists(vocabulary.ids(pa.array(chain.from_iterable(keys), pa.string())), lengths))
    content = vocabulary.kind[words] <= Kind.NUMBER
    # Without its particle, "take off" would lend its synonyms to "take".
    usable = content[:, 0] & content[np.arange(len(words)), lengths - 1]
    usable &= (words != RARE_ID).all(axis=1)
    sides = entries.indices.to_numpy().reshape(-1, 2)
    both = _components(np.where(content, words, END_ID))[sides[usable[sides].all(axis=1)]]
    both = both[both[:, 0] != both[:, 1]]
    both = np.unique(np.concatenate([both, both[:, ::-1]]), axis=0)
    return pa.table({"component": both[:, 0], "synonym": both[:, 1]})


class DictionaryRules:
    """R1 and R2, which swap one component, score 1. R3 swaps both and scores 0.5.

    R1 and R2 mirror each other and every cut is tried, so it does not matter which side is the
    head: the right in English, the left in French.
    """

    def __init__(self, candidates: Terms, vocabulary: Vocabulary, synonyms: pa.Table) -> None:
        self._vocabulary, self._synonyms = vocabulary, synonyms
        attested = _cuts(candidates.content(vocabulary), "candidate")
        self._attested = attested.filter(candidates.frequency[attested["candidate"]] > 0)

    def __call__(self, queries: Terms, depth: int) -> Scored:
        cuts = _cuts(queries.content(self._vocabulary), "query")
        cuts = cuts.append_column("cut", pa.array(np.arange(len(cuts))))
        left, right = (self._choices(cuts, side) for side in ("left", "right"))
        found = self._attested.join(left, "left", join_type="inner")
        found = found.join(right, ["query", "cut", "right"], join_type="inner")
        swaps = found["left_swaps"].to_numpy() + found["right_swaps"].to_numpy()
        found = found.append_column("score", pa.array(1 / np.maximum(swaps, 1))).filter(swaps > 0)
        best = found.group_by(["query", "candidate"]).aggregate([("score", "max")])
        return Scored(*(best[name].to_numpy() for name in ("query", "candidate", "score_max")))

    def _choices(self, cuts: pa.Table, side: str) -> pa.Table:
        """What may stand on one side of each cut: the component itself, or a synonym of it."""
        own = cuts.select(["query", "cut", side])
        swapped = self._synonyms.join(own, "component", side, join_type="inner")
        swapped = swapped.select(["query", "cut", "synonym"]).rename_columns(own.column_names)
        swaps = pa.array(np.repeat([0, 1], [len(own), len(swapped)]))
        return pa.concat_tables([own, swapped]).append_column(f"{side}_swaps", swaps)


def _cuts(words: Array, name: str) -> pa.Table:
    """Each way to part each row in two components."""
    row, cut = np.nonzero(words[:, 1:] != END_ID)
    is_left = np.arange(words.shape[1]) <= cut[:, None]
    left, right = (_components(np.where(side, words[row], END_ID)) for side in (is_left, ~is_left))
    return pa.table({name: row, "left": left, "right": right})


def _components(words: Array) -> Array:
    """One integer per row of word ids, wherever its padding lies."""
    total = np.zeros(len(words), np.uint64)
    for column in words.T:
        total = np.where(column == END_ID, total, total * MIXER + column.astype(np.uint64))
    return total.view(np.int64)
