"""Files to rows: one for each paragraph, each document and each file.

Nothing here depends on the other files. What is left out becomes a row with a reason.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash
from pyspark.sql import DataFrame, SparkSession

from mwtsyn_spark.config import CorpusConfig, ReadingConfig
from mwtsyn_spark.corpus import foreign, readers, sketches
from mwtsyn_spark.corpus.analysis import analyse
from mwtsyn_spark.corpus.documents import BAD, Document, Reason, Skipped
from mwtsyn_spark.corpus.outcomes import Outcome, check
from mwtsyn_spark.corpus.readers.reader import File
from mwtsyn_spark.corpus.sources import SourceFile
from mwtsyn_spark.corpus.streams import Source
from mwtsyn_spark.io import locations
from mwtsyn_spark.io.masking import public, public_page
from mwtsyn_spark.spark import kernels
from mwtsyn_spark.store import schemas
from mwtsyn_spark.text.characters import text_hash
from mwtsyn_spark.text.words import lexicon

_BLOCK_CHARACTERS = 4 << 20
_PREVIEW_BYTES, _PREVIEW_FILES = 3 << 20, 500


class Row(NamedTuple):
    id: int
    document: int
    """The id of its document's row."""
    version: int
    """Its file's."""
    file: str
    source: str
    record: int | None = None
    paragraph: int | None = None
    characters: int = 0
    hash: int | None = None
    reason: str | None = None
    detail: str | None = None
    text: str | None = None
    lemmatised: str | None = None
    sketched: bool = False
    outcome: str | None = None
    """On a file's row alone."""


_TYPES = {"text": pa.string(), "lemmatised": pa.string(), "outcome": pa.string()}
_TYPES |= {"sketched": pa.bool_()} | {field.name: field.type for field in schemas.REJECTED}
_ROWS = pa.schema({name: _TYPES.get(name, pa.int64()) for name in Row._fields})
_READ = pa.schema([*(f for f in _ROWS if f.name != "sketched"), ("sketch", pa.binary())])
_ANALYSED = pa.schema(
    [
        *(field for field in _READ if field.name not in ("text", "lemmatised")),
        ("tokens", pa.string()),
        ("keys", pa.string()),
    ]
)


def read(
    spark: SparkSession,
    shares: list[list[SourceFile]],
    lang: str,
    config: ReadingConfig,
    spread: int = 0,
) -> DataFrame:
    """Analysed rows. A task reads each share, and analyses it unless `spread` tasks are to."""
    shared = spark.sparkContext.broadcast(shares)

    def kernel(numbers: list[int]) -> Iterator[pa.Table]:
        files = (file for number in numbers for file in shared.value[number])
        documents = (rows for file in files for rows in FileReader(file, lang, config))
        found = map(_block, kernels.batched(documents, _weight, _BLOCK_CHARACTERS))
        return found if spread else (analyse(block, lang) for block in found)

    schema = _READ if spread else _ANALYSED
    rows = kernels.map_tasks(spark, len(shares), len(shares), kernel, schema)
    if not spread:
        return rows
    rows = rows.repartition(spread, "id")
    return kernels.map_blocks(rows, lambda b: [analyse(b, lang)], _ANALYSED, _BLOCK_CHARACTERS)


def share_out(files: Sequence[SourceFile], tasks: int) -> list[list[SourceFile]]:
    """Shares of about the same size."""
    shares: list[list[SourceFile]] = [[] for _ in range(min(tasks, len(files)))]
    loads = [(0, number) for number in range(len(shares))]
    for file in sorted(files, key=lambda file: -file.size):
        load, lightest = loads[0]
        shares[lightest].append(file)
        heapq.heapreplace(loads, (load + file.size + 1000, lightest))
    return shares


def preview(files: Sequence[SourceFile], lang: str, config: CorpusConfig) -> None:
    """Refuse a small corpus that is plainly no good before Spark starts. A large one waits."""
    if len(files) > _PREVIEW_FILES or sum(file.size for file in files) > _PREVIEW_BYTES:
        return
    outcomes: list[Outcome] = []
    for file in files:
        reader = FileReader(file, lang, config.reading)
        outcomes.append(reader.outcome)
        for _ in reader:
            sizes = [(r.characters.get(lang, 0), sum(r.characters.values())) for r in outcomes]
            native, total = map(sum, zip(*sizes, strict=True))
            looks_fine = native > 10 * config.min_words and 2 * native > total
            if looks_fine or total > 4 * _PREVIEW_BYTES:
                return
    check(outcomes, lang, config)


class FileReader:
    """Yields each document's rows, then the file's own."""

    def __init__(self, file: SourceFile, lang: str, config: ReadingConfig) -> None:
        self.file, self.lang, self.config = file, lang, config
        self.outcome = Outcome(file=file.name, size=file.size)
        self._ids = count(text_hash(file.identity) >> 1)  # halved, to leave room to count up
        # Later tables hold row ids, so they are stale once the ids change.
        self._digest = xxhash.xxh3_64(file.identity.removeprefix(file.name).encode())
        self._version = file.version

    def __iter__(self) -> Iterator[list[Row]]:
        outcome, detail = self.outcome, None
        try:
            for record, document in enumerate(self._documents(), 1):
                rows = self._rows(document, record)
                self._digest.update(repr([(r.source, r.hash, r.reason) for r in rows]).encode())
                yield rows
            if not outcome.documents and not outcome.bad_records:
                raise Skipped(Reason.EMPTY)
        except Skipped as error:
            outcome.reason, detail = error.reason, _brief(error.detail)
            outcome.problem = _problem(error.reason, detail)
        self._digest.update(str(outcome.reason).encode())
        outcome.digest = self._digest.intdigest()
        row = self._row(outcome.file, reason=outcome.reason, detail=detail)
        yield [row._replace(outcome=outcome.model_dump_json(exclude_defaults=True))]

    def _documents(self) -> Iterator[Document]:
        if self.file.skipped:
            raise Skipped(self.file.skipped)
        try:
            with locations.open_file(self.file.uri) as stored:
                source = Source(stored)
                try:
                    file = File(self.file.name, source, self.config, lexicon(self.lang))
                    yield from readers.documents(file)
                except Skipped:
                    self.outcome.unread = max(1 - source.consumed / max(self.file.size, 1), 0)
                    raise
        except OSError as error:
            raise Skipped(Reason.UNREADABLE, error.strerror or str(error)) from None
        except (Skipped, MemoryError):
            raise
        except Exception as error:  # one file must not cost the night's run
            raise Skipped(Reason.DAMAGED, f"{type(error).__name__}: {error}") from None

    def _row(self, source: str, **fields: Any) -> Row:
        number = next(self._ids)
        document = fields.pop("document", number)
        return Row(number, document, self._version, self.outcome.file, source, **fields)

    def _rows(self, document: Document, record: int) -> list[Row]:
        outcome, texts = self.outcome, document.paragraphs
        source = public_page(document.url) if document.url else outcome.file
        head = self._row(source, record=record, characters=sum(map(len, texts)))
        if document.reason in BAD:
            outcome.bad_records += 1
            outcome.problem = outcome.problem or _problem(document.reason, _brief(document.detail))
        else:
            outcome.documents += 1
        if not texts:
            reason = document.reason or Reason.NO_TEXT
            return [head._replace(reason=reason, detail=_brief(document.detail))]
        codes = foreign.foreign(texts, lexicon(self.lang))
        for text, code in zip(texts, codes, strict=True):
            key = code or self.lang
            outcome.characters[key] = outcome.characters.get(key, 0) + len(text)
            outcome.words += 0 if code else text.count(" ") + 1
        if all(codes):
            commonest = Counter(codes).most_common(1)[0][0]
            return [head._replace(reason=Reason.FOREIGN, detail=commonest)]
        lines = []
        for number, (text, code) in enumerate(zip(texts, codes, strict=True)):
            content: dict[str, Any] = {"reason": Reason.FOREIGN_LINE, "detail": code}
            if not code:
                lemmatised = document.lemmatised[number] if document.lemmatised else None
                content = {"text": text, "lemmatised": lemmatised, "sketched": True}
                content["hash"] = text_hash(text + (lemmatised or ""))
            place = {"record": record, "paragraph": number + 1, "characters": len(text)}
            lines.append(self._row(source, document=head.id, **place, **content))
        whole = text_hash(str([line.hash for line in lines]))
        return [head._replace(hash=whole, sketched=document.whole), *lines]


def _weight(document: list[Row]) -> int:
    return document[0].characters + 100 * len(document)


def _block(documents: list[list[Row]]) -> pa.Table:
    rows = [row for document in documents for row in document]
    table = pa.table(list(zip(*rows, strict=True)), schema=_ROWS)
    run, first, last = sketches.runs(table["text"])
    wanted = table["sketched"].to_numpy()
    is_line = table["paragraph"].is_valid().to_numpy()
    head = np.maximum.accumulate(np.where(is_line, 0, np.arange(len(rows))))
    lines = sketches.sketch(run, first, last, wanted)
    documents = sketches.sketch(run, head[first], head[last], wanted)
    return table.append_column("sketch", pc.coalesce(lines, documents))


def _brief(detail: str | None) -> str | None:
    """A library's message can be a whole stack trace, or quote an address with its password."""
    line = detail and detail.strip().partition("\n")[0]
    return line and public(line)[:200].encode(errors="replace").decode()


def _problem(reason: str, detail: str | None) -> str:
    return f"{reason}: {detail}" if detail else reason
