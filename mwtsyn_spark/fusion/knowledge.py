"""All that is broadcast to the ranker, and the views of a term that it works out from that."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from mwtsyn_spark.arrays import Array, unit
from mwtsyn_spark.corpus.vocabulary import Vocabulary
from mwtsyn_spark.embeddings.encoder import Encoder
from mwtsyn_spark.fusion.abbreviations import holds_short_form
from mwtsyn_spark.fusion.links import Links
from mwtsyn_spark.fusion.word_facts import Words
from mwtsyn_spark.languages.language import language
from mwtsyn_spark.terms.index import Terms, last_words

POOL_SHARE = 0.8
"""Of the multi-word terms, by termhood. The rest are fragments, and are not retrieved."""
_AXES = {"encoder": 128, "composed": 56, "context": 64, "trigrams": 39}
"""The main axes kept of each view for the search. With termhood they make 288, a multiple of 32."""


@dataclass(frozen=True)
class Knowledge:
    """Rows are those of the term index."""

    vocabulary: Vocabulary
    boundaries: dict[str, Array]
    vectors: Array
    profiles: dict[str, sparse.csr_array]
    patterns: pa.Table
    pool: Array
    """The rows that can be candidates, ascending."""
    encoder: Encoder | None
    encoded: Array | None
    """One vector per row of the pool."""


def choose_pool(terms: Terms, limit: int) -> Array:
    """The best multi-word terms and the commonest single words: at most `limit` in all."""
    single, multiple = np.flatnonzero(terms.length == 1), np.flatnonzero(terms.length > 1)
    single = single[np.argsort(-terms.frequency[single], kind="stable")[: limit // 3]]
    room = min(limit - len(single), max(1000, int(POOL_SHARE * len(multiple))))
    return np.union1d(single, multiple[:room])


@dataclass(frozen=True)
class Described:
    """Some terms, queries or candidates, as retrieval and evidence see them."""

    terms: Terms
    row: Array
    """In the term index, or -1."""
    text: pa.Array
    """The corpus's spelling where there is one, so that the case of a query does not matter."""
    short: Array
    """Whether the text holds an abbreviation."""
    words: Array
    """Content words only."""
    head: Array
    modifier: Array
    """The content word at the other end."""
    dense: dict[str, Array]
    """Unit vectors, by view."""
    brief: dict[str, Array]
    """The same on their main axes, which cost the search no recall."""


class Space:
    """Built once per task."""

    def __init__(self, terms: Terms, knowledge: Knowledge) -> None:
        self.terms, self.knowledge, self.vocabulary = terms, knowledge, knowledge.vocabulary
        self.links = Links(knowledge.patterns, terms)
        self.words = Words(terms, self.vocabulary, knowledge.vectors)
        self.slot = np.full(len(terms) + 1, -1)
        """Each row's place in the pool, or -1. Row -1 has its entry too."""
        self.slot[knowledge.pool] = np.arange(len(knowledge.pool))
        near = knowledge.profiles["near"]
        shape = len(terms), len(self.vocabulary)
        self._near = sparse.csr_array((near.data, near.indices, near.indptr), shape)
        # What all contexts have in common, from a sample: it would make every term look alike.
        sampled = self._near[knowledge.pool[::7]]
        self._usual_context = unit(sampled @ self.words.vectors).mean(axis=0)
        self._axes: dict[str, Array] = {}
        self.pool = self.describe(terms.take(knowledge.pool), knowledge.pool)
        self.pool_traits: dict[object, Array] = {}
        """Features of the candidate alone, as they are first needed."""
        alone = self.slot[self.words.row]
        self.word_views = {"vector": self.words.vectors} | {
            view: vectors[alone] * (alone >= 0)[:, None]
            for view, vectors in self.pool.brief.items()
            if view in ("context", "encoder")
        }
        """Unit vectors by word id."""
        self._by_id = np.argsort(terms.ids)

    def rows(self, queries: Terms) -> Array:
        """As `positions` would give, without hashing the whole index again for each block."""
        place = np.searchsorted(self.terms.ids, queries.ids, sorter=self._by_id)
        row = self._by_id.take(place, mode="clip")
        return np.where(self.terms.ids[row] == queries.ids, row, -1)

    def describe_queries(self, queries: Terms) -> Described:
        return self.describe(queries, self.rows(queries))

    def encode_words(self, words: Array) -> Array:
        return unit(self.words.bag(words) @ self.word_views["encoder"])

    def describe(self, terms: Terms, row: Array) -> Described:
        words = terms.content(self.vocabulary)
        in_corpus = self.terms.text.take(np.maximum(row, 0))
        text = pc.if_else(row >= 0, in_corpus, _as_written(terms.text))
        known = (row >= 0)[:, None]
        context = unit(self._near[row] @ self.words.vectors)
        dense = {
            "composed": self.words.compose(words),
            "context": unit(context - self._usual_context) * known,
            "trigrams": self.words.spell(words),
        }
        if self.knowledge.encoder:
            dense["encoder"] = self._encode(text, row)
        self._axes = self._axes or {view: _main_axes(dense[view], _AXES[view]) for view in dense}
        brief = {view: unit(dense[view] @ axes) for view, axes in self._axes.items()}
        first, last = words[:, 0], last_words(words)
        head_first = language(self.vocabulary.lang).head_first
        head, modifier = (first, last) if head_first else (last, first)
        short = holds_short_form(text)
        return Described(terms, row, text, short, words, head, modifier, dense, brief)

    def _encode(self, text: pa.Array, row: Array) -> Array:
        encoder, encoded = self.knowledge.encoder, self.knowledge.encoded
        assert encoder
        assert encoded is not None
        vectors = encoded[self.slot[row]].astype(np.float32)
        for at in np.flatnonzero(self.slot[row] < 0):
            # Alone, so that a query's vector does not depend on the other queries.
            vectors[at] = encoder([text[at].as_py()])[0]
        return unit(vectors)


def _as_written(typed: pa.Array) -> pa.Array:
    """Of a term that the corpus lacks: capitals are kept only where they mark an abbreviation."""
    shouted = pc.and_(pc.utf8_is_upper(typed), pc.match_substring(typed, " ")).to_numpy(False)
    return pc.if_else(holds_short_form(typed) & ~shouted, typed, pc.utf8_lower(typed))


def _main_axes(vectors: Array, size: int) -> Array:
    sample = vectors[:: 1 + len(vectors) // 20_000]
    return np.linalg.eigh(sample.T @ sample)[1][:, -size:]
