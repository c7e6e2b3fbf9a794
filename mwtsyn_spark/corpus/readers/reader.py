"""What a reader is, and what it is given."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Protocol, TextIO

from mwtsyn_spark.config import ReadingConfig
from mwtsyn_spark.corpus.documents import Document, Reason
from mwtsyn_spark.corpus.streams import SAMPLE_BYTES, Source, as_text, decompressed
from mwtsyn_spark.io.decoding import encoding_of
from mwtsyn_spark.text.words import Lexicon

_SUFFIX = re.compile(r"\.(\w+?)(\.(gz|bz2|xz|zst))?$")


class Reader(Protocol):
    """A module with these two functions."""

    def recognises(self, file: "File") -> bool:
        """By `sample`, `head` or `suffix`, without reading. Content counts before the name."""

    def read(self, file: "File") -> Iterator[Document]:
        """A bad record is a Document with a reason. Raising Skipped gives up the file's rest."""


class File:
    """An open file, decompressed."""

    def __init__(self, name: str, source: Source, config: ReadingConfig, words: Lexicon) -> None:
        self.source, self.config, self.words = source, config, words
        self.suffix = found[1] if (found := _SUFFIX.search(name.lower())) else ""
        """In lower case, without a dot or that of its compression."""
        self.is_named_archive = self.suffix in ("warc", "wet")
        self.stream = decompressed(source, 2 * config.limit, self.is_named_archive)

    @cached_property
    def sample(self) -> bytes:
        """Its first bytes."""
        return self.stream.peek()

    @cached_property
    def encoding(self) -> str | None:
        """None if it is not text."""
        return encoding_of(self.sample)

    @cached_property
    def head(self) -> str:
        """Its first characters."""
        return self.sample.decode(self.encoding, "replace") if self.encoding else ""

    def text(self) -> TextIO:
        start = self.sample[:-3]  # its last character may be cut
        if len(self.sample) == SAMPLE_BYTES and start.isascii() and b"\0" not in start:
            return as_text(self.stream)
        return io.TextIOWrapper(self.stream, self.encoding, "replace")

    def whole(self, read: Callable[[bytes], Iterable[Document]]) -> Iterator[Document]:
        """For a format that cannot be streamed, up to the limit on a record's size."""
        data = self.stream.read(self.config.limit + 1)
        yield from [self.too_large()] if len(data) > self.config.limit else read(data)

    def too_large(self, url: str | None = None) -> Document:
        detail = f"over corpus.max_record_mb = {self.config.max_record_mb}"
        return Document(url=url, reason=Reason.TOO_LARGE, detail=detail)
