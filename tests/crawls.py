"""Web pages and archives, written with the library that crawlers use, and runs to compare."""

import io
from html import escape

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

MENU = ["Customer portal", "Career openings", "Press room", "Cookie preferences"]


def page(paragraphs, number=0):
    """Only some of its furniture is marked up as such."""
    links = "".join(f'<li><a href="/{at}">{item}</a></li>' for at, item in enumerate(MENU))
    body = "".join(f"<p>{escape(paragraph)}</p>\n" for paragraph in paragraphs)
    return (
        f"<!DOCTYPE html><html><head><title>Page {number}</title><script>var tracker;</script>"
        f"</head><body><nav><ul>{links}</ul></nav><div><p>Newsletter signup form</p>{body}"
        f"<p>Social sharing buttons</p></div><footer>Legal notice {number}</footer></body></html>"
    )


def response(url, body, kind="text/html", status="200 OK", gzip=True, headers=()):
    archive = io.BytesIO()
    writer = WARCWriter(archive, gzip=gzip)
    http = StatusAndHeaders(status, [("Content-Type", kind), *headers], protocol="HTTP/1.1")
    payload = io.BytesIO(body.encode() if isinstance(body, str) else body)
    writer.write_record(writer.create_warc_record(url, "response", payload, http_headers=http))
    return archive.getvalue()


def conversion(url, text):
    archive = io.BytesIO()
    writer = WARCWriter(archive)
    payload = io.BytesIO(text.encode())
    writer.write_record(
        writer.create_warc_record(url, "conversion", payload, warc_content_type="text/plain")
    )
    return archive.getvalue()


def rankings(run):
    return run.read("candidates").sort_by([("query", "ascending"), ("rank", "ascending")])
