"""JSON Lines, or one JSON array or object."""

import json
import re
from collections.abc import Iterator

from mwtsyn_spark.corpus.documents import Document, Reason
from mwtsyn_spark.corpus.readers.reader import File
from mwtsyn_spark.corpus.readers.rows import document
from mwtsyn_spark.io.decoding import decoded

_SUFFIXES = ("json", "jsonl", "ndjson")


def recognises(file: File) -> bool:
    try:
        first = file.head.lstrip().partition("\n")[0]
        return file.suffix in _SUFFIXES or isinstance(json.loads(first, strict=False), dict)
    except (ValueError, RecursionError):
        return False


def read(file: File) -> Iterator[Document]:
    if file.suffix in _SUFFIXES and re.match(r"\s*(\[|\{\s*\n)", file.head):
        yield from file.whole(lambda data: _parse(decoded(data), file))
        return
    stream, limit = file.text(), file.config.limit
    while line := stream.readline(limit + 1):
        if len(line) > limit:
            yield file.too_large()
            while line and not line.endswith("\n"):
                line = stream.readline(1 << 20)
        elif line.strip():
            yield from _parse(line, file)


def _parse(text: str, file: File) -> Iterator[Document]:
    try:
        # Files joined end to end keep their byte order marks.
        value = json.loads(text.lstrip("\ufeff").rstrip().removesuffix(","), strict=False)
    except (ValueError, RecursionError) as error:
        yield Document(reason=Reason.BAD_RECORD, detail=f"not JSON: {error}")
    else:
        yield from (document(row, file) for row in (value if isinstance(value, list) else [value]))
