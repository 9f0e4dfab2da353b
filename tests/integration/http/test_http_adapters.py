"""Each adapter gives the answers of file_server on a real socket."""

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
