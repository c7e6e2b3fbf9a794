"""A row as a document, for the formats that have columns."""

import io
from typing import Any

from mwtsyn_spark.corpus.documents import Document, Reason
from mwtsyn_spark.corpus.readers.pages import is_html, read_html
from mwtsyn_spark.corpus.readers.reader import File
from mwtsyn_spark.io.decoding import decoded
from mwtsyn_spark.text.paragraphs import bounded_lines, paragraphs


def document(row: Any, file: File) -> Document:
    config = file.config
    if not isinstance(row, dict):
        return Document(reason=Reason.BAD_RECORD, detail="not a JSON object")
    url, text = _field(row, config.url_column), _field(row, config.text_column)
    url = _encodable(url) if isinstance(url, str) else None
    if text is ...:
        return Document(url=url, reason=Reason.BAD_RECORD, detail=no_column(list(row), file))
    if isinstance(text, list) and all(isinstance(item, str) for item in text):
        text = "\n\n".join(text)
    text = decoded(text) if isinstance(text, bytes) else "" if text is None else text
    if not isinstance(text, str):
        detail = f"{config.text_column} is no text"
        return Document(url=url, reason=Reason.BAD_RECORD, detail=detail)
    if len(text) > config.limit:
        return file.too_large(url)
    if is_html(text):
        return read_html(_encodable(text).encode(), url)
    lines = bounded_lines(io.StringIO(_encodable(text), None))
    return Document(list(paragraphs(lines, file.words)), url)


def _field(row: Any, name: str) -> Any:
    """In any case, with dots for nesting. Ellipsis if there is none."""
    fields = {key.lower(): value for key, value in row.items()} if isinstance(row, dict) else {}
    outer, _, inner = name.lower().partition(".")
    return fields.get(name.lower(), _field(fields[outer], inner) if outer in fields else ...)


def _encodable(text: str) -> str:
    # JSON can spell half a surrogate pair, which Arrow refuses.
    return text.encode(errors="replace").decode()


def no_column(names: list[str], file: File) -> str:
    found = _encodable(", ".join(names[:12]))
    return f"no column {file.config.text_column!r}: set corpus.text_column to one of {found}"
