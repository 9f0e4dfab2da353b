"""A LIVE set: its accessor, and how soon and how cheaply the watcher shows a change."""

from __future__ import annotations

import contextlib
import random
import select
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import inputs
from harness import PROGRAMS, Bench, BenchError, Row, Target, milliseconds, run
from microbench import google_benchmark, nanoseconds, time_row, write_shuffled
from toolchains import CommandLine, configure


@contextlib.contextmanager
def started(*command: object) -> Iterator[subprocess.Popen[bytes]]:
    """A process that has printed its first line. It is ended afterwards."""
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, bufsize=0) as process:
        try:
            wait_for_line(process)
            yield process
        finally:
            process.kill()


def wait_for_line(process: subprocess.Popen[bytes]) -> None:
    out = process.stdout
    if not (out and select.select([out], [], [], 60)[0] and out.readline()):
        raise BenchError(f"{process.args!r} printed nothing")


def delay(
    bench: Bench, files: int, program: subprocess.Popen[bytes], change: Callable[[], object]
) -> float:
    """The median milliseconds from a change until the running program has it."""
    pauses = random.Random(0)
    taken = []
    for _ in range(bench.scaled(15, quick=1)):
        # So that changes fall anywhere between two polls, however far apart those are.
        time.sleep(pauses.uniform(0.1, 0.3) * max(1, files / 1000))
        change()
        taken.append(milliseconds(partial(wait_for_line, program)))
    return statistics.median(taken)


def idle_percent(bench: Bench, watcher: subprocess.Popen[bytes]) -> float:
    def cpu_seconds() -> float:
        return int(Path(f"/proc/{watcher.pid}/schedstat").read_text().split()[0]) / 1e9

    seconds, before = bench.scaled(5, quick=0.3), cpu_seconds()
    time.sleep(seconds)
    return 100 * (cpu_seconds() - before) / seconds


def watcher_rows(bench: Bench, tree: inputs.Tree, build: Path, is_large: bool) -> Iterator[Row]:
    configure(PROGRAMS / "live", build, TREE=tree.root)
    run("ninja", "-C", build)
    changes: dict[str, Callable[[], object]] = {"an edit": tree.edit}
    if not is_large:
        changes["a new file"] = tree.add
        changes["a removal"] = lambda: (tree.root / tree.paths.pop()).unlink()
    files = len(tree.paths)
    watch = [*CommandLine(bench.work).launch, "watch", build]
    with started(*watch) as watcher, started(build / "live", "follow") as program:
        for what, change in changes.items():
            row = f"`embedfs watch` shows {what}, {tree.label}"
            targets = [Target("200 ms", 200)] if files <= 1000 else []
            yield Row(row, "ms", delay(bench, files, program, change), targets=targets)
        if not is_large:
            row = f"`embedfs watch` while idle, {tree.label}"
            yield Row(row, "% of a core", idle_percent(bench, watcher), targets=[Target("5%", 5)])


def call_rows(bench: Bench, tree: inputs.Tree, build: Path) -> Iterator[Row]:
    write_shuffled(bench.work / "live.paths", tree.paths)
    (bench.work / "index.path").write_text(str(next(build.rglob("live/index"))))
    ns = nanoseconds(bench, [google_benchmark(bench, build / "live")])
    yield time_row("a `LIVE` accessor", ns["accessor"], "one stat", [Target("3 µs", 3000)])
    yield time_row(f"`read_file` in a snapshot, {tree.label}", ns["read_file"])


def measure(bench: Bench) -> Iterator[Row]:
    tree, build = inputs.thousand_files(bench.work), bench.work / "build"
    yield from watcher_rows(bench, tree, build, is_large=False)
    yield from call_rows(bench, tree, build)  # the binary is now older than the live data
    if not bench.quick:
        large = inputs.files(bench.work, 1000, 500_000, "1,000 files, 500 MB")
        yield from watcher_rows(bench, large, bench.work / "large", is_large=True)
        many = inputs.ten_thousand_files(bench)
        yield from watcher_rows(bench, many, bench.work / "many", is_large=True)
