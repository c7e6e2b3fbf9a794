"""The one record that every format is read into, and the reasons for leaving something out."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class Reason(StrEnum):
    # Bad input, which counts towards `corpus.max_bad_share`.
    UNREADABLE = "unreadable file"
    DAMAGED = "damaged file"
    BAD_RECORD = "bad record"
    TOO_LARGE = "record too large"
    # Not text.
    BINARY = "binary file"
    EMPTY = "empty file"
    NOT_A_FILE = "not a regular file"
    PATH_LIST = "path list"
    NOT_A_PAGE = "not a page"
    NO_TEXT = "no text"
    # Not part of the corpus, though it lies in its folder.
    HIDDEN = "hidden file or folder"
    BACKUP = "backup file"
    BOOKKEEPING = "bookkeeping file or folder"
    OURS = "written by mwtsyn"
    LIST = "list or settings of this job"
    # Text that is not wanted.
    FOREIGN = "other language"
    FOREIGN_LINE = "line in another language"
    COPY = "duplicate document"
    NEAR_COPY = "near-duplicate document"
    REPEATED_LINE = "repeated line"
    NEAR_LINE = "near-duplicate line"


BAD = (Reason.UNREADABLE, Reason.DAMAGED, Reason.BAD_RECORD, Reason.TOO_LARGE)


class Document(NamedTuple):
    paragraphs: Sequence[str] = ()
    url: str | None = None
    lemmatised: Sequence[str] | None = None
    """The paragraphs again, with the corpus's own lemmas."""
    whole: bool = True
    """False for a piece of a long file, and for lines that may each be a document."""
    reason: Reason | None = None
    detail: str | None = None


class Skipped(Exception):
    """The rest of a file is not read."""

    def __init__(self, reason: Reason, detail: str | None = None) -> None:
        super().__init__(detail or reason)
        self.reason, self.detail = reason, detail
