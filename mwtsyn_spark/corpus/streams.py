"""A file's bytes, decompressed, in bounded pieces."""

import codecs
import io
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO, TextIO

from xopen import xopen

from mwtsyn_spark.corpus.documents import Reason, Skipped
from mwtsyn_spark.io.decoding import encoding_of

SAMPLE_BYTES = 1 << 18
"""What `peek` returns of a stream, for telling its format and encoding."""
MAX_EXPANSION = 100
"""Text shrinks about 4 times when compressed, and repetitive HTML about 20."""

_CHUNK = 1 << 16
_GZIP = b"\x1f\x8b\x08"


class Gap(Exception):
    """Some bytes were lost, and the stream goes on after them."""


class Source(io.RawIOBase):
    """Counts the stored bytes, and tells a failure to fetch them from a fault in them."""

    def __init__(self, file: BinaryIO) -> None:
        self.file, self.consumed = file, 0
        self.start = b""
        """The first bytes as they are stored."""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self.file.read(len(buffer))
        except Exception as error:  # each file system has errors of its own
            raise Skipped(Reason.UNREADABLE, str(error)) from None
        buffer[: len(data)] = data
        self.consumed, self.start = self.consumed + len(data), self.start or data[:8]
        return len(data)


def decompressed(source: Source, free_bytes: int, is_warc: bool = False) -> io.BufferedReader:
    """Past `free_bytes`, a stream that expands as no text does is given up."""
    return io.BufferedReader(_Joined(_bounded(source, free_bytes, is_warc)), SAMPLE_BYTES)


def as_text(stream: io.BufferedReader) -> TextIO:
    """For a stream that starts in plain ASCII: its encoding shows only at its first accent."""

    def in_utf8() -> Iterator[bytes | Exception]:
        decoder = None
        try:
            while data := stream.read1(SAMPLE_BYTES):
                if not decoder and not data.isascii():
                    data += stream.read1(_CHUNK)  # that character may be cut
                    decoder = codecs.getincrementaldecoder(encoding_of(data) or "utf-8")("replace")
                yield decoder.decode(data).encode() if decoder else data
        except Skipped as error:
            yield error

    return io.TextIOWrapper(io.BufferedReader(_Joined(in_utf8())), "utf-8")


def _bounded(source: Source, free_bytes: int, is_warc: bool) -> Iterator[bytes | Exception]:
    stored: io.BufferedReader = io.BufferedReader(source, _CHUNK)
    produced = 0
    try:
        head = stored.peek()
        by_member = head.startswith(_GZIP) and (is_warc or _is_gzipped_warc(head))
        for chunk in _members(stored) if by_member else _chunks(stored):
            produced += len(chunk) if isinstance(chunk, bytes) else 0
            if produced > free_bytes + MAX_EXPANSION * source.consumed:
                raise Skipped(Reason.DAMAGED, f"it expands over {MAX_EXPANSION} times")
            yield chunk
    except Skipped as error:
        yield error
    except EOFError:
        yield Skipped(Reason.DAMAGED, "it is cut short")
    except Exception as error:  # each codec has errors of its own
        yield Skipped(Reason.DAMAGED, str(error))


def _chunks(stored: io.BufferedReader) -> Iterator[bytes]:
    plain: Any = xopen(stored, "rb", threads=0)
    while chunk := plain.read1(_CHUNK):
        yield chunk


def _is_gzipped_warc(head: bytes) -> bool:
    try:
        return zlib.decompressobj(31).decompress(head, 5) == b"WARC/"
    except zlib.error:
        return False


def _members(stored: io.BufferedReader) -> Iterator[bytes | Gap]:
    """Each record of an archive is a gzip member, so reading can go on after a corrupt one."""
    member, pending, searching = None, b"", False
    while pending := pending or stored.read(_CHUNK):
        member = member or zlib.decompressobj(31)
        try:
            chunk = member.decompress(pending, SAMPLE_BYTES)
        except zlib.error:
            if not searching:
                yield Gap()
            member, pending, searching = None, _next_member(pending[1:], stored), True
            continue
        searching = searching and not chunk
        yield chunk
        pending = member.unused_data if member.eof else member.unconsumed_tail
        member = None if member.eof else member
    if member:
        raise EOFError


def _next_member(pending: bytes, stored: io.BufferedReader) -> bytes:
    while (start := pending.find(_GZIP)) < 0:
        if not (more := stored.read(_CHUNK)):
            return b""
        pending = pending[-len(_GZIP) :] + more
    return pending[start:]


class _Joined(io.RawIOBase):
    """Chunks as a stream. An error is raised only once all that came before it has been read."""

    def __init__(self, chunks: Iterator[bytes | Exception]) -> None:
        self._chunks, self._held = chunks, bytearray()
        self._error: Exception | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while len(self._held) < len(buffer) and not self._error:
            chunk = next(self._chunks, None)
            if chunk is None:
                break
            if isinstance(chunk, Exception):
                self._error = chunk
            else:
                self._held += chunk
        if self._error and not self._held:
            error, self._error = self._error, None
            raise error
        size = min(len(buffer), len(self._held))
        buffer[:size] = self._held[:size]
        del self._held[:size]
        return size
