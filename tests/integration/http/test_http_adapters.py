"""Each adapter gives the answers of file_server on a real socket."""

import contextlib
import os

import pytest
from http_builds import KINDS, LARGE, each_kind, start
from http_checks import check_kind, check_precompressed


@each_kind
def test_conformance_from_cmake(sanitized, kind):
    check_kind(sanitized, kind)


@each_kind
def test_conformance_from_meson(by_meson, kind):
    check_kind(by_meson, kind)


@each_kind
def test_stored_encodings_are_sent_as_they_are(sanitized, kind):
    check_precompressed(sanitized, kind)


@each_kind
def test_a_saved_file_shows_at_the_next_request(sanitized, kind, tmp_path):
    (tmp_path / "abc.txt").write_bytes(b"first")
    with start(sanitized, live=tmp_path, **KINDS[kind]) as server:
        tag = server.fetch("/abc.txt").headers["ETag"]
        for text in [b"one", b"two", LARGE]:
            (tmp_path / "abc.txt").write_bytes(text)
            reply = server.fetch("/abc.txt", {"If-None-Match": tag})
            assert reply.body == text
            tag = reply.headers["ETag"]
        assert server.fetch("/abc.txt", {"If-None-Match": tag}).status == 304


@pytest.mark.parametrize("kind", ["serve", "httplib"])
@pytest.mark.parametrize("headers", [{}, {"Range": "bytes=0-0,2-"}])
def test_a_download_from_disk_is_streamed(sanitized, kind, headers, tmp_path):
    (tmp_path / "abc.txt").write_bytes(b"first")
    os.truncate(tmp_path / "abc.txt", 300 << 20)
    with start(sanitized, live=tmp_path, **KINDS[kind]) as server:
        before = server.heap_kilobytes()
        client = server.connect().ask("/abc.txt", headers)
        assert b"rst" + bytes(100) in client.begin().read(2 << 20)
        assert server.heap_kilobytes() - before < 50_000

        # The rest would be of another version, so it must not arrive.
        os.truncate(tmp_path / "abc.txt", 301 << 20)
        with contextlib.suppress(ConnectionResetError):
            assert len(client.input.read()) < 50 << 20
        assert server.fetch("/abc.txt", {"Range": "bytes=0-4"}).body == b"first"


@each_kind
def test_ranges_of_a_file_on_disk_cross_its_blocks(sanitized, kind, tmp_path):
    (tmp_path / "abc.txt").write_bytes(LARGE)
    with start(sanitized, live=tmp_path, **KINDS[kind]) as server:
        one = server.fetch("/abc.txt", {"Range": "bytes=1000000-3000000"})
        assert one.body == LARGE[1000000:3000001]
        two = server.fetch("/abc.txt", {"Range": "bytes=5-1100000,-3"})
        parts = two.body.split(b"\r\n--" + two.headers.get_boundary().encode())[:-1]
        assert [part.partition(b"\r\n\r\n")[2] for part in parts] == [LARGE[5:1100001], LARGE[-3:]]
