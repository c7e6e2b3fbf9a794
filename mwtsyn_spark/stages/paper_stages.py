"""The rankers of the paper's methods, each made from one stored table."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import pyarrow as pa
import pyarrow.compute as pc

from mwtsyn_spark.arrays import Array, matrix
from mwtsyn_spark.corpus.vocabulary import Vocabulary
from mwtsyn_spark.embeddings.word2vec import by_word_id
from mwtsyn_spark.io import locations
from mwtsyn_spark.paper import dictionary_files
from mwtsyn_spark.paper.composition import FullComp, SemiComp, vector_similarity
from mwtsyn_spark.paper.dictionary import DictionaryRules, synonym_table
from mwtsyn_spark.paper.distributional import ContextSimilarity
from mwtsyn_spark.paper.phrases import Phrases
from mwtsyn_spark.ranking.distribution import Maker, Ranker
from mwtsyn_spark.stages.corpus_stages import Stages, once
from mwtsyn_spark.store import runs
from mwtsyn_spark.store.fingerprints import code_version
from mwtsyn_spark.store.tables import Facts, Table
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
        return self.prepare(runs.dataset(self.location).to_table(self.columns, self.where))

    def __call__(self, candidates: Terms) -> Ranker:
        return self._make(candidates)


def on_vectors(stages: Stages, method: str, vectors: Table) -> Maker:
    term_ids = stages.terms().ids if method.startswith("phrase") else None
    prepare = partial(_from_vectors, method, stages.vocabulary(), term_ids)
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


@once
def dictionary(stages: Stages) -> Table:
    files = dictionary_files.locate(stages.config)

    def build(_: Facts) -> pa.Table:
        pairs = [pair for file in files for pair in dictionary_files.read(file)]
        table = synonym_table(pairs, stages.vocabulary())
        source = os.path.dirname(files[0]) if len(files) > 1 else files[0]
        stages.store.progress.say(
            f"dictionary: {len(pairs):,} pairs in {source}, "
            f"{len(table) // 2:,} distinct ones among the corpus's words"
        )
        return table

    contents = [hashlib.sha256(locations.read_input(file)).hexdigest() for file in files]
    code = code_version("paper")
    return stages.store.table("dictionary", (contents, stages.vocabulary_table().key, code), build)


def on_dictionary(stages: Stages) -> Maker:
    synonyms = stages.store.read(dictionary(stages))
    return partial(DictionaryRules, vocabulary=stages.vocabulary(), synonyms=synonyms)


def _distributional(vocabulary: Vocabulary, measure: str, table: pa.Table) -> Maker:
    word, context, weight = (column.to_numpy() for column in table.columns)
    similarity = ContextSimilarity(word, context, weight, len(vocabulary), measure)
    return partial(SemiComp, vocabulary=vocabulary, similarity=similarity)


def _from_vectors(method: str, words: Vocabulary, term_ids: Array | None, table: pa.Table) -> Maker:
    if term_ids is not None:
        row = table["word_id"].to_numpy() - len(words)
        vectors = matrix(table["vector"])[row >= 0]
        return partial(Phrases, term_ids=term_ids[row[row >= 0]], vectors=vectors)
    vectors = by_word_id(table, len(words))
    if method.startswith("full"):
        return partial(FullComp, vocabulary=words, vectors=vectors)
    return partial(SemiComp, vocabulary=words, similarity=vector_similarity(vectors))
