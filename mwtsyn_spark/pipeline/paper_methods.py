"""The rankers of the paper's methods, each made from one stored table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark import outputs
from mwtsyn_spark.arrays import Array, matrix
from mwtsyn_spark.corpus.vocabulary import Vocabulary
from mwtsyn_spark.embeddings.training import by_word_id
from mwtsyn_spark.pipeline import dictionaries
from mwtsyn_spark.pipeline.stages import Stages
from mwtsyn_spark.pipeline.store import Table
from mwtsyn_spark.ranking.composition import FullComp, SemiComp, vector_similarity
from mwtsyn_spark.ranking.dictionary import DictionaryRules
from mwtsyn_spark.ranking.distribution import Maker, Ranker
from mwtsyn_spark.ranking.distributional import ContextSimilarity
from mwtsyn_spark.ranking.phrases import Phrases
from mwtsyn_spark.terms.index import Terms

MODELS = {
    "semi-comp-sg": "sg",
    "semi-comp-cbow": "cbow",
    "full-comp-sg": "sg",
    "full-comp-cbow": "cbow",
    "phrase-sg": "phrase-sg",
    "phrase-cbow": "phrase-cbow",
}
"""The model that each method on vectors reads."""


@dataclass
class _Stored:
    """A maker that reads its table in the task, so that the driver never holds it."""

    location: str
    columns: list[str]
    prepare: Callable[[pa.Table], Maker]
    where: pc.Expression | None = None

    @cached_property
    def _make(self) -> Maker:
        return self.prepare(outputs.dataset(self.location).to_table(self.columns, self.where))

    def __call__(self, candidates: Terms) -> Ranker:
        return self._make(candidates)


def on_vectors(stages: Stages, method: str, vectors: Table) -> Maker:
    vocabulary = stages.vocabulary()
    if method.startswith("phrase"):
        prepare = partial(_phrases, len(vocabulary), stages.terms().ids)
    else:
        prepare = partial(_full_comp if method.startswith("full") else _semi_comp, vocabulary)
    return _Stored(f"{stages.store.root}/{vectors.path}", ["word_id", "vector"], prepare)


def on_contexts(stages: Stages, weight: str, measure: str) -> Maker:
    return _Stored(
        f"{stages.store.root}/{stages.cooccurrence().path}",
        ["word_id", "context_id", weight],
        partial(_distributional, stages.vocabulary(), measure),
        pc.field("count") >= context_floor(stages),
    )


def context_floor(stages: Stages) -> int:
    return stages.floor(stages.cooccurrence(), "count", stages.config.contexts.max_pairs)


def on_dictionary(stages: Stages) -> Maker:
    synonyms = stages.store.read(dictionaries.synonyms(stages))
    return partial(DictionaryRules, vocabulary=stages.vocabulary(), synonyms=synonyms)


def _full_comp(vocabulary: Vocabulary, table: pa.Table) -> Maker:
    return partial(FullComp, vocabulary=vocabulary, vectors=by_word_id(table, len(vocabulary)))


def _semi_comp(vocabulary: Vocabulary, table: pa.Table) -> Maker:
    similarity = vector_similarity(by_word_id(table, len(vocabulary)))
    return partial(SemiComp, vocabulary=vocabulary, similarity=similarity)


def _distributional(vocabulary: Vocabulary, measure: str, table: pa.Table) -> Maker:
    word, context, weight = (column.to_numpy() for column in table.columns)
    similarity = ContextSimilarity(word, context, weight, len(vocabulary), measure)
    return partial(SemiComp, vocabulary=vocabulary, similarity=similarity)


def _phrases(words: int, term_ids: Array, table: pa.Table) -> Maker:
    row = table["word_id"].to_numpy() - words
    vectors = matrix(table["vector"])[row >= 0]
    return partial(Phrases, term_ids=term_ids[row[row >= 0]], vectors=vectors)
