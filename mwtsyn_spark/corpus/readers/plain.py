"""Plain text: any text that no other reader knows."""

import re
from collections.abc import Iterator

from mwtsyn_spark.corpus.documents import Document, Skipped
from mwtsyn_spark.corpus.readers.reader import File
from mwtsyn_spark.text.paragraphs import bounded_lines, paragraphs

LONGEST_TEXT = 500_000
"""Characters of a file that are held at once."""
_FEWEST_LINES = 10


def recognises(file: File) -> bool:
    return True


def read(file: File) -> Iterator[Document]:
    """Many lines with no blank one between them may each be a document, so they never go as one."""
    has_blank_lines = bool(re.search(r"\n\r?\n\S", file.head))
    held, size, is_first = [], 0, True
    try:
        for text in paragraphs(bounded_lines(file.text()), file.words):
            held.append(text)
            size += len(text)
            if size >= LONGEST_TEXT:
                yield Document(held, whole=False)
                held, size, is_first = [], 0, False
    except Skipped:
        if held:  # what came before the damage
            yield Document(held, whole=False)
        raise
    if held:
        yield Document(held, whole=is_first and (has_blank_lines or len(held) < _FEWEST_LINES))
