"""Files on a web server, streamed. A download that breaks off goes on where it stopped."""

import io
import re
from contextlib import suppress
from functools import cache
from typing import Any, BinaryIO, NamedTuple, cast
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import HTTPError, MaxRetryError


class _Polite(urllib3.Retry):
    def get_backoff_time(self) -> float:
        return max(super().get_backoff_time(), self.backoff_factor)  # else the first pause is none


# Common Crawl answers 503 whenever it is busy, and asks for many tries, a second or more apart.
WHEN_BUSY = _Polite(
    total=None,
    status=20,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    raise_on_status=False,
    redirect=10,
    connect=False,
    read=False,
    other=0,
    backoff_factor=1,
    backoff_max=8,
    retry_after_max=600,
)
# Counted afresh whenever more of the file arrives.
WHEN_BROKEN = _Polite(total=5, connect=3, other=2, backoff_factor=1, backoff_max=8)
TIMEOUT_SECONDS = 60


class Version(NamedTuple):
    """What a server says of a file that changes when the file does."""

    tag: str | None = None
    modified: str | None = None
    length: str | None = None


def version(url: str) -> Version | None:
    """None if the file cannot be had. Reading it will fail too, and say why."""
    # Not HEAD, which a signed URL does not allow. The body is left unread.
    with suppress(OSError), _Download(url) as download:
        return download.version
    return None


def open_url(url: str) -> BinaryIO:
    """Opening and reading fail with OSError."""
    return cast(BinaryIO, _Download(url))


def read_file(url: str) -> bytes:
    """Refuses a web page. Servers call many files HTML, so it must have a tag too."""
    with _Download(url) as download:
        data = download.readall()
    if "html" in download.content_type and re.search(rb"</\w+>|<(form|input|meta)\b", data[:9999]):
        raise OSError("it is a web page, not the file itself. Does it ask for a sign-in?")
    return data


class _Download(io.RawIOBase):
    def __init__(self, url: str) -> None:
        self._url, self._position, self._retry = url, 0, WHEN_BROKEN
        self._response: Any = None
        self._overlap = 0
        """Bytes that the server sends again, because it ignores ranges."""
        while not self._response:
            try:
                self._response = _get(url, {})
            except HTTPError as error:
                self._pause(error)
        self.version = _version(self._response)
        self.content_type = self._response.headers.get("Content-Type", "")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            try:
                data = self._next(len(buffer))
            except HTTPError as error:
                self._disconnect()
                self._pause(error)
            else:
                buffer[: len(data)] = data
                self._position, self._retry = self._position + len(data), WHEN_BROKEN
                return len(data)

    def close(self) -> None:
        self._disconnect()
        super().close()

    def _disconnect(self) -> None:
        if self._response:
            self._response.close()
        self._response = None

    def _next(self, size: int) -> bytes:
        if not self._response:
            self._resume()
        while self._overlap and (sent := self._response.read1(min(self._overlap, 1 << 20))):
            self._overlap -= len(sent)
        return bytes(self._response.read1(size))

    def _resume(self) -> None:
        if self._position and not any(self.version):
            raise OSError("the download broke off, and the server gives no way to resume it")
        self._response = _get(self._url, {"Range": f"bytes={self._position}-"})
        sent = self._response.headers.get("Content-Range", "").removeprefix("bytes ")
        start = int(sent.partition("-")[0] or 0)
        compared = zip(self.version, _version(self._response), strict=True)
        if start > self._position or any(was and now and was != now for was, now in compared):
            raise OSError("the file changed while it was being downloaded")
        self._overlap = self._position - start

    def _pause(self, error: HTTPError) -> None:
        # The wrapper's message has the path and its signature, where no masking would find them.
        cause = error.reason if isinstance(error, MaxRetryError) and error.reason else error
        try:
            self._retry = self._retry.increment("GET", error=cause)
        except MaxRetryError:
            stage = "the download broke off" if self._position else "no answer"
            raise OSError(f"{stage} ({cause.__cause__ or cause})") from None
        self._retry.sleep()


def _get(url: str, headers: dict[str, str]) -> Any:
    try:
        address, login = _without_login(url)
        headers = headers | urllib3.make_headers(user_agent="mwtsyn", basic_auth=login)
        response = _pool(address).request(
            "GET",
            address,
            headers=headers,
            retries=WHEN_BUSY,
            timeout=TIMEOUT_SECONDS,
            preload_content=False,
            decode_content=False,
        )
    except ValueError:
        raise OSError("not a valid URL") from None
    if response.status >= 300:
        response.close()
        kind = FileNotFoundError if response.status in (404, 410) else OSError
        raise kind(f"HTTP {response.status} {response.reason}")
    return response


def _version(response: Any) -> Version:
    header = response.headers.get
    # The whole file's, even if only a range was sent.
    length = header("Content-Range", "").rpartition("/")[2] or header("Content-Length")
    return Version(header("ETag"), header("Last-Modified"), length)


def _without_login(url: str) -> tuple[str, str | None]:
    parts = urlsplit(url)
    login, _, host = parts.netloc.rpartition("@")
    return parts._replace(netloc=host).geturl(), unquote(login) or None


def _pool(url: str) -> urllib3.PoolManager:
    parts = urlsplit(url)
    return _through(None if proxy_bypass(parts.netloc) else getproxies().get(parts.scheme))


@cache
def _through(proxy: str | None) -> urllib3.PoolManager:
    if not proxy:
        return urllib3.PoolManager()
    address, login = _without_login(proxy if "://" in proxy else f"http://{proxy}")
    return urllib3.ProxyManager(address, proxy_headers=urllib3.make_headers(proxy_basic_auth=login))
