"""The corpus's tables. Each stage names what it depends on, and is built at most once."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import Broadcast
from pyspark.sql import DataFrame

from mwtsyn_spark.arrays import Array
from mwtsyn_spark.config import Config, EmbeddingsConfig
from mwtsyn_spark.contexts.cooccurrence import cooccurrence
from mwtsyn_spark.corpus import duplicates, sentences
from mwtsyn_spark.corpus.sources import SourceFile
from mwtsyn_spark.corpus.vocabulary import RARE_ID, Vocabulary, count_words, number_words
from mwtsyn_spark.embeddings import sampling, word2vec
from mwtsyn_spark.embeddings.phrasing import Phrasing
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.languages.language import Kind
from mwtsyn_spark.ranking import queries
from mwtsyn_spark.stages.batches import Paragraphs, read_new
from mwtsyn_spark.store.fingerprints import code_version
from mwtsyn_spark.store.tables import Facts, Store, Table
from mwtsyn_spark.terms import counts, index
from mwtsyn_spark.terms.extraction import describe_terms

Method = TypeVar("Method", bound=Callable[..., Any])
_WORDS_PER_BUCKET = 3_000_000
_WORDS_PER_COPY_BUCKET = 20_000_000


def once(method: Method) -> Method:
    """Remember a stage's result. A thread that asks meanwhile waits for it."""

    @wraps(method)
    def remembered(self: Any, *arguments: Any) -> Any:
        key = (method.__qualname__, *arguments)
        with self.locks.setdefault(key, threading.Lock()):
            if key not in self.results:
                self.results[key] = method(self, *arguments)
        return self.results[key]

    return cast(Method, remembered)


class Stages:
    def __init__(self, store: Store, files: list[SourceFile], config: Config) -> None:
        self.store, self.files, self.config = store, files, config
        self.locks: dict[Any, threading.Lock] = {}
        self.results: dict[Any, Any] = {}

    @property
    def tasks(self) -> int:
        return self.config.spark.partitions or self.store.session.cores

    @property
    def buckets(self) -> int:
        """Enough shares of a shuffle to keep each one's memory bounded, and the cores even."""
        return self._shares(self.words() // _WORDS_PER_BUCKET)

    def _shares(self, needed: int) -> int:
        return max(needed, self.config.spark.partitions or self.store.session.tasks(needed))

    def floor(self, table: Table, column: str, most: int, wanted: int = 1, of: str = "true") -> int:
        """The count that leaves at most `most` rows, of those that meet a SQL condition."""
        if table.facts["rows"] <= most:
            return wanted

        def build(facts: Facts) -> pa.Table:
            rows = self.store.frame(table).where(of)
            facts["floor"] = counts.affordable_floor(rows, column, wanted, most)
            return pa.Table.from_pylist([facts])

        inputs = (table.key, column, most, wanted, of, code_version("terms"))
        return int(self.store.table("floor", inputs, build).facts["floor"])

    @once
    def paragraphs(self) -> Paragraphs:
        return read_new(self.store, self.files, self.config)

    @once
    def rejected(self) -> Table:
        paragraphs, similarity = self.paragraphs(), self.config.corpus.near_duplicate

        def build(_: Facts) -> DataFrame:
            words = sum(outcome.words for outcome in paragraphs.outcomes)
            buckets = self._shares(words // _WORDS_PER_COPY_BUCKET)
            return duplicates.rejected(paragraphs.frame(self.store), similarity, buckets)

        def describe(table: Table) -> Facts:
            return {"reasons": self.store.count(table, "reason")}

        return self.store.table("rejected", (paragraphs.key, similarity), build, describe)

    def kept(self) -> DataFrame:
        paragraphs = self.paragraphs().frame(self.store)
        return duplicates.kept(paragraphs, self.store.frame(self.rejected()))

    @once
    def vocabulary_table(self) -> Table:
        lang, config = self.config.lang, self.config.vocabulary

        def build(facts: Facts) -> pa.Table:
            table, rare = number_words(count_words(self.kept(), lang), lang, config)
            count, kind = table["count"].to_numpy(), table["kind"].to_numpy()
            facts["rare"] = rare
            facts["words"] = int(count[kind != Kind.PUNCTUATION].sum()) + rare
            facts["floor"] = int(count[RARE_ID + 1 :].min(initial=1 << 62))
            return table

        return self.store.table("vocabulary", (self.rejected().key, config), build)

    @once
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.from_table(self.store.read(self.vocabulary_table()), self.config.lang)

    def words(self) -> int:
        return int(self.vocabulary_table().facts["words"])

    @once
    def sentences(self) -> Table:
        inputs = self.vocabulary_table().key
        return self.store.table(
            "sentences", inputs, lambda _: sentences.encode(self.kept(), self.vocabulary())
        )

    def corpus(self) -> DataFrame:
        return self.store.frame(self.sentences())

    @once
    def term_counts(self) -> Table:
        length = self.config.terms.max_length
        return self.store.table(
            "term_counts",
            (self.sentences().key, length, code_version("terms")),
            lambda _: counts.count_terms(self.corpus(), self.vocabulary(), length, self.buckets),
        )

    def frequencies(self, term_ids: list[int]) -> dict[int, int]:
        wanted = pc.field("term_id").isin(pa.array(term_ids, pa.int64()))
        found = self.store.read(self.term_counts(), where=wanted)
        return dict(zip(*found.to_pydict().values(), strict=True))

    @once
    def terms_table(self) -> Table:
        config, term_counts = self.config.terms, self.term_counts()
        wanted = counts.wanted_floor(self.words(), config)
        floor = self.floor(term_counts, "frequency", config.max_terms, wanted)

        def build(facts: Facts) -> DataFrame:
            facts |= {"wanted_floor": wanted, "floor": floor}
            frequent = self.store.read(term_counts, where=pc.field("frequency") >= floor)
            return describe_terms(self.corpus(), frequent, self.vocabulary(), config, self.buckets)

        def describe(table: Table) -> Facts:
            multiword = len(self.store.read(table, ["length"], pc.field("length") > 1))
            if not multiword:
                raise InputError(
                    f"The corpus is too small: no multi-word term occurs {table.facts['floor']} "
                    f"or more times in its {self.words():,} words."
                )
            return {"multiword": multiword}

        return self.store.table("terms", (term_counts.key, config), build, describe)

    @once
    def terms(self) -> index.Terms:
        return index.Terms.from_table(self.store.read(self.terms_table(), index.COLUMNS))

    def match(self, texts: list[str]) -> index.Terms:
        return queries.match(texts, self.terms(), self.vocabulary(), self.frequencies)

    @once
    def cooccurrence(self) -> Table:
        config = self.config.contexts
        return self.store.table(
            "cooccurrence",
            (self.sentences().key, config.window, code_version("contexts")),
            lambda _: cooccurrence(self.corpus(), self.vocabulary(), config, self.buckets),
        )

    def training_config(self) -> EmbeddingsConfig:
        """The words of a term must have vectors, however low its floor."""
        config = self.config.embeddings
        floor = counts.wanted_floor(self.words(), self.config.terms)
        return config.model_copy(update={"min_count": min(config.min_count, floor)})

    @once
    def training_text(self, on_phrases: bool) -> tuple[int, Broadcast[tuple[Array, pa.Array]]]:
        """The number of tokens, and the text with its labels, sent once for all the models."""
        vocabulary, phrasing = self.vocabulary(), None
        labels = vocabulary.words
        if on_phrases:
            phrasing = Phrasing(self.terms(), vocabulary, self.config.terms.max_length)
            labels = pa.concat_arrays([labels, self.terms().text])
        text = sampling.training_text(self.corpus(), vocabulary, self.training_config(), phrasing)
        shared = self.store.session.spark.sparkContext.broadcast((text, labels))
        return int((text > 0).sum()), shared

    @once
    def vectors_table(self, model: str) -> Table:
        return self.train(f"vectors_{model}", model, self.training_config())

    def train(
        self, name: str, model: str, config: EmbeddingsConfig, timeout: float | None = None
    ) -> Table:
        on_phrases = model.startswith("phrase")

        def build(facts: Facts) -> DataFrame:
            facts["tokens"], text = self.training_text(on_phrases)
            facts["epochs"] = sampling.epochs(facts["tokens"], config)
            return word2vec.train_in_task(self.store.session.spark, text, model, config, timeout)

        source = self.terms_table() if on_phrases else self.sentences()
        return self.store.table(name, (source.key, config, code_version("embeddings")), build)

    @once
    def vectors(self, model: str) -> Array:
        table = self.store.read(self.vectors_table(model))
        return word2vec.by_word_id(table, len(self.vocabulary()))
