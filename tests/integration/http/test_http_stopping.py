"""How the Beast server starts and stops."""

import signal
import socket

import pytest
from http_builds import LARGE, start
from http_client import PATIENCE, Server, eventually
from support import run


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("by", ["signal", "call"])
def test_stopping_finishes_downloads_and_drops_idle_clients(sanitized, threads, by):
    settings = {"stop_on_input": 1} if by == "call" else {}
    with start(sanitized, threads=threads, stop_timeout=600000, **settings) as server:
        idle = server.connect().ask("/abc.txt")
        idle.reply()
        busy = server.connect().ask("/large.bin")
        download = busy.begin()
        if by == "call":
            print(file=server.process.stdin, flush=True)
        else:
            server.process.send_signal(signal.SIGINT)
        assert idle.ended()
        assert not server.listens()
        assert download.read() == LARGE
        assert busy.ended()
        busy.close()
        assert server.process.wait(PATIENCE) == 0


def test_stopping_does_not_wait_for_ever(sanitized):
    with start(sanitized, stop_timeout=100, stall_timeout=600000) as server:
        server.connect().ask("/large.bin").begin()
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0


def test_one_line_serve(sanitized):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        command = [sanitized / "beast_server", "mode=serve", f"port={port}"]
        message = run(*command, fails=True)
    assert message == f"listen on 127.0.0.1:{port}: Address already in use\n"
    with Server(*command, port=port) as server:
        eventually(server.listens)
        assert server.fetch("/app.js").body == b"run()\n"
    assert server.process.returncode == 0
