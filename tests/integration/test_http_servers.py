"""The adapters on real sockets, built by CMake and Meson, under good clients and bad ones."""

import contextlib
import email
import fcntl
import gzip
import json
import os
import random
import re
import resource
import select
import shutil
import signal
import socket
import struct
import subprocess
import time
from email.utils import parsedate_to_datetime
from http.client import HTTPResponse
from pathlib import Path

import pytest
from support import ROOT, TOOLS, run
from support.project import Project
from support.trees import write_files, write_tree

SOURCES = ROOT / "tests/http/servers"
CORPUS = json.loads((ROOT / "tests/conformance/http.json").read_bytes())
PROSE = b"The same words, over and over.\n" * 500
# Larger than what the system buffers for a socket.
LARGE = random.Random(1).randbytes(1 << 20) * 12
WARNINGS = "-Wall -Wextra -Wpedantic -Wconversion -Werror"
SANITIZERS = "-fsanitize=address,undefined -fno-sanitize-recover=all"
PATIENCE = 60  # seconds; only a failing test waits this long


def write_site(folder):
    write_tree(folder, CORPUS["tree"])
    write_files(folder / "site", {"prose.txt": PROSE, "large.bin": LARGE})
    (folder / "site/.hidden").unlink()
    return folder


def build_with_cmake(folder, *options, flags="", tools=None):
    project = Project(folder, tools=tools).cmake(f'add_subdirectory("{SOURCES}" servers)')
    project.configure(
        f"-DTREE={write_site(folder / 'tree')}",
        f"-DCMAKE_CXX_FLAGS={WARNINGS} {flags}",
        "-DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON",  # so that our headers show their warnings
        *options,
    )
    project.build()
    return project.build_dir / "servers"


def build_with_meson(folder, *options, tools=None):
    project = Project(folder, "meson", tools)
    shutil.copytree(SOURCES, write_site(project.source), dirs_exist_ok=True)
    project.write({"site.embed": "BASE_DIR site\nPATTERNS *\n"})
    project.meson(
        "foreach adapter : ['beast', 'httplib']\n"
        "  executable(adapter + '_server', adapter + '_server.cpp',\n"
        "    embed_resources.process('site.embed'),\n"
        "    dependencies: dependency('embedfs-' + adapter))\n"
        "endforeach"
    )
    project.configure(*options)
    project.build()
    return project.build_dir


def build_once(factory, build, **options):
    """One build for all of pytest-xdist's workers."""
    base = factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / build.__name__
    folder.mkdir(exist_ok=True)
    with (folder / "built").open("a+") as record:
        fcntl.flock(record, fcntl.LOCK_EX)
        if (folder / "built").stat().st_size == 0:
            print(build(folder, **options), end="", file=record, flush=True)
        return Path((folder / "built").read_text())


@pytest.fixture(scope="session")
def sanitized(tmp_path_factory):
    return build_once(tmp_path_factory, build_with_cmake, flags=SANITIZERS)


@pytest.fixture(scope="session")
def by_meson(tmp_path_factory):
    return build_once(tmp_path_factory, build_with_meson)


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

    def ask(self, target, headers=(), method="GET"):
        lines = "".join(f"{name}: {value}\r\n" for name, value in dict(headers).items())
        return self.send(f"{method} {target} HTTP/1.1\r\nHost: test\r\n{lines}\r\n".encode())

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

    def listens(self):
        try:
            Client(self.port).close()
        except ConnectionError:
            return False
        return True


def start(build, adapter="beast", **settings):
    words = (f"{name}={value}" for name, value in settings.items())
    return Server(build / f"{adapter}_server", *words)


@pytest.fixture
def server(sanitized):
    with start(sanitized) as running:
        yield running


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


def check_corpus(server, prefix="", refused_first=()):
    """`refused_first` names the cases that the library answers with 416 before we are asked."""
    for case in CORPUS["cases"]:
        target = prefix + case["target"]
        headers = dict(case["headers"])
        for name, value in headers.items():
            if "$ETAG" in value:
                headers[name] = value.replace("$ETAG", server.fetch(target).headers["ETag"])
        if case["method"] == "POST":
            headers["Content-Length"] = 0
        got = summary(server.fetch(target, headers, case["method"]))
        expected = (
            {"status": 416} if case["id"] in refused_first else case.get("embedfs", case["go"])
        )
        assert got["status"] == expected["status"], case["id"]
        assert got["headers"].items() >= expected.get("headers", {}).items(), case["id"]
        assert got.get("parts") == expected.get("parts"), case["id"]
        if "body" in expected:
            assert got["body"].encode("latin-1") == expected["body"].encode(), case["id"]


UNPARSED_BY_HTTPLIB = {
    f"range/{name}" for name in ["backward", "not-a-number", "overflow", "other-unit", "no-ranges"]
}
KINDS = {"serve": {}, "handler": {"mode": "handler"}, "httplib": {"adapter": "httplib"}}
each_kind = pytest.mark.parametrize("kind", KINDS)


def check_kind(build, kind):
    with start(build, **KINDS[kind]) as server:
        check_corpus(server, refused_first=UNPARSED_BY_HTTPLIB if kind == "httplib" else ())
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
    with start(sanitized, live=tmp_path, **KINDS[kind]) as server:
        tag = server.fetch("/abc.txt").headers["ETag"]
        for text in [b"one", b"two", LARGE]:
            (tmp_path / "abc.txt").write_bytes(text)
            reply = server.fetch("/abc.txt", {"If-None-Match": tag})
            assert reply.body == text
            tag = reply.headers["ETag"]
        assert server.fetch("/abc.txt", {"If-None-Match": tag}).status == 304


def check_mount(build, prefix, spelt):
    with start(build, "httplib", prefix=prefix) as server:
        check_corpus(server, spelt, UNPARSED_BY_HTTPLIB)
        assert server.fetch("/api/ping").body == b"pong"
        assert server.fetch(spelt).status == 301
        assert server.fetch(spelt + "x/abc.txt").status == 404
        assert server.fetch("/abc.txt").status == 404
        assert server.fetch(spelt + "/" + "a" * 7000).status == 404


PREFIXES = [("/api/", "/api"), ("/:c++ (v1.0)/é", "/:c++%20(v1.0)/%C3%A9")]


@pytest.mark.parametrize(("prefix", "spelt"), PREFIXES)
def test_httplib_mounts_under_any_prefix_beside_other_routes(by_meson, prefix, spelt):
    check_mount(by_meson, prefix, spelt)


def test_httplib_survives_a_long_target_on_a_small_stack(by_meson):
    with Server("prlimit", f"--stack={512 * 1024}", by_meson / "httplib_server") as server:
        for size in [*range(8, 80), 1023, 1024]:
            assert server.fetch("abc.txt".rjust(size, "/")).status == 200, size
        for size in [1025, 8000]:
            assert server.fetch("abc.txt".rjust(size, "/")).status == 404, size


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


GET = b"GET /abc.txt HTTP/1.1\r\nHost: a\r\n"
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
    "a folded line": (GET + b"Range: bytes=1-2,\r\n 4-5\r\n\r\n", 400),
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
    assert (reply.status, reply.headers["Connection"]) == (status, "close")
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
            assert re.match(rb"HTTP/1.1 [234]|\Z", client.input.read()), request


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


def check_waits_for_room(server, room):
    clients = [server.connect().ask("/abc.txt") for _ in range(room + 20)]
    assert all(client.reply().status == 200 for client in clients[:room])
    assert not select.select([client.socket for client in clients[room:]], [], [], 0.2)[0]
    for leaving, waiting in zip(clients, clients[room:]):
        leaving.close()
        assert waiting.reply().status == 200


def test_running_out_of_descriptors_only_delays_clients(by_meson):
    with start(by_meson) as server:
        limit = server.descriptors() + 10
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (limit, limit))
        check_waits_for_room(server, 10)


def test_clients_beyond_max_connections_wait(sanitized):
    with start(sanitized, max_connections=5, threads=2) as server:
        check_waits_for_room(server, 5)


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
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        kilobytes = int(re.search(r"RssAnon:\s+(\d+)", status)[1])
        assert kilobytes < 5000 * 4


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


def test_the_manuals_first_example(project):
    main = """
        #include <embedfs/http/beast.hpp>
        #include "site.embed.hpp"
        int main(int, char** arguments) {
          const auto port = static_cast<std::uint16_t>(std::stoi(arguments[1]));
          embedfs::http::serve(embedfs::http::file_server{embedded::site()}, "127.0.0.1", port);
        }"""
    project.write({"main.cpp": main, "site/index.html": PROSE}).cmake("""
        add_executable(app main.cpp)
        embed_resources(app NAME site BASE_DIR site PATTERNS * PRECOMPRESS gzip br)
        target_link_libraries(app PRIVATE embedfs::beast)""")
    project.build()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with Server(project.program(), port, port=port) as server:
        eventually(server.listens)
        assert server.fetch("/").body == PROSE
        assert server.fetch("/", {"Accept-Encoding": "br"}).headers["Content-Encoding"] == "br"


HIDE_LIBRARIES = [
    "-DCMAKE_FIND_ROOT_PATH=/nonexistent",
    "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY",
    "-DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY",
    "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON",
]


def test_cmake_looks_for_a_library_only_when_its_adapter_is_used(project):
    project.write({"main.cpp": "int main() {}"}).cmake("add_executable(app main.cpp)")
    output = project.configure(*HIDE_LIBRARIES) + (project.build_dir / "CMakeCache.txt").read_text()
    assert not re.search("Boost_DIR|BOOST|HTTPLIB|httplib_DIR|Threads", output)
    for adapter, package in [("beast", "libboost-dev"), ("httplib", "libcpp-httplib-dev")]:
        link = f"add_executable(app ../main.cpp)\ntarget_link_libraries(app embedfs::{adapter})"
        project.write({"below/CMakeLists.txt": link}).cmake("add_subdirectory(below)")
        assert f"apt install {package}" in " ".join(project.configure(fails=True).split())


def test_cmake_prefers_the_projects_own_copy(project):
    project.write({"main.cpp": "int main() { return OWN_COPY; }"}).cmake(
        "add_executable(app main.cpp)\n"
        "target_link_libraries(app PRIVATE embedfs::httplib)\n"
        "add_library(own INTERFACE)\n"
        "add_library(httplib::httplib ALIAS own)\n"
        "target_compile_definitions(own INTERFACE OWN_COPY=0)"
    )
    project.build()
    assert "CPPHTTPLIB" not in (project.build_dir / "build.ninja").read_text()


@pytest.mark.matrix
@pytest.mark.parametrize("build", [build_with_cmake, build_with_meson])
def test_newest_boost_and_httplib(build, tmp_path):
    """Both from conda-forge."""
    prefixes = [str(TOOLS / "httplib"), str(TOOLS / "boost")]
    if build is build_with_cmake:
        quiet = "-DCMAKE_NO_SYSTEM_FROM_IMPORTED=OFF"  # their warnings are not ours
        built = build(tmp_path, "-DCMAKE_PREFIX_PATH=" + ";".join(prefixes), quiet)
        check_precompressed(built, "httplib")
    else:
        built = build(tmp_path, "-Dcmake_prefix_path=" + ",".join(prefixes))
    headers = run("ninja", "-C", tmp_path / "build", "-t", "deps")
    assert "/usr/include/httplib.h" not in headers
    assert "/usr/include/boost" not in headers
    for kind in KINDS:
        check_kind(built, kind)
    for prefix, spelt in PREFIXES:
        check_mount(built, prefix, spelt)


@pytest.mark.matrix
@pytest.mark.parametrize("tools", ["oldest", "newest"])
@pytest.mark.parametrize("build", [build_with_cmake, build_with_meson])
def test_oldest_and_newest_build_systems(build, tools, tmp_path):
    built = build(tmp_path, tools=tools)
    for kind in KINDS:
        check_kind(built, kind)


@pytest.mark.matrix
def test_threads_under_clang_and_thread_sanitizer(tmp_path):
    built = build_with_cmake(tmp_path, "-DCMAKE_CXX_COMPILER=clang++", flags="-fsanitize=thread")
    with start(built, threads=4) as server:
        for _ in range(10):
            clients = [server.connect().ask("/prose.txt") for _ in range(40)]
            assert all(client.reply().body == PROSE for client in clients)
            for client in clients:
                client.close()
    assert server.process.returncode == 0
