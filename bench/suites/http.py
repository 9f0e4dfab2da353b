"""HTTP on loopback under wrk, beside Go's file server, nginx and cpp-httplib's own mount point."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import socket
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

import inputs
from harness import OURS, PROGRAMS, Bench, BenchError, Row, Target, run, samples
from toolchains import build_go, configure

SOURCES = PROGRAMS / "http"
VUE = Path("/usr/share/javascript/vue/vue.min.js")
FLOOR = "a fixed reply"
PLAIN = "Beast, the plain way"

Command = Callable[[int], Sequence[object]]  # given a port


class Case(NamedTuple):
    label: str
    path: str
    # How many times each peer's rate we aim for. With larger files the load client is the limit on
    # two cores, so there only CPU time has a target.
    leads: Mapping[str, float]
    small: bool


CASES = [
    Case("1 KB", "assets/small.txt", {"Go": 2, "nginx": 1.5}, small=True),
    Case("vue.min.js, 94 KB", "assets/vue.min.js", {}, small=True),
    Case("17.8 MB", "assets/large.bin", {}, small=False),
]


class Load(NamedTuple):
    rate: float  # requests a second
    cpu: float  # the server's microseconds a request


def cpu_seconds(pid: int) -> float:
    """User and system time so far, of a process and of its children, such as nginx's workers."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    own = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    children = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True).stdout.split()
    return own + sum(cpu_seconds(int(child)) for child in children)


def first_reply(port: int, path: str) -> bytes:
    """Fetches a file as soon as the server listens."""
    for _ in range(500):
        client = HTTPConnection("127.0.0.1", port, timeout=30)
        with contextlib.closing(client), contextlib.suppress(ConnectionRefusedError):
            client.request("GET", f"/{path}")
            return client.getresponse().read()
        time.sleep(0.02)
    raise BenchError(f"nothing listens on port {port}")


def load(command: Command, root: Path, case: Case, seconds: int) -> Load:
    """Starts a server, checks its answer, and puts it under load."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = [str(word) for word in command(port)]
    expected = (root / case.path).read_bytes()
    with subprocess.Popen(words, cwd=root) as server:
        try:
            if first_reply(port, case.path) != expected:
                raise BenchError(f"{words[0]} sent the wrong bytes for {case.path}")
            before = cpu_seconds(server.pid)
            url = f"http://127.0.0.1:{port}/{case.path}"
            report = run("wrk", "-t1", "-c100", f"-d{seconds}s", "--timeout", "30s", url)
            spent = cpu_seconds(server.pid) - before
        finally:
            server.terminate()
    found = re.search(r"(\d+) requests in ([\d.]+)s, ([\d.]+)([KMGT])B read", report)
    if not found or "Non-2xx" in report:
        raise BenchError(f"{words[0]} failed under load:\n{report}")
    count = float(found[1])
    if not case.small:  # the hundred responses under way at the end are much of the work
        count = float(found[3]) * 1024 ** " KMGT".index(found[4]) / len(expected)
    return Load(count / float(found[2]), spent * 1e6 / count)


def nginx(root: Path, port: int) -> list[object]:
    config = root / "nginx.conf"
    config.write_text((SOURCES / "nginx.conf").read_text().replace("@PORT@", str(port)))
    # Under root its workers would become nobody, who cannot read the work folder.
    user = ["-g", "user root;"] if os.geteuid() == 0 else []
    return [shutil.which("nginx") or "/usr/sbin/nginx", "-p", root, "-c", config, *user]


def compare(
    bench: Bench, root: Path, case: Case, servers: Mapping[str, Command]
) -> tuple[dict[str, float], dict[str, float]]:
    """Each server's median rate, and its median CPU time a request."""
    seconds = bench.scaled(3, quick=1)
    trials = {name: partial(load, how, root, case, seconds) for name, how in servers.items()}
    taken = samples(trials, bench.scaled(3, quick=1)).items()
    return (
        {name: statistics.median(each.rate for each in loads) for name, loads in taken},
        {name: statistics.median(each.cpu for each in loads) for name, loads in taken},
    )


def serve_rows(bench: Bench, root: Path, build: Path, go: Path, case: Case) -> Iterator[Row]:
    servers: dict[str, Command] = {
        OURS: lambda port: [build / "beast_server", port],
        "Go": lambda port: [go, port],
        "nginx": partial(nginx, root),
        FLOOR: lambda port: [build / "floor_server", port, case.path],
        PLAIN: lambda port: [build / "plain_server", port],
    }
    rate, cpu = compare(bench, root, case, servers)
    plain = {OURS: cpu[OURS], PLAIN: cpu.pop(PLAIN)}
    del rate[PLAIN]
    leads = [Target(f"{times}x {peer}", rate[peer] * times) for peer, times in case.leads.items()]
    yield Row.of(f"`serve`, {case.label}", "requests/s", rate, FLOOR, leads, higher_is_better=True)
    half = [Target("half of Go's", cpu["Go"] / 2)] if case.small else []
    yield Row.of(f"`serve`, CPU a request, {case.label}", "µs", cpu, FLOOR, half)
    yield Row.of(f"`serve` beside plain Beast, CPU a request, {case.label}", "µs", plain)


def httplib_rows(bench: Bench, root: Path, build: Path, case: Case) -> Iterator[Row]:
    servers: dict[str, Command] = {
        OURS: lambda port: [build / "httplib_server", port],
        "its own mount point": lambda port: [build / "httplib_server", port, "own"],
    }
    rate, cpu = compare(bench, root, case, servers)
    yield Row.of(f"cpp-httplib, {case.label}", "requests/s", rate, higher_is_better=True)
    yield Row.of(f"cpp-httplib, CPU a request, {case.label}", "µs", cpu)


def measure(bench: Bench) -> Iterator[Row]:
    sizes = [(CASES[0].path, 1000), (CASES[2].path, 17_800_000)]
    root = inputs.write_tree("site", bench.work / "site", sizes).root
    shutil.copy(VUE, root / CASES[1].path)
    build = bench.work / "build"
    configure(SOURCES, build, TREE=root)
    run("ninja", "-C", build)
    go = build_go(SOURCES / "server.go", root)
    for case in CASES:
        yield from serve_rows(bench, root, build, go, case)
    for case in CASES:
        yield from httplib_rows(bench, root, build, case)
