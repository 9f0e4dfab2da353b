"""The Beast server's timeouts, and its limits on connections and memory."""

import contextlib
import resource
import select
import time

import pytest
from http_builds import (
    LARGE,
    start,
)
from http_client import GET, Client, eventually


def test_idle_clients_are_dropped(sanitized):
    with start(sanitized, idle_timeout=500) as server:
        silent, served = server.connect(), server.connect().ask("/abc.txt")
        assert served.reply().status == 200
        assert silent.ended()
        assert served.ended()


def test_a_trickled_header_is_dropped(sanitized):
    with start(sanitized, header_timeout=200, idle_timeout=600000) as server:
        client = server.connect().send(GET + b"Cookie: ")

        def dropped():
            return select.select([client.send(b"c").socket], [], [], 0)[0]

        with contextlib.suppress(ConnectionError):
            eventually(dropped)
        assert client.ended()


def test_a_stalled_download_is_dropped(sanitized):
    with start(sanitized, stall_timeout=200, idle_timeout=600000) as server:
        before = server.descriptors()
        reply = server.connect(receive_buffer=4096).ask("/large.bin").begin()
        eventually(lambda: server.descriptors() == before)
        with pytest.raises(ConnectionResetError):
            reply.read()


def test_a_slow_steady_download_is_not_cut_off(sanitized):
    limits = dict.fromkeys(["stall_timeout", "idle_timeout", "header_timeout"], 1500)
    with start(sanitized, **limits) as server:
        reply = (
            server.connect(receive_buffer=4096)
            .ask("/large.bin", {"Range": "bytes=-500000"})
            .begin()
        )
        # For twice the timeout, and too slowly for the socket to count as writable in one.
        received = b""
        for _ in range(80):
            received += reply.read(1024)
            time.sleep(0.05)
        assert received + reply.read() == LARGE[-500000:]


def test_resets_at_any_moment_leak_nothing(server):
    before = server.descriptors()
    for _ in range(20):
        Client(server.port).close(reset=True)
        Client(server.port).send(GET).close(reset=True)
        Client(server.port).ask("/large.bin").close(reset=True)
        downloading = Client(server.port).ask("/large.bin")
        downloading.begin().read(100000)
        downloading.close(reset=True)
    assert server.fetch("/abc.txt").status == 200
    eventually(lambda: server.descriptors() == before)


def check_makes_room(server, room):
    """Fills the server with idle clients and one download. Only the idle ones give way."""
    download = server.connect().ask("/large.bin").begin()
    idle = [server.connect().ask("/abc.txt") for _ in range(room - 1)]
    assert all(client.reply().status == 200 for client in idle)
    late = [server.connect().ask("/abc.txt") for _ in range(room - 1)]
    assert all(client.reply().status == 200 for client in late)
    assert all(client.ended() for client in idle)
    assert download.read() == LARGE


def test_at_the_descriptor_limit_idle_clients_make_room(by_meson):
    with start(by_meson, idle_timeout=600000) as server:
        limit = server.descriptors() + 10
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (limit, limit))
        check_makes_room(server, 10)


def test_at_max_connections_idle_clients_make_room(sanitized):
    with start(sanitized, max_connections=5, threads=2, idle_timeout=600000) as server:
        check_makes_room(server, 5)


def test_a_client_waits_while_all_others_are_busy(sanitized):
    with start(sanitized, max_connections=2) as server:
        busy = [server.connect().ask("/large.bin") for _ in range(2)]
        waiting = server.connect().ask("/abc.txt")
        assert not select.select([waiting.socket], [], [], 0.2)[0]
        busy[0].close()
        assert waiting.reply().status == 200


def test_holds_5000_connections_in_bounded_memory(by_meson):
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 20000), hard))
    with start(by_meson, idle_timeout=600000) as server:
        clients = [server.connect() for _ in range(5000)]
        for client in clients[:50]:
            client.ask("/large.bin")
        for client in clients[50:]:
            client.ask("/abc.txt")
        assert all(client.begin().status == 200 for client in clients)
        assert server.descriptors() > 5000
        assert server.heap_kilobytes() < 5000 * 4
