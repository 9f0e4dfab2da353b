"""What every build of the test servers must pass."""

import email
import gzip
import itertools
from email.utils import parsedate_to_datetime

from http_builds import CORPUS, KINDS, LARGE, PROSE, start


def summary(reply):
    """A reply, in the form of the conformance corpus."""
    names = [
        "Content-Type",
        "Content-Length",
        "Content-Range",
        "Accept-Ranges",
        "Location",
        "Allow",
    ]
    headers = {
        name: ", ".join(reply.headers.get_all(name)) for name in names if name in reply.headers
    }
    kind = headers.get("Content-Type", "")
    if not kind.startswith("multipart/"):
        return {"status": reply.status, "headers": headers, "body": reply.body.decode("latin-1")}
    message = email.message_from_string(f"Content-Type: {kind}\n\n{reply.body.decode('latin-1')}")
    parts = [[part["Content-Range"], part.get_payload()] for part in message.walk()][1:]
    del headers["Content-Length"]
    headers["Content-Type"] = kind.partition(";")[0]
    return {"status": reply.status, "headers": headers, "parts": parts}


def check_case(server, case, target, expected):
    headers = dict(case["headers"])
    for name, value in headers.items():
        if "$ETAG" in value:
            headers[name] = value.replace("$ETAG", server.fetch(target).headers["ETag"])
    if case["method"] == "POST":
        headers["Content-Length"] = 0
    got = summary(server.fetch(target, headers, case["method"]))
    assert got["status"] == expected["status"], case["id"]
    assert got["headers"].items() >= expected.get("headers", {}).items(), case["id"]
    assert got.get("parts") == expected.get("parts"), case["id"]
    if "body" in expected:
        assert got["body"].encode("latin-1") == expected["body"].encode(), case["id"]


def check_corpus(build, spelt="", **settings):
    """`spelt` is the mount point, as a client writes it."""
    for options, cases in itertools.groupby(CORPUS["cases"], lambda case: case.get("options", {})):
        with start(build, **settings, **options) as server:
            for case in cases:
                expected = case.get("embedfs", case["go"])
                if settings.get("adapter") == "httplib" and case["id"] in UNPARSED_BY_HTTPLIB:
                    expected = {"status": 416}
                if spelt and expected.get("why") == "H6":
                    expected = {"status": 301}  # the location then holds the mount point
                check_case(server, case, spelt + case["target"], expected)


# cpp-httplib answers these itself.
UNPARSED_BY_HTTPLIB = {
    f"range/{name}" for name in ["backward", "not-a-number", "overflow", "other-unit", "no-ranges"]
}


def check_kind(build, kind):
    check_corpus(build, **KINDS[kind])
    with start(build, **KINDS[kind]) as server:
        client = server.connect()
        assert client.ask("/large.bin").reply().body == LARGE
        head = client.ask("/large.bin", method="HEAD").reply("HEAD")
        assert head.headers.get_all("Content-Length") == [str(len(LARGE))]
        assert parsedate_to_datetime(head.headers["Date"]).year >= 2024
        assert client.ask("/prose.txt", {"If-None-Match": "*"}).reply().status == 304
        assert client.ask("/large.bin", {"Range": "bytes=-5"}).reply().body == LARGE[-5:]


def check_precompressed(build, kind):
    with start(build, **KINDS[kind]) as server:
        reply = server.fetch("/prose.txt", {"Accept-Encoding": "gzip, br, zstd"})
    assert reply.headers.get_all("Content-Encoding") == ["gzip"]
    assert gzip.decompress(reply.body) == PROSE


def check_mount(build, prefix, spelt):
    check_corpus(build, spelt, adapter="httplib", prefix=prefix)
    with start(build, "httplib", prefix=prefix) as server:
        assert server.fetch("/api/ping").body == b"pong"
        assert server.fetch(spelt).status == 301
        assert server.fetch(spelt + "x/abc.txt").status == 404
        assert server.fetch("/abc.txt").status == 404
        assert server.fetch(spelt + "/" + "a" * 7000).status == 404


PREFIXES = [("/api/", "/api"), ("/:c++ (v1.0)/é", "/:c++%20(v1.0)/%C3%A9")]


def check_error_handler(build, page):
    """cpp-httplib's error handler replaces each error's body with `page`, if that is not empty."""
    accepted = {"Accept-Encoding": "gzip"}
    with start(build, "httplib", error_page=page, not_found_page="prose.txt") as server:
        client = server.connect()
        reply = client.ask("/missing", accepted).reply()
        codings = reply.headers.get_all("Content-Encoding")
        assert (reply.status, codings) in [(404, None), (404, ["gzip"])]
        assert (gzip.decompress(reply.body) if codings else reply.body) == (page.encode() or PROSE)
        head = client.ask("/missing", method="HEAD").reply("HEAD")
        assert head.headers.get_all("Content-Length") == [str(len(page or PROSE))]
        refused = client.ask("/abc.txt", {"If-Match": '"other"'}).reply()
        assert (refused.status, refused.body) == (412, page.encode())
        assert client.ask("/app.js").reply().body == b"run()\n"
