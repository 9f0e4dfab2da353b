"""The command line's generate, explain and list."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import inputs
from apps import Embedfs, Go
from harness import GO, Bench, Row, interleave, timer
from toolchains import CommandLine

FLOOR = "Python's start-up"


def measure(bench: Bench) -> Iterator[Row]:
    tree = inputs.files(bench.work, bench.scaled(1000, quick=10), 4000)
    embedfs, app, go = CommandLine(bench.work), Embedfs(tree), Go(tree)
    app.edit()

    def generate_afresh() -> float:
        return timer(*embedfs.generate(tree.root, Path(tempfile.mkdtemp(dir=bench.work))))()

    trials = {
        "generate": generate_afresh,
        "explain": timer(*embedfs.launch, "explain", "assets", cwd=tree.root),
        "list": timer(*embedfs.launch, "list", app.binary),
        "go list": timer(GO, "list", "-json=EmbedFiles", go.source, env=go.environment),
        FLOOR: timer(sys.executable, "-c", ""),
    }
    ms = interleave(trials, bench.scaled(7, quick=1))
    for command in ("generate", "explain", "list"):
        peers = {"`go list`": ms["go list"]} if command == "explain" else {}
        yield Row(
            f"`embedfs {command}`, {tree.label}", "ms", ms[command], peers, (FLOOR, ms[FLOOR])
        )
