"""A client that sends exact bytes, and a server process to aim it at."""

import contextlib
import os
import re
import signal
import socket
import struct
import subprocess
import time
from http.client import HTTPResponse
from pathlib import Path

PATIENCE = 60  # seconds; only a failing test waits this long
GET = b"GET /abc.txt HTTP/1.1\r\nHost: a\r\n"  # a header that is not yet ended


class Client:
    """One connection. It sends exactly the bytes that it is told to."""

    def __init__(self, port, receive_buffer=None):
        self.socket = socket.socket()
        if receive_buffer:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        self.socket.settimeout(PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.connect(("127.0.0.1", port))
        self.input = self.socket.makefile("rb")

    def makefile(self, _mode):
        """For HTTPResponse, which closes what it is given: later responses need this buffer."""
        return type("Borrowed", (), {"__getattr__": self._lend})()

    def _lend(self, name):
        return (lambda: None) if name in ("close", "flush") else getattr(self.input, name)

    def send(self, data):
        self.socket.sendall(data)
        return self

    def ask(self, target, headers=(), method="GET", body=b""):
        if body:
            headers = {**dict(headers), "Content-Length": len(body)}
        lines = "".join(f"{name}: {value}\r\n" for name, value in dict(headers).items())
        return self.send(f"{method} {target} HTTP/1.1\r\nHost: test\r\n{lines}\r\n".encode() + body)

    def begin(self, method="GET"):
        reply = HTTPResponse(self, method=method)
        reply.begin()
        return reply

    def reply(self, method="GET"):
        reply = self.begin(method)
        reply.body = reply.read()
        return reply

    def ended(self):
        """Waits for the server to close, and says whether it sent nothing more."""
        try:
            return self.input.read() == b""
        except ConnectionResetError:
            return True

    def close(self, reset=False):
        if reset:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.input.close()
        self.socket.close()


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Server:
    """A running program that printed its port. It must end as told, with nothing on stderr."""

    def __init__(self, *command, port=None):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self.process = subprocess.Popen([str(word) for word in command], text=True, **pipes)
        self.port = port or int(re.findall(r"\d+", self.process.stdout.readline())[-1])
        self.clients = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for client in self.clients:
            client.close()
        self.process.terminate()
        try:
            errors = self.process.communicate(timeout=PATIENCE)[1]
        finally:
            self.process.kill()
        assert errors == ""
        assert self.process.returncode in (0, -signal.SIGTERM)

    def connect(self, **options):
        self.clients.append(Client(self.port, **options))
        return self.clients[-1]

    def fetch(self, target, headers=(), method="GET"):
        with contextlib.closing(Client(self.port)) as client:
            return client.ask(target, headers, method).reply(method)

    def descriptors(self):
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))

    def heap_kilobytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"RssAnon:\s+(\d+)", status)[1])

    def listens(self):
        try:
            Client(self.port).close()
        except ConnectionError:
            return False
        return True


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
