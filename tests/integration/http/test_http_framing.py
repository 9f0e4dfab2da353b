"""How the Beast server tells requests apart, and which it refuses."""

import contextlib
import random
import re
import socket

import pytest
from http_builds import (
    LARGE,
)
from http_client import GET, Client


def test_pipelined_requests_are_answered_in_order(server):
    client = server.connect()
    targets = ["/abc.txt", "/large.bin", *["/app.js", "/missing"] * 100]
    client.send("".join(f"GET {each} HTTP/1.1\r\nHost: a\r\n\r\n\r\n" for each in targets).encode())
    sizes = [len(client.reply().body) for _ in targets]
    assert sizes == [26, len(LARGE), *[6, 19] * 100]


def test_a_request_may_arrive_in_any_pieces(server):
    request = b"\r\nGET /abc.txt HTTP/1.1\r\nHost: a\r\nRange: bytes=1-2\r\n\r\n"
    client = server.connect()
    for cut in range(1, len(request)):
        client.send(request[:cut])
        server.fetch("/empty.txt")  # by now the server has read the first piece
        assert client.send(request[cut:]).reply().body == b"bc"
    padded = {"Range": "bytes=1-2", "Cookie": "c" * 15000}
    assert client.ask("/abc.txt", padded).reply().body == b"bc"


LAST_REQUESTS = {
    "close": (GET + b"Connection: close\r\n\r\n", 200),
    "HTTP/1.0": (b"GET /abc.txt HTTP/1.0\r\n\r\n", 200),
    "a request as the body": (GET + b"Content-Length: 34\r\n\r\n" + GET + b"\r\n", 200),
    "a body that never comes": (GET + b"Content-Length: 99999999999\r\n\r\n", 200),
    "a large body": (GET + b"Content-Length: 100000\r\n\r\n" + b"x" * 100000, 200),
    "a chunked body": (GET + b"Transfer-Encoding: chunked\r\n\r\n1\r\nx\r\n0\r\n\r\n", 200),
    "two lengths": (GET + b"Content-Length: 1\r\nContent-Length: 2\r\n\r\n", 400),
    "no host": (b"GET / HTTP/1.1\r\n\r\n", 400),
    "two hosts": (GET + b"Host: b\r\n\r\n", 400),
    "a folded host": (b"GET / HTTP/1.1\r\nHost: a\r\n b\r\n\r\n", 400),
    "a user in the target": (b"GET http://u@a/ HTTP/1.1\r\nHost: a\r\n\r\n", 400),
    "not chunked": (GET + b"Transfer-Encoding: gzip\r\n\r\n", 400),
    "not chunked, with a length": (GET + b"Transfer-Encoding: x\r\nContent-Length: 0\r\n\r\n", 400),
    "chunked too early": (GET + b"Transfer-Encoding: chunked, gzip\r\n\r\n", 400),
    "chunked, with a length": (
        GET + b"Transfer-Encoding: chunked\r\nContent-Length: 1\r\n\r\n",
        400,
    ),
    "chunked in HTTP/1.0": (b"GET / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n", 400),
    "a coding under chunked": (GET + b"Transfer-Encoding: gzip, chunked\r\n\r\n", 501),
    "bare line feeds": (b"GET / HTTP/1.1\nHost: a\n\n", 400),
    "not HTTP": (b"\x16\x03\x01\x02\x00\x01\x00", 400),
    "a huge header": (GET + b"Cookie: " + b"c" * 100000, 431),
    "many headers": (GET + b"A: b\r\n" * 5000 + b"\r\n", 431),
    "a huge target": (b"GET /" + b"a" * 100000, 414),
}


@pytest.mark.parametrize("name", LAST_REQUESTS)
def test_requests_that_end_their_connection(server, name):
    request, status = LAST_REQUESTS[name]
    client = server.connect().send(request)
    reply = client.reply()
    assert (reply.status, reply.will_close) == (status, True)
    assert client.ended()


def test_http_1_0_may_keep_its_connection(server):
    client = server.connect()
    for _ in range(2):
        client.send(b"GET /abc.txt HTTP/1.0\r\nConnection: keep-alive\r\n\r\n")
        assert client.reply().headers["Connection"] == "keep-alive"


def test_damaged_requests_never_harm_the_server(server):
    chance = random.Random(5)
    sound = GET + b'Range: bytes=0-1,3-\r\nIf-Range: "a"\r\nAccept-Encoding: gzip;q=0.5\r\n\r\n'
    for _ in range(500):
        request = bytearray(sound * 2)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(request))
            request[at : at + chance.randint(0, 3)] = chance.choices(b"\r\n\0 \t:%\xff", k=2)
        with contextlib.closing(Client(server.port)) as client:
            client.send(request).socket.shutdown(socket.SHUT_WR)
            assert re.match(rb"HTTP/1.[01] [234]|\Z", client.input.read()), request


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((host, 200) for host in ["", "a.test", "a.test:", "a_b:80", "127.0.0.1:80", "[::1]:80"]),
        *(
            (host, 400)
            for host in ["a b", "a/b", "u@a", "a:b", "a:1:2", "[::1", "[::1]x", "[]", "é"]
        ),
    ],
)
def test_the_host_must_be_valid(server, host, status):
    request = f"GET /abc.txt HTTP/1.1\r\nHost: {host}\r\n\r\n"
    assert server.connect().send(request.encode()).reply().status == status


def test_a_header_in_pieces_has_the_same_limit(server):
    client = server.connect().send(GET)
    for _ in range(20):
        client.send(b"Padding: " + b"p" * 1000 + b"\r\n")
        server.fetch("/empty.txt")  # by now the server has read that line
    assert client.send(b"\r\n").reply().status == 431


def test_a_refused_upload_sees_its_status(server):
    assert server.connect().ask("/abc.txt", method="PUT", body=LARGE).reply().status == 405
