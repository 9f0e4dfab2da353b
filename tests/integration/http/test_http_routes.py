"""server::on_request: a program's own routes beside the files."""

import pytest
from http_builds import LARGE, start
from http_client import GET


@pytest.fixture
def server(sanitized):
    with start(sanitized, routes=True) as running:
        yield running


POST = b"POST /echo HTTP/1.1\r\nHost: a\r\n"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"
MIB = 1 << 20


def test_routes_and_files_share_a_connection(server):
    client = server.connect()
    reply = client.ask("/echo", {"Status": 201}, "POST", b"sent").reply()
    assert (reply.status, reply.body) == (201, b"sent")
    assert "Date" in reply.headers
    assert client.ask("/app.js").reply().body == b"run()\n"
    assert client.ask("/app.js", method="POST", body=GET + b"\r\n").reply().status == 405
    assert client.ask("/echo").reply().body == b""


def test_a_body_may_arrive_in_any_pieces(server):
    request = (
        CHUNKED
        + b"2;x=y\r\nab\r\n1\r\nc\r\n0\r\nA: b\r\n\r\n"
        + POST
        + b"Content-Length: 2\r\n\r\nde"
    )
    client = server.connect()
    for cut in range(1, len(request)):
        client.send(request[:cut])
        server.fetch("/empty.txt")  # by now the server has read the first piece
        client.send(request[cut:])
        assert [client.reply().body, client.reply().body] == [b"abc", b"de"]


def test_a_trailer_does_not_pass_for_a_header(server):
    reply = server.connect().send(CHUNKED + b"1\r\nx\r\n0\r\nStatus: 201\r\n\r\n").reply()
    assert (reply.status, reply.body) == (200, b"x")


def test_a_body_is_limited_to_a_mebibyte(server):
    assert server.connect().ask("/echo", method="PUT", body=LARGE[:MIB]).reply().body == LARGE[:MIB]
    for size in [MIB + 1, len(LARGE)]:
        plain = server.connect().ask("/echo", method="PUT", body=LARGE[:size])
        chunked = server.connect().send(CHUNKED + b"%x\r\n%b\r\n0\r\n\r\n" % (size, LARGE[:size]))
        for client in [plain, chunked]:
            assert client.reply().status == 413
            assert client.ended()


def test_the_limit_is_an_option_and_counts_all_chunks(sanitized):
    with start(sanitized, routes=True, max_body_bytes=3) as server:
        for count, status in [(3, 200), (4, 413)]:
            request = CHUNKED + b"1\r\nx\r\n" * count + b"0\r\n\r\n"
            assert server.connect().send(request).reply().status == status


@pytest.mark.parametrize(
    "body",
    [b"x\r\n", b"1\r\nab\r\n0\r\n\r\n", b"1;" + b"e" * 100000, b"0\r\n" + b"A: b\r\n" * 20000],
    ids=["size", "overrun", "extension", "trailer"],
)
def test_bad_chunks_are_refused(server, body):
    client = server.connect().send(CHUNKED + body)
    assert client.reply().status == 400
    assert client.ended()


def test_a_client_that_waits_to_send_its_body_is_told_whether_to(server):
    client = server.connect().send(POST + b"Expect: 100-continue\r\nContent-Length: 2\r\n\r\n")
    assert client.input.peek().startswith(b"HTTP/1.1 100 Continue\r\n")
    assert client.send(b"ab").reply().body == b"ab"
    client.send(POST + b"Expect: 100-continue\r\nContent-Length: 2000000\r\n\r\n")
    assert client.input.peek().startswith(b"HTTP/1.1 413 ")


def test_a_stalled_upload_is_dropped(sanitized):
    with start(
        sanitized, routes=True, stall_timeout=200, header_timeout=600000, idle_timeout=600000
    ) as server:
        assert server.connect().send(POST + b"Content-Length: 2\r\n\r\na").ended()


@pytest.mark.parametrize(
    ("target", "headers"),
    [
        ("/throw", {}),
        ("/throw-int", {}),
        ("/echo", {"Set": "A=b|Injected: 1"}),
        ("/echo", {"Set": "A b=c"}),
        ("/echo", {"Status": 101}),
    ],
)
def test_an_exception_or_a_broken_response_is_a_500(server, target, headers):
    client = server.connect()
    reply = client.ask(target, headers).reply()
    assert (reply.status, reply.body, reply.headers["Injected"]) == (500, b"", None)
    assert client.ask("/app.js").reply().status == 200


@pytest.mark.parametrize(
    ("method", "headers", "sent", "length", "body"),
    [
        ("PUT", {"Set": "Content-Length=1"}, b"abc", "3", b"abc"),
        ("PUT", {"Set": "Transfer-Encoding=chunked"}, b"abc", "3", b"abc"),
        ("PUT", {"Status": 204}, b"abc", None, b""),
        ("GET", {"Status": 304}, b"abc", None, b""),
        ("HEAD", {}, b"abc", "3", b""),
        ("HEAD", {"Set": "Content-Length=7"}, b"", "7", b""),
    ],
)
def test_the_server_frames_a_routes_response(server, method, headers, sent, length, body):
    client = server.connect()
    reply = client.ask("/echo", headers, method, sent).reply(method)
    assert (reply.headers["Content-Length"], reply.body) == (length, body)
    assert client.ask("/app.js").reply().body == b"run()\n"


@pytest.mark.parametrize("headers", [{"Set": "Connection=close"}, {"Connection": "close"}])
def test_either_side_may_close(server, headers):
    client = server.connect()
    assert client.ask("/echo", headers).reply().will_close
    assert client.ended()


def test_a_route_sees_a_proxys_target_as_a_path(server):
    assert server.fetch("HTTP://b.test:1/echo?q").headers["Seen"] == "b.test:1 /echo?q"
    assert server.fetch("https://b.test?q").body == server.fetch("/").body
