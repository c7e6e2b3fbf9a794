"""The shortlist: each view proposes candidates that the others would miss."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mwtsyn_spark.arrays import Array, from_key, to_key
from mwtsyn_spark.corpus.vocabulary import END_ID
from mwtsyn_spark.fusion import abbreviations
from mwtsyn_spark.fusion.knowledge import Described, Space
from mwtsyn_spark.ranking.neighbours import Scored, joined, nearest, products
from mwtsyn_spark.terms.index import last_words

# The weight of each view in the search, with an encoder and without.
_VIEWS = {"encoder": 1.0, "composed": 0.2, "context": 0.5, "trigrams": 0.1}
_CORPUS_VIEWS = {"composed": 0.8, "context": 0.7, "trigrams": 0.3}
_TERMHOOD = 0.35
# Single words are searched apart, or the query's own variants would crowd them out.
_MULTIPLE, _SINGLE = 75, 45
_FROM_TEXT, _BY_INITIALS, _PARAPHRASES = 10, 6, 10


@dataclass(frozen=True)
class Shortlist:
    """Pairs of a query and a place in the pool, sorted."""

    query: Array
    slot: Array
    similarity: Array
    paraphrases: sparse.csr_array
    """Query by pool: weights on its nearest terms, whose evidence also speaks for the query."""
    paraphrase_names: sparse.csr_array
    """Query by term: the names that the text gives to those paraphrases."""


class Retrieval:
    def __init__(self, space: Space) -> None:
        self._space, pool = space, space.pool
        self._views = _VIEWS if "encoder" in pool.dense else _CORPUS_VIEWS
        single = pool.terms.length == 1
        order, cut = np.argsort(single, kind="stable"), int((~single).sum())
        self._searched = self._project(pool, np.sqrt(pool.terms.termhood) * _TERMHOOD)[order]
        self._place = np.argsort(order)
        self._parts = [
            (order[:cut], self._searched[:cut], _MULTIPLE),
            (order[cut:], self._searched[cut:], _SINGLE),
        ]
        self._short_forms: dict[str, list[int]] = defaultdict(list)
        self._long_forms: dict[str, list[int]] = defaultdict(list)
        for slot, (short, key) in self._abbreviation_keys(pool):
            (self._short_forms if short else self._long_forms)[key].append(slot)

    def __call__(self, queries: Described) -> Shortlist:
        space, pool = self._space, self._space.pool
        wanted = self._project(queries, np.ones(len(queries.row)))
        searches = [(slots, nearest(wanted, searched, k)) for slots, searched, k in self._parts]
        similar = joined(
            [found._replace(candidate=slots[found.candidate]) for slots, found in searches]
        )
        is_itself = queries.terms.ids[similar.query] == pool.terms.ids[similar.candidate]
        similar = similar.take(~is_itself)

        close = similar.best(_PARAPHRASES)
        # A softmax, sharp enough for the nearest few to count most. 2 is about the top score.
        weight = np.exp(8 * (close.score - 2.0))
        weight /= np.bincount(close.query, weight)[close.query]

        def weights_on(columns: Array, width: int) -> sparse.csr_array:
            return sparse.csr_array((weight, (close.query, columns)), (len(wanted), width))

        paraphrases = weights_on(close.candidate, len(pool.row))
        names = weights_on(pool.row[close.candidate], len(space.slot)) @ space.links.naming

        linked = (space.links.naming[queries.row], space.links.through(queries.row), names)
        by_letters = self._own_words(queries), self._by_initials(queries)
        proposed = joined([similar, *map(self._strongest, linked), *by_letters])
        query, slot = from_key(np.unique(to_key(proposed.query, proposed.candidate)))
        # A query that no view knows anything of would get the best terms of the corpus.
        informed = queries.dense["composed"].any(axis=1) | (queries.row >= 0)
        informed = (informed | ("encoder" in queries.dense)) & queries.words.any(axis=1)
        keep = informed[query] & (queries.terms.ids[query] != pool.terms.ids[slot])
        query, slot = query[keep], slot[keep]
        wanted[:, -1] = 0  # termhood guides the search, and is no similarity
        similarity = products(wanted[:, :, None], self._searched, query, self._place[slot])[:, 0]
        return Shortlist(query, slot, similarity, paraphrases, names)

    def _project(self, terms: Described, last: Array) -> Array:
        views = [terms.brief[view] * weight**0.5 for view, weight in self._views.items()]
        return np.hstack([*views, last[:, None]], dtype=np.float32)

    def _strongest(self, linked: sparse.csr_array) -> Scored:
        pairs = linked.tocoo()
        found = Scored(pairs.row.astype(np.int64), self._space.slot[pairs.col], pairs.data)
        return found.take(found.candidate >= 0).best(_FROM_TEXT)

    def _own_words(self, queries: Described) -> Scored:
        query, place = np.nonzero(queries.words != END_ID)
        slot = self._space.slot[self._space.words.row[queries.words[query, place]]]
        return Scored(query, slot, np.zeros(len(slot))).take(slot >= 0)

    def _by_initials(self, queries: Described) -> Scored:
        pairs = []
        for query, (short, key) in self._abbreviation_keys(queries):
            others = (self._long_forms if short else self._short_forms).get(key, [])
            pairs += [(query, slot) for slot in others[:_BY_INITIALS]]
        columns = np.array(pairs, np.int64).reshape(-1, 2).T
        return Scored(columns[0], columns[1], np.zeros(len(pairs)))

    def _abbreviation_keys(self, terms: Described) -> Iterator[tuple[int, tuple[bool, str]]]:
        """Keys on which a short form meets its long form.

        "HAWT" meets its words on their initials, and "PM generator" meets "permanent magnet
        generator" on its first letter and last word.
        """
        initials = abbreviations.initials(terms.words, self._space.words.initial).tolist()
        last = last_words(terms.words).tolist()
        for row, short in enumerate(terms.short.tolist()):
            if short:
                yield row, (True, abbreviations.letters(terms.text[row].as_py()))
            if len(initials[row]) > 1:
                yield row, (False, initials[row])
                yield row, (short, f"{initials[row][0]} {last[row]}")
