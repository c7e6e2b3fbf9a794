"""A file's documents, whatever its format. Content decides the format, before the name."""

import io
import json
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO, TextIO

from mwtsyn_spark.config import ReadingConfig
from mwtsyn_spark.corpus import exports, pages, treebanks
from mwtsyn_spark.corpus.documents import Document, Reason, Skipped
from mwtsyn_spark.corpus.exclusions import is_export
from mwtsyn_spark.corpus.sources import is_path_list
from mwtsyn_spark.corpus.streams import Source, decompressed
from mwtsyn_spark.text.decoding import decoded, encoding_of, mended
from mwtsyn_spark.text.paragraphs import bounded_lines, paragraphs
from mwtsyn_spark.text.words import Lexicon

LONGEST_TEXT = 500_000
"""Characters of a plain text file that are held at once."""

_SUFFIX = re.compile(r"\.(\w+?)(\.(gz|bz2|xz|zst))?$")
_JSON = ("json", "jsonl", "ndjson")
_FEWEST_LINES = 10


def documents(
    name: str, source: Source, config: ReadingConfig, words: Lexicon
) -> Iterator[Document]:
    suffix = found[1] if (found := _SUFFIX.search(name.lower())) else ""
    is_warc = suffix in ("warc", "wet")
    stream = decompressed(source, 2 * config.limit, is_warc)
    sample = b"" if is_warc else stream.peek()
    if sample.startswith(b"PAR1") or (sample and suffix == "parquet"):
        with _seekable(source, stream) as file:
            yield from exports.read_parquet(file, config, words)
    elif is_warc or sample.lstrip().startswith(b"WARC/"):
        yield from pages.read_archive(stream, config.limit)
    elif encoding := encoding_of(sample):
        with io.TextIOWrapper(stream, encoding, errors="replace") as text:
            head = mended(sample.decode(encoding, errors="replace"), encoding)
            yield from _textual(text, head, suffix, config, words)
    else:
        raise Skipped(Reason.BINARY)


@contextmanager
def _seekable(source: Source, stream: BinaryIO) -> Iterator[BinaryIO]:
    """Parquet is read from its end, so a download or a compressed file goes through the disk."""
    if source.file.seekable() and _is_bare_parquet(source.file):
        yield source.file
    else:
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            yield copy


def _is_bare_parquet(file: BinaryIO) -> bool:
    position = file.tell()
    file.seek(0)
    start = file.read(4)
    file.seek(position)
    return start == b"PAR1"


def _textual(
    text: TextIO, head: str, suffix: str, config: ReadingConfig, words: Lexicon
) -> Iterator[Document]:
    lines = (mended(line, text.encoding) for line in bounded_lines(text))
    if is_export(head):
        raise Skipped(Reason.OURS)
    if is_path_list(head):
        raise Skipped(Reason.PATH_LIST, "to read its archives, name it as an input with --base-url")
    if suffix in ("html", "htm", "xhtml") or exports.HTML.match(head[:2000]):
        return _held(text.buffer, config, lambda data: [pages.read_html(data)])
    if suffix in _JSON and re.match(r"\s*(\[|\{\s*\n)", head):
        return _held(text.buffer, config, lambda d: exports.read_json(decoded(d), config, words))
    if suffix in _JSON or _starts_with_object(head):
        return exports.read_json_lines(text, config, words)
    if suffix == "conllu" or treebanks.CONLLU.match(head):
        return treebanks.read_conllu(lines, words)
    return _read_text(paragraphs(lines, words), spaced=bool(re.search(r"\n\r?\n\S", head)))


def _starts_with_object(head: str) -> bool:
    try:
        return isinstance(json.loads(head.lstrip().partition("\n")[0], strict=False), dict)
    except (ValueError, RecursionError):
        return False


def _held(
    stream: BinaryIO, config: ReadingConfig, read: Callable[[bytes], Iterable[Document]]
) -> Iterator[Document]:
    data = stream.read(config.limit + 1)
    yield from [pages.too_large(config.limit)] if len(data) > config.limit else read(data)


def _read_text(texts: Iterable[str], spaced: bool) -> Iterator[Document]:
    """Many lines with no blank one between them may each be a document, so they never go as one."""
    held, size, first = [], 0, True
    try:
        for text in texts:
            held.append(text)
            size += len(text)
            if size >= LONGEST_TEXT:
                yield Document(held, whole=False)
                held, size, first = [], 0, False
    except Skipped:
        yield from [Document(held, whole=False)] * bool(held)
        raise
    if held:
        yield Document(held, whole=first and (spaced or len(held) < _FEWEST_LINES))
