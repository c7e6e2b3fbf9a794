"""Files that hold no prose of the corpus, whatever they are called."""

from collections.abc import Iterator

from mwtsyn_spark.corpus.documents import Document, Reason, Skipped
from mwtsyn_spark.corpus.exclusions import is_export
from mwtsyn_spark.corpus.readers.reader import File
from mwtsyn_spark.corpus.sources import is_path_list


def recognises(file: File) -> bool:
    return not file.encoding or is_export(file.head) or is_path_list(file.head)


def read(file: File) -> Iterator[Document]:
    if is_path_list(file.head):
        raise Skipped(Reason.PATH_LIST, "to read its archives, name it as an input with --base-url")
    raise Skipped(Reason.OURS if file.encoding else Reason.BINARY)
