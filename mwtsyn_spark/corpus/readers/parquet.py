"""Parquet, a document a row."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from mwtsyn_spark.corpus.documents import Document, Reason, Skipped
from mwtsyn_spark.corpus.readers.reader import File
from mwtsyn_spark.corpus.readers.rows import document, no_column

_MAGIC = b"PAR1"


def recognises(file: File) -> bool:
    return file.sample.startswith(_MAGIC) or (bool(file.sample) and file.suffix == "parquet")


def read(file: File) -> Iterator[Document]:
    text, url = map(_top, (file.config.text_column, file.config.url_column))
    try:
        with _seekable(file) as stored:
            table = pq.ParquetFile(stored, buffer_size=1 << 20, pre_buffer=False)
            names = table.schema_arrow.names
            if text not in map(_top, names):
                raise Skipped(Reason.DAMAGED, no_column(names, file))
            columns = [name for name in names if _top(name) in (text, url)]
            for batch in table.iter_batches(32, columns=columns, use_threads=False):
                yield from (document(row, file) for row in batch.to_pylist())
    except (pa.ArrowException, UnicodeError) as error:
        raise Skipped(Reason.DAMAGED, str(error)) from None


def _top(column: str) -> str:
    return column.lower().split(".")[0]


@contextmanager
def _seekable(file: File) -> Iterator[BinaryIO]:
    """Parquet is read from its end, so a download or a compressed file goes through the disk."""
    if file.source.file.seekable() and file.source.start.startswith(_MAGIC):
        yield file.source.file
    else:
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(file.stream, copy)
            yield copy
