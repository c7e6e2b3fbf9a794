"""WARC and WET archives.

warcio parses each record, but the walk is ours: its iterator ends for good at the first corrupt
record, takes a cut file for a finished one, and holds a line of any length.
"""

import io
from collections.abc import Iterator

import brotli
from warcio.recordloader import ArcWarcRecord, ArcWarcRecordLoader

from mwtsyn_spark.corpus.documents import Document, Reason, Skipped
from mwtsyn_spark.corpus.readers.pages import lines, read_html
from mwtsyn_spark.corpus.readers.reader import File
from mwtsyn_spark.corpus.streams import Gap
from mwtsyn_spark.io.decoding import decoded

_LONGEST_HEADER = 1 << 16


def recognises(file: File) -> bool:
    # By name first: an archive whose first record is corrupt has no sample.
    return file.is_named_archive or file.sample.lstrip().startswith(b"WARC/")


def read(file: File) -> Iterator[Document]:
    """After a bad record, reading goes on at the next line that starts one."""
    stream, loader, lost = file.stream, ArcWarcRecordLoader(verify_http=False), False
    while True:
        url = None
        try:
            if not (line := stream.readline(_LONGEST_HEADER)):
                return
            if line.startswith(b"WARC/"):
                lost = False
                record = loader.parse_record_stream(_Headers(stream), line, "warc")
                url = record.rec_headers.get_header("WARC-Target-URI")
                if document := _read_record(record, url, file):
                    yield document
            elif line.strip():
                raise ValueError("no record starts here")
        except Skipped:
            raise
        except Exception as error:  # warcio fails in many ways on a malformed record
            if not lost:
                detail = "corrupt gzip data" if isinstance(error, Gap) else str(error)
                yield Document(url=url, reason=Reason.BAD_RECORD, detail=detail)
            lost = True


def _read_record(record: ArcWarcRecord, url: str | None, file: File) -> Document | None:
    if record.length is None:
        raise ValueError("it has no Content-Length")
    document = _content(record, url, file)
    while record.raw_stream.read(1 << 20):
        pass
    if record.raw_stream.limit:
        raise Skipped(Reason.DAMAGED, "it is cut short")
    if file.stream.readline(2).strip():
        raise ValueError("its Content-Length is wrong")
    return document


def _content(record: ArcWarcRecord, url: str | None, file: File) -> Document | None:
    if record.rec_type not in ("response", "resource", "conversion"):
        return None
    http, limit = record.http_headers, file.config.limit
    kind = (http.get_header("Content-Type", "html") if http else record.content_type or "").lower()
    if http and not http.get_statuscode().startswith("2"):
        return Document(url=url, reason=Reason.NOT_A_PAGE, detail=f"HTTP {http.get_statuscode()}")
    if "html" not in kind and record.rec_type != "conversion":
        return Document(url=url, reason=Reason.NOT_A_PAGE, detail=kind)
    data = b"" if record.length > limit else record.content_stream().read(limit + 1)
    if http and http.get_header("Content-Encoding", "").lower() == "br":
        data = brotli.Decompressor().process(data, output_buffer_limit=limit + 1)
    if max(record.length, len(data)) > limit:
        return file.too_large(url)
    if b"\0" in data[:1024] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return Document(url=url, reason=Reason.NOT_A_PAGE, detail="binary content")
    return read_html(data, url, kind) if "html" in kind else Document(lines(decoded(data)), url)


class _Headers:
    """warcio would hold a header line of any length."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self.read, self.tell, self._stream = stream.read, lambda: 0, stream

    def readline(self, size: int = _LONGEST_HEADER) -> bytes:
        return self._stream.readline(min(size, _LONGEST_HEADER))
