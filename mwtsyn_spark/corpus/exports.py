"""One document a row: JSON Lines and Parquet."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any, BinaryIO, TextIO

import pyarrow as pa
import pyarrow.parquet as pq

from mwtsyn_spark.config import ReadingConfig
from mwtsyn_spark.corpus.documents import Document, Reason, Skipped
from mwtsyn_spark.corpus.pages import read_html, too_large
from mwtsyn_spark.text.decoding import decoded, mended
from mwtsyn_spark.text.paragraphs import bounded_lines, paragraphs
from mwtsyn_spark.text.words import Lexicon

HTML = re.compile(r"\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*){0,5}<(!doctype html|html|head|body)\b", re.I)


def read_json_lines(stream: TextIO, config: ReadingConfig, words: Lexicon) -> Iterator[Document]:
    while line := stream.readline(config.limit + 1):
        if len(line) > config.limit:
            yield too_large(config.limit)
            while line and not line.endswith("\n"):
                line = stream.readline(1 << 20)
        elif line.strip():
            yield from read_json(mended(line, stream.encoding), config, words)


def read_json(text: str, config: ReadingConfig, words: Lexicon) -> Iterator[Document]:
    """One object, or an array of them."""
    try:
        value = json.loads(text.rstrip().removesuffix(","), strict=False)
    except (ValueError, RecursionError) as error:
        yield Document(reason=Reason.BAD_RECORD, detail=f"not JSON: {error}")
    else:
        for row in value if isinstance(value, list) else [value]:
            yield _document(row, config, words)


def read_parquet(file: BinaryIO, config: ReadingConfig, words: Lexicon) -> Iterator[Document]:
    try:
        table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        names = table.schema_arrow.names
        wanted = [name.lower().split(".")[0] for name in (config.text_column, config.url_column)]
        if not any(name.lower().split(".")[0] == wanted[0] for name in names):
            raise Skipped(Reason.DAMAGED, _no_column(names, config))
        columns = [name for name in names if name.lower().split(".")[0] in wanted]
        for batch in table.iter_batches(32, columns=columns, use_threads=False):
            yield from (_document(row, config, words) for row in batch.to_pylist())
    except (pa.ArrowException, UnicodeError) as error:
        raise Skipped(Reason.DAMAGED, str(error)) from None


def _document(row: Any, config: ReadingConfig, words: Lexicon) -> Document:
    if not isinstance(row, dict):
        return Document(reason=Reason.BAD_RECORD, detail="not a JSON object")
    url, text = _field(row, config.url_column), _field(row, config.text_column)
    url = _encodable(url) if isinstance(url, str) else None
    if text is ...:
        return Document(url=url, reason=Reason.BAD_RECORD, detail=_no_column(list(row), config))
    if isinstance(text, list) and all(isinstance(item, str) for item in text):
        text = "\n\n".join(text)
    text = decoded(text) if isinstance(text, bytes) else "" if text is None else text
    if not isinstance(text, str):
        return Document(
            url=url, reason=Reason.BAD_RECORD, detail=f"{config.text_column} is no text"
        )
    if len(text) > config.limit:
        return too_large(config.limit, url)
    if HTML.match(text[:2000]):
        return read_html(_encodable(text).encode(), url)
    lines = bounded_lines(io.StringIO(_encodable(text), None))
    return Document(list(paragraphs(lines, words)), url)


def _field(row: Any, name: str) -> Any:
    """In any case, with dots for nesting. Ellipsis if there is none."""
    fields = {key.lower(): value for key, value in row.items()} if isinstance(row, dict) else {}
    outer, _, inner = name.lower().partition(".")
    return fields.get(name.lower(), _field(fields[outer], inner) if outer in fields else ...)


def _encodable(text: str) -> str:
    # JSON can spell half a surrogate pair, which Arrow refuses.
    return text.encode(errors="replace").decode()


def _no_column(names: list[str], config: ReadingConfig) -> str:
    found = _encodable(", ".join(names[:12]))
    return f"no column {config.text_column!r}: set corpus.text_column to one of {found}"
