"""Files to paragraphs. What cannot be read becomes a row with a reason."""

import io
import lzma
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pyarrow as pa
import xxhash
from pyspark.sql import DataFrame, SparkSession
from xopen import xopen

from mwtsyn_spark import kernels, storage
from mwtsyn_spark.config import CorpusConfig
from mwtsyn_spark.corpus.sources import SourceFile
from mwtsyn_spark.errors import InputError
from mwtsyn_spark.text.decoding import encoding_of
from mwtsyn_spark.text.paragraphs import bounded_lines, paragraphs
from mwtsyn_spark.text.words import lexicon

_SAMPLE_BYTES = 1 << 20


class Paragraph(NamedTuple):
    source: str
    position: int
    hash: int
    text: str
    reason: str | None = None


PARAGRAPHS = pa.schema(
    {
        "source": pa.string(),
        "position": pa.int64(),
        "hash": pa.int64(),
        "text": pa.string(),
        "reason": pa.string(),
    }
)


def content_hash(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode()) >> 1


def read(spark: SparkSession, files: list[SourceFile], lang: str, tasks: int) -> DataFrame:
    tasks = min(tasks, len(files))
    largest_first = spark.sparkContext.broadcast(sorted(files, key=lambda file: -file.size))

    def kernel(numbers: list[int]) -> Iterator[pa.Table]:
        mine = (file for number in numbers for file in largest_first.value[number::tasks])
        return _tables(row for file in mine for row in read_file(file.uri, lang))

    return kernels.map_tasks(spark, tasks, tasks, kernel, PARAGRAPHS)


def read_file(uri: str, lang: str) -> Iterator[Paragraph]:
    system, path = storage.resolve(uri)
    position = 0
    try:
        with system.open_input_file(path) as raw:
            plain: Any = xopen(io.BufferedReader(raw), "rb", threads=0)
            stream = io.BufferedReader(plain, _SAMPLE_BYTES)
            encoding = encoding_of(stream.peek(_SAMPLE_BYTES))
            if encoding is None:
                yield Paragraph(uri, 0, 0, "", "binary file")
                return
            lines = bounded_lines(io.TextIOWrapper(stream, encoding, errors="replace"))
            for position, text in enumerate(paragraphs(lines, lexicon(lang)), 1):
                yield Paragraph(uri, position, content_hash(text), text)
    except (OSError, EOFError, zlib.error, lzma.LZMAError):
        yield Paragraph(uri, position + 1, 0, "", "unreadable file")
    else:
        if not position:
            yield Paragraph(uri, 0, 0, "", "empty file")


def require_text(files: list[SourceFile], lang: str, config: CorpusConfig) -> None:
    """Refuse an empty, tiny or binary corpus before Spark starts, reading no more than it takes."""
    words, skipped = 0, []
    for file in files:
        for paragraph in read_file(file.uri, lang):
            words += len(paragraph.text.split())
            if words >= config.min_words:
                return
            if paragraph.reason:
                skipped.append(f"{paragraph.source} ({paragraph.reason})")
    detail = f" Skipped: {', '.join(skipped[:3])}{', ...' * (len(skipped) > 3)}." if skipped else ""
    raise InputError(
        f"The corpus is too small: {words} words of text, "
        f"and at least {config.min_words} are needed.{detail}"
    )


def _tables(rows: Iterable[Paragraph]) -> Iterator[pa.Table]:
    held, size = [], 0
    for row in rows:
        held.append(row)
        size += len(row.text) + 100
        if size >= 4 << 20:
            yield pa.table(list(zip(*held, strict=True)), schema=PARAGRAPHS)
            held, size = [], 0
    if held:
        yield pa.table(list(zip(*held, strict=True)), schema=PARAGRAPHS)
