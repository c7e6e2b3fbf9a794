"""Files on a web server, streamed."""

import time
from base64 import b64encode
from http.client import HTTPException
from typing import BinaryIO, cast
from urllib.error import HTTPError
from urllib.parse import unquote, urlsplit
from urllib.request import Request, urlopen
from urllib.response import addinfourl

_PAUSES = (1, 5, 20)
_BUSY = (429, 500, 502, 503, 504)
_VALIDATORS = ("ETag", "Last-Modified", "Content-Length")


def stamp(url: str) -> str | None:
    """What the server says of a file that changes when the file does, if anything."""
    try:
        # Not HEAD, which a signed URL does not allow. The body is left unread.
        with open_url(url) as response:
            values = [cast(addinfourl, response).headers[name] for name in _VALIDATORS]
    except (OSError, HTTPException, ValueError):
        return None  # reading it will fail too, and say why
    return repr(values) if any(values) else None


def open_url(url: str) -> BinaryIO:
    parts = urlsplit(url)
    login, _, host = parts.netloc.rpartition("@")
    request = Request(parts._replace(netloc=host).geturl(), headers={"User-Agent": "mwtsyn"})
    if login:
        basic = b64encode(unquote(login).encode()).decode()
        request.add_unredirected_header("Authorization", f"Basic {basic}")
    # Common Crawl answers 503 whenever it is busy.
    for pause in _PAUSES:
        try:
            return cast(BinaryIO, urlopen(request, timeout=60))
        except HTTPError as error:
            if error.code not in _BUSY:
                raise
            time.sleep(pause)
    return cast(BinaryIO, urlopen(request, timeout=60))
