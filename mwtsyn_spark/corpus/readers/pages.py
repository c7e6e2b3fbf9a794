"""HTML: a file of it, or a page inside another format."""

import io
import re
from collections.abc import Iterator

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import map_encoding_to_html5
from resiliparse.parse.html import HTMLTree

from mwtsyn_spark.corpus.documents import Document
from mwtsyn_spark.corpus.readers.reader import File
from mwtsyn_spark.io.decoding import decoded
from mwtsyn_spark.text.characters import tidy
from mwtsyn_spark.text.paragraphs import bounded_lines

_CHARSET = re.compile(r"""charset=["']?([\w-]+)""", re.I)
_START = re.compile(
    r"\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*){0,5}<(!doctype html|html|head|body)\b", re.I
)
_FURNITURE = ["nav", "footer", "[role=navigation]", "[role=contentinfo]"]


def recognises(file: File) -> bool:
    return file.suffix in ("html", "htm", "xhtml") or is_html(file.head)


def read(file: File) -> Iterator[Document]:
    return file.whole(lambda data: [read_html(data)])


def is_html(text: str) -> bool:
    return bool(_START.match(text[:2000]))


def read_html(data: bytes, url: str | None = None, content_type: str = "") -> Document:
    """The main text, without menus, footers and scripts."""
    declared = _CHARSET.search(content_type + " " + data[:2048].decode("latin-1"))
    charset = declared and map_encoding_to_html5(declared[1])
    # A page is in UTF-8 if most of its accents are, despite stray bytes.
    if not charset or charset.startswith("utf"):
        accents = re.sub(rb"[\0-\x7f]+", b" ", data).decode(errors="replace").replace(" ", "")
        charset = "utf-8" if 2 * accents.count("\ufffd") < len(accents) else "cp1252"
    tree = HTMLTree.parse(decoded(data, charset))
    text = extract_plain_text(
        tree, main_content=True, list_bullets=False, alt_texts=False, skip_elements=_FURNITURE
    )
    return Document(lines(text), url)


def lines(text: str) -> list[str]:
    # Never joined as wrapped lines are: a menu item must stay a line, to be seen to repeat.
    return [line for line in map(tidy, bounded_lines(io.StringIO(text, None))) if line]
