"""Web pages: HTML files, and the records of WARC and WET archives."""

import io
import re
from collections.abc import Iterator

import brotli
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import map_encoding_to_html5
from resiliparse.parse.html import HTMLTree
from warcio.recordloader import ArcWarcRecord, ArcWarcRecordLoader

from mwtsyn_spark.corpus.documents import Document, Reason, Skipped
from mwtsyn_spark.corpus.streams import Gap
from mwtsyn_spark.text.characters import tidy
from mwtsyn_spark.text.decoding import decoded
from mwtsyn_spark.text.paragraphs import bounded_lines

_LONGEST_HEADER = 1 << 16
_CHARSET = re.compile(r"""charset=["']?([\w-]+)""", re.I)
_FURNITURE = ["nav", "footer", "[role=navigation]", "[role=contentinfo]"]


def read_html(data: bytes, url: str | None = None, content_type: str = "") -> Document:
    """The main text, without menus, footers and scripts."""
    declared = _CHARSET.search(content_type + " " + data[:2048].decode("latin-1"))
    legacy = (declared and map_encoding_to_html5(declared[1])) or "cp1252"
    tree = HTMLTree.parse(decoded(data, "cp1252" if legacy.startswith("utf") else legacy))
    text = extract_plain_text(
        tree, main_content=True, list_bullets=False, alt_texts=False, skip_elements=_FURNITURE
    )
    return Document(_lines(text), url)


def read_archive(stream: io.BufferedReader, limit: int) -> Iterator[Document]:
    """After a bad record, reading goes on at the next line that starts one."""
    loader, lost = ArcWarcRecordLoader(verify_http=False), False
    while True:
        url = None
        try:
            if not (line := stream.readline(_LONGEST_HEADER)):
                return
            if line.startswith(b"WARC/"):
                lost = False
                record = loader.parse_record_stream(_Headers(stream), line, "warc")
                url = record.rec_headers.get_header("WARC-Target-URI")
                if document := _read_record(record, stream, url, limit):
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


def _read_record(
    record: ArcWarcRecord, stream: io.BufferedReader, url: str | None, limit: int
) -> Document | None:
    if record.length is None:
        raise ValueError("it has no Content-Length")
    document = _content(record, url, limit)
    while record.raw_stream.read(1 << 20):
        pass
    if record.raw_stream.limit:
        raise Skipped(Reason.DAMAGED, "it is cut short")
    if stream.readline(2).strip():
        raise ValueError("its Content-Length is wrong")
    return document


def _content(record: ArcWarcRecord, url: str | None, limit: int) -> Document | None:
    if record.rec_type not in ("response", "resource", "conversion"):
        return None
    http = record.http_headers
    kind = (http.get_header("Content-Type", "html") if http else record.content_type or "").lower()
    if http and not http.get_statuscode().startswith("2"):
        return Document(url=url, reason=Reason.NOT_A_PAGE, detail=f"HTTP {http.get_statuscode()}")
    if "html" not in kind and record.rec_type != "conversion":
        return Document(url=url, reason=Reason.NOT_A_PAGE, detail=kind)
    data = b"" if record.length > limit else record.content_stream().read(limit + 1)
    if http and http.get_header("Content-Encoding", "").lower() == "br":
        data = brotli.Decompressor().process(data, output_buffer_limit=limit + 1)
    if max(record.length, len(data)) > limit:
        return too_large(limit, url)
    if b"\0" in data[:1024] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return Document(url=url, reason=Reason.NOT_A_PAGE, detail="binary content")
    return read_html(data, url, kind) if "html" in kind else Document(_lines(decoded(data)), url)


def too_large(limit: int, url: str | None = None) -> Document:
    detail = f"over corpus.max_record_mb = {limit >> 20}"
    return Document(url=url, reason=Reason.TOO_LARGE, detail=detail)


def _lines(text: str) -> list[str]:
    # Never joined as wrapped lines are: a menu item must stay a line, to be seen to repeat.
    return [line for line in map(tidy, bounded_lines(io.StringIO(text, None))) if line]


class _Headers:
    """warcio would hold a header line of any length."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self.read, self.tell, self._stream = stream.read, lambda: 0, stream

    def readline(self, size: int = _LONGEST_HEADER) -> bytes:
        return self._stream.readline(min(size, _LONGEST_HEADER))
