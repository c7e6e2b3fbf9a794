import socket
import struct
import threading

import pytest
from servers import send, serving

from mwtsyn_spark import InputError
from mwtsyn_spark.io import locations, web

pytestmark = pytest.mark.usefixtures("pauses")

BODY = bytes(range(256)) * 1000


def fetch(answer):
    with serving(answer) as (url, requests):
        return locations.read_input(f"{url}/a"), requests


def test_a_busy_server_is_asked_again_and_again_as_slowly_as_it_says(pauses):
    def answer(handler, number):
        if number == 0:
            return send(handler, status=429, Retry_After=42)
        return send(handler, BODY) if number == 12 else send(handler, status=503)

    assert fetch(answer)[0] == BODY
    assert pauses[:4] == [42, 2, 4, 8]
    assert len(pauses) == 12


def test_a_reset_and_a_timeout_are_tried_again(monkeypatch, pauses):
    monkeypatch.setattr(web, "TIMEOUT_SECONDS", 0.5)

    def answer(handler, number):
        if number == 0:
            handler.connection.setsockopt(
                socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
            )
            handler.connection.close()
        elif number == 1:
            threading.Event().wait(1)
        else:
            send(handler, BODY)

    assert fetch(answer)[0] == BODY
    assert min(pauses) >= 1


def test_a_download_goes_on_where_it_broke_off_however_often():
    def answer(handler, _):
        start = int(handler.headers.get("Range", "=0-").partition("=")[2][:-1])
        span = {"Content_Range": f"bytes {start}-{len(BODY) - 1}/{len(BODY)}"} if start else {}
        send(handler, BODY[start:], 206 if start else 200, cut=25_600, ETag="1", **span)

    data, requests = fetch(answer)
    assert data == BODY
    assert [request["Range"] for request in requests[1:3]] == ["bytes=25600-", "bytes=51200-"]
    assert len(requests) == 10


def test_a_server_without_ranges_repeats_no_byte():
    assert fetch(lambda handler, n: send(handler, BODY, cut=None if n else 1000))[0] == BODY


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda handler, n: send(handler, BODY, cut=None if n else 9, ETag=n), "the file changed"),
        (lambda handler, _: send(handler, BODY, cut=9), "the download broke off"),
        (lambda handler, _: send(handler, status=503), "HTTP 503"),
        (lambda handler, _: send(handler, status=403), "HTTP 403"),
        (lambda handler, _: send(handler, status=302, Location="/a?sig=secret"), "redirects"),
    ],
)
def test_what_cannot_be_had_is_one_message(answer, message):
    with pytest.raises(InputError, match=message) as caught:
        fetch(answer)
    assert "secret" not in str(caught.value)


def test_a_login_is_not_passed_on_to_another_server():
    with (
        serving(lambda handler, _: send(handler, b"data")) as (other, second),
        serving(lambda handler, _: send(handler, status=302, Location=other)) as (url, first),
    ):
        assert locations.read_input(url.replace("//", "//me:p%40ss@")) == b"data"
    assert (first[0]["Authorization"], second[0]["Authorization"]) == ("Basic bWU6cEBzcw==", None)


def test_the_environments_proxy_is_used(monkeypatch):
    with serving(lambda handler, _: send(handler, handler.path.encode())) as (proxy, _):
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "other.test")
        assert locations.read_input(f"{proxy}/a") == f"{proxy}/a".encode()
