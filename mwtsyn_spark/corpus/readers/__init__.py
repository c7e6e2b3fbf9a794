"""One module for each format. reader.py has their interface."""

from collections.abc import Iterator
from importlib import import_module

from mwtsyn_spark.corpus.documents import Document
from mwtsyn_spark.corpus.readers.reader import File, Reader

# The first to recognise a file reads it. Binary formats go before `unwanted`, and text after it.
_ORDER = "warc parquet unwanted pages jsonl conllu plain"
READERS: list[Reader] = [import_module(f"{__name__}.{name}") for name in _ORDER.split()]


def documents(file: File) -> Iterator[Document]:
    return next(reader for reader in READERS if reader.recognises(file)).read(file)
