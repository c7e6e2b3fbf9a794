"""The corpus's words, numbered from the commonest, with how each behaves in a phrase."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, Observation
from pyspark.sql import functions as F

from mwtsyn_spark.arrays import Array, from_key, to_key, whole
from mwtsyn_spark.config import VocabularyConfig
from mwtsyn_spark.corpus.analysis import split_keys, split_sentences, split_tokens
from mwtsyn_spark.languages.language import END, Kind, language
from mwtsyn_spark.spark import kernels
from mwtsyn_spark.text.normaliser import word_hash

END_ID, RARE_ID = 0, 1
WORD_BITS = 24
"""Enough for twice the most words or terms that the settings allow."""

# Counts that stand in for a part-of-speech tagger: a verb is followed by articles, a noun ends
# phrases, an adjective leans on its neighbour.
HABITS = (
    "after_article",
    "after_link",
    "after_function",
    "after_content",
    "before_article",
    "before_link",
    "before_content",
    "capitalised",
)
_COUNTS = ("count", *HABITS)
_PARTIAL = pa.schema({"key": pa.string(), "word": pa.string()} | dict.fromkeys(_COUNTS, pa.int64()))


@dataclass(frozen=True)
class Vocabulary:
    """Arrays indexed by word id."""

    lang: str
    keys: pa.Array
    words: pa.Array
    kind: Array
    count: Array
    shift: Array
    value: Array
    habits: dict[str, Array]
    """The share of a word's occurrences with each habit, and whether it has each telling ending."""

    @classmethod
    def from_table(cls, table: pa.Table, lang: str) -> "Vocabulary":
        table = table.sort_by("word_id")
        count, kind = table["count"].to_numpy(), table["kind"].to_numpy()
        content = kind == Kind.CONTENT
        habits = {}
        for name in HABITS:
            seen = table[name].to_numpy()
            # A rare word is taken to behave like the average word until it shows otherwise.
            usual = seen[content].sum() / max(count[content].sum(), 1)
            habits[name] = ((seen + 2 * usual) / (count + 2)).astype(np.float32)
        for name, ending in language(lang).endings.items():
            found = pc.match_substring_regex(table["word"], ending.pattern)
            habits[name] = found.to_numpy().astype(np.float32)
        shift, value = (table[name].to_numpy().view(np.uint64) for name in ("shift", "value"))
        keys, words = whole(table["key"]), whole(table["word"])
        return cls(lang, keys, words, kind, count, shift, value, habits)

    def __len__(self) -> int:
        return len(self.kind)

    def strongest_habit(self, habit: str, words: Array) -> Array:
        """Among each row's words."""
        return (self.habits[habit][words] * (words != END_ID)).max(axis=1)

    def ids(self, keys: pa.Array) -> Array:
        return pc.index_in(keys, value_set=self.keys).fill_null(RARE_ID).to_numpy()


def count_words(paragraphs: DataFrame, lang: str) -> DataFrame:
    """One row per key, labelled with a real spelling: its base form, or else the commonest."""

    def kernel(block: pa.Table) -> Iterator[pa.Table]:
        yield _count_block(block, lang)

    spellings = (
        kernels.map_blocks(paragraphs.select("tokens", "keys"), kernel, _PARTIAL, 32 << 20)
        .groupBy("key", "word")
        .agg(*(F.sum(name).alias(name) for name in _COUNTS))
    )
    preference = F.struct(F.col("word") == F.col("key"), "count", "word")
    label = F.max_by("word", preference).alias("word")
    return spellings.groupBy("key").agg(label, *(F.sum(name).alias(name) for name in _COUNTS))


def number_words(counts: DataFrame, lang: str, config: VocabularyConfig) -> tuple[pa.Table, int]:
    """The vocabulary table, which `max_words` bounds, and the occurrences of the words left out."""
    seen = Observation()
    words = counts.where(F.col("key") != END).observe(seen, F.sum("count").alias("total"))
    commonest = words.orderBy(F.desc("count"), "key")
    table, rare = commonest.limit(config.max_words + 1).toArrow().cast(_PARTIAL), 0
    if len(table) > config.max_words:
        table = table.filter(pc.field("count") > table["count"][-1].as_py())
        rare = seen.get["total"] - int(table["count"].to_numpy().sum())
    reserved = [{"key": key, "word": key} | dict.fromkeys(_COUNTS, 0) for key in (END, "<rare>")]
    table = pa.concat_tables([pa.Table.from_pylist(reserved, _PARTIAL), table])
    keys = table["key"].to_pylist()
    kind = _kinds(keys, lang)
    kind[RARE_ID] = Kind.RARE
    shift, value = np.array([word_hash(key, lang) for key in keys], np.uint64).view(np.int64).T
    word_id = np.arange(len(keys), dtype=np.int32)
    columns = dict(zip(table.column_names, table.columns, strict=True))
    columns["word"] = _distinct_labels(table)
    columns |= {"kind": kind, "shift": shift, "value": value}
    return pa.table({"word_id": word_id, **columns}), rare


def _distinct_labels(table: pa.Table) -> pa.Array:
    """Two keys can share a spelling ("up", and that of "follow-up"): then the key is shown."""
    codes = whole(table["word"]).dictionary_encode().indices.to_numpy()
    shared = np.bincount(codes)[codes] > 1
    return pc.if_else(shared, table["key"], table["word"])


def _kinds(keys: list[str], lang: str) -> Array:
    return np.fromiter(map(language(lang).kind, keys), np.int8, len(keys))


def _count_block(block: pa.Table, lang: str) -> pa.Table:
    keys = split_keys(split_sentences(block["keys"])).flatten().dictionary_encode()
    tokens = split_tokens(split_sentences(block["tokens"])).dictionary_encode()
    key, token = keys.indices.to_numpy(), tokens.indices.to_numpy()
    kind = _kinds(keys.dictionary.to_pylist(), lang)[key]
    before, after = np.roll(kind, 1), np.roll(kind, -1)
    pairs = pa.array(to_key(key, token)).dictionary_encode()
    pair, distinct = pairs.indices.to_numpy(), pairs.dictionary.to_numpy()
    key_code, token_code = from_key(distinct)
    key_of = keys.dictionary.take(key_code)
    written = pc.utf8_rtrim(tokens.dictionary.take(token_code), " -")
    capital = pc.utf8_is_upper(pc.utf8_slice_codeunits(written, 0, 1)).to_numpy(False)
    habits = {
        "count": np.ones(len(pair), bool),
        "after_article": (before == Kind.ARTICLE) | (before == Kind.DETERMINER),
        "after_link": before == Kind.LINK,
        "after_function": before == Kind.FUNCTION,
        "after_content": before == Kind.CONTENT,
        "before_article": (after == Kind.ARTICLE) | (after == Kind.DETERMINER),
        "before_link": after == Kind.LINK,
        "before_content": after == Kind.CONTENT,
        "capitalised": capital[pair] & (before != Kind.PUNCTUATION),
    }
    word = pc.if_else(pc.utf8_is_upper(key_of), written, pc.utf8_lower(written))
    counts = {
        name: np.bincount(pair[seen], minlength=len(distinct)) for name, seen in habits.items()
    }
    return pa.table({"key": key_of, "word": word, **counts})
